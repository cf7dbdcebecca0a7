"""The node function over a forest, and its exact Jacobian.

Every node computes a = (its atom's feature vectors) + (its children's s), and s = tanh(a W + b).
The root's s goes through one linear neuron. All nodes of one depth are computed together.
"""

from typing import NamedTuple

import numpy as np

from molgauge_gm.rooted.trees import Forest
from molgauge_structures import Bools, Floats, Ints, kernel


class Weights(NamedTuple):
    """Of one machine with h hidden neurons; or of several, each array having one more axis."""

    features: Floats
    """(features, h)"""
    hidden: Floats
    """(h + 1, h): W, with b as its last row."""
    output: Floats
    """(h + 1,): the output neuron's weights, and its bias."""


def ensemble_outputs(forest: Forest, features: Floats, weights: Weights) -> Floats:
    """Shape (machines, molecules), from the atoms' `features` and the stacked `weights`."""
    by_node = features[forest.atom]
    machines = map(Weights, *weights, strict=True)
    return np.array([_forward(forest, by_node, machine)[0] for machine in machines])


class GraphMachine:
    """One machine on a training set, as a function of a flat vector of its free parameters."""

    def __init__(self, forest: Forest, features: Floats, hidden: int) -> None:
        self._forest, self._features, self._hidden = forest, features[forest.atom], hidden
        self.molecules = int(forest.first_at_depth[1])
        carriers = [len(np.unique(forest.molecule[column > 0])) for column in self._features.T]
        # A rare feature gets no more weights than there are molecules to fit them to.
        widths = np.minimum(carriers, hidden)
        self._free: Bools = np.arange(hidden) < widths[:, None]
        self._first_weight: Ints = (hidden + 1) ** 2 + np.r_[0, np.cumsum(widths)]
        self._nodes_by_molecule = np.argsort(forest.molecule, kind="stable")
        self.size = int(self._first_weight[-1])

    def weights(self, parameters: Floats) -> Weights:
        """The flat vector as arrays, with zeros for the weights that rare features lack."""
        width = self._hidden + 1
        parameters = parameters.astype(self._features.dtype)
        features = np.zeros(self._free.shape, parameters.dtype)
        features[self._free] = parameters[width**2 :]
        return Weights(
            features, parameters[width : width**2].reshape(width, -1), parameters[:width]
        )

    def outputs(self, parameters: Floats) -> Floats:
        """The readout of each molecule."""
        return _forward(self._forest, self._features, self.weights(parameters))[0]

    def jacobian(self, parameters: Floats) -> Floats:
        """Shape (molecules, parameters), by one backward pass from the roots."""
        forest, weights = self._forest, self.weights(parameters)
        _, sums, states = _forward(forest, self._features, weights)
        # Derivatives of each node's molecule's output: by tanh's argument, and by the sum a.
        by_argument, by_sum = 1 - states**2, np.empty_like(sums)
        for depth, layer in enumerate(forest.layers()):
            by_argument[layer] *= by_sum[forest.parent[layer]] if depth else weights.output[:-1]
            np.matmul(by_argument[layer], weights.hidden[:-1].T, out=by_sum[layer])
        jacobian = np.zeros((self.molecules, self.size), sums.dtype)
        jacobian[:, : self._hidden] = states[: self.molecules]
        jacobian[:, self._hidden] = 1
        _aggregate_derivatives(
            jacobian,
            self._nodes_by_molecule,
            forest.molecule,
            sums,
            by_argument,
            by_sum,
            self._features,
            self._first_weight,
        )
        return jacobian


def _forward(forest: Forest, features: Floats, weights: Weights) -> tuple[Floats, Floats, Floats]:
    """The molecules' outputs, and every node's a and s."""
    sums = features @ weights.features
    states = np.empty_like(sums)
    for layer in reversed(forest.layers()):
        state = np.matmul(sums[layer], weights.hidden[:-1], out=states[layer])
        state += weights.hidden[-1]
        np.tanh(state, out=state)
        if layer.start:
            _add_to_parents(sums, forest.parent[layer], state)
    roots = states[: forest.first_at_depth[1]]
    return roots @ weights.output[:-1] + weights.output[-1], sums, states


@kernel
def _add_to_parents(sums: Floats, parents: Ints, states: Floats) -> None:
    for child in range(len(parents)):
        _add_scaled(sums[parents[child]], states[child], np.float32(1))


@kernel
def _aggregate_derivatives(
    jacobian: Floats,
    nodes: Ints,
    molecule: Ints,
    sums: Floats,
    by_argument: Floats,
    by_sum: Floats,
    features: Floats,
    first_weight: Ints,
) -> None:
    """The weights are shared, so a molecule's derivative sums over its nodes."""
    hidden = sums.shape[1]
    for node in nodes:
        row, derivative = jacobian[molecule[node]], by_argument[node]
        for source in range(hidden + 1):
            start = hidden + 1 + source * hidden
            factor = sums[node, source] if source < hidden else np.float32(1)
            for column in range(hidden):
                row[np.uint64(start + column)] += factor * derivative[column]
        for feature in range(features.shape[1]):
            if features[node, feature]:
                weights = row[first_weight[feature] : first_weight[feature + 1]]
                _add_scaled(weights, by_sum[node], features[node, feature])


@kernel
def _add_scaled(total: Floats, term: Floats, factor: np.floating) -> None:
    for column in range(len(total)):
        total[column] += factor * term[column]
