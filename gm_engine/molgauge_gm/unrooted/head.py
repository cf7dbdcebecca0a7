"""The second half of a network: from a molecule's mean atom vector and its size to the outputs."""

import numpy as np

from molgauge_gm.unrooted import layers
from molgauge_gm.unrooted.batches import Batch
from molgauge_gm.unrooted.dropout import Dropout
from molgauge_gm.unrooted.message_passing import Weights
from molgauge_structures import Floats, Ints

INTENSIVE, LOGARITHMIC, EXTENSIVE, SHAPED = range(4)
"""How an output may grow with a molecule's size: to a limit, as its logarithm, or in proportion.

A `SHAPED` one grows as a logarithm, and alone sees the shape features. They zigzag along a
homologous series, as melting points do and other properties must not.
"""

SIZE_TERMS = 4
GAIN = 0.25
_TYPICAL_SIZE = 10


class Head:
    """One pass, kept so that it can be differentiated. A polymer is the limit of a long chain."""

    def __init__(
        self,
        weights: Weights,
        growth: Ints,
        means: Floats,
        batch: Batch,
        dropout: Dropout | None = None,
    ) -> None:
        self.weights, self.means = weights, means
        endless, atoms = batch.is_polymer[:, None], batch.sizes[:, None].astype(means.dtype)
        inverse, self.size = ~endless / atoms, ~endless * atoms / _TYPICAL_SIZE
        terms = [endless, 3 * inverse, 3 * np.sqrt(inverse), np.ones_like(inverse)]
        self.intensive = np.hstack([np.log(means), *terms])
        self.smooth = _Perceptron(self.intensive, weights["hidden"], weights["deeper"], None)
        with_shapes = np.hstack([self.intensive, batch.shapes])
        self.shaped = _Perceptron(with_shapes, weights["shaped"], weights["shaped deeper"], dropout)
        blocks = [
            (self.intensive, growth >= INTENSIVE),
            (self.smooth.state, growth >= INTENSIVE),
            (np.log(self.size + endless), growth >= LOGARITHMIC),
            ((means - 1) * self.size, growth == EXTENSIVE),
            (self.shaped.state, growth == SHAPED),
        ]
        counts = [features.shape[1] for features, _ in blocks]
        self.features, self.cuts = np.hstack([each for each, _ in blocks]), np.cumsum(counts)[:-1]
        self.gains = np.repeat(np.array([used for _, used in blocks]) * np.float32(GAIN), counts, 0)
        self.outputs = self.features @ (weights["out"] * self.gains)

    def backward(self, d_outputs: Floats) -> tuple[Weights, Floats]:
        """The gradients of the weights and of the means, given that of `outputs`."""
        d_features = d_outputs @ (self.weights["out"] * self.gains).T
        d_direct, d_smooth, _, d_extensive, d_shaped = np.split(d_features, self.cuts, axis=1)
        d = {"out": self.features.T @ d_outputs * self.gains}
        d["hidden"], d["deeper"], by_smooth = self.smooth.backward(d_smooth)
        d["shaped"], d["shaped deeper"], by_shaped = self.shaped.backward(d_shaped)
        d_logs = sum(each[:, : self.means.shape[1]] for each in (d_direct, by_smooth, by_shaped))
        return d, d_logs / self.means + d_extensive * self.size


class _Perceptron:
    """A layer, and any number of residual layers after it. It may have no units at all."""

    def __init__(
        self, inputs: Floats, first: Floats, deeper: Floats, dropout: Dropout | None
    ) -> None:
        self.first, self.deeper = first, deeper
        self.inputs, self.sums = [inputs], [inputs @ first]
        self.state = _activated(self.sums[0])
        self.mask = dropout.applied(self.state) if dropout else np.float32(1)
        for matrix in deeper:
            self.inputs.append(self.state)
            self.sums.append(self.state @ matrix)
            self.state = self.state + _activated(self.sums[-1])

    def backward(self, d_state: Floats) -> tuple[Floats, Floats, Floats]:
        """The gradients of the first layer, of the deeper ones, and of the inputs."""
        d_deeper = np.empty_like(self.deeper)
        for layer in reversed(range(len(self.deeper))):
            d_sums = d_state.copy()
            layers.activate_backward(d_sums, self.sums[layer + 1])
            d_deeper[layer] = self.inputs[layer + 1].T @ d_sums
            d_state = d_state + d_sums @ self.deeper[layer].T
        d_sums = d_state * self.mask
        layers.activate_backward(d_sums, self.sums[0])
        return self.inputs[0].T @ d_sums, d_deeper, d_sums @ self.first.T


def _activated(sums: Floats) -> Floats:
    active = np.empty_like(sums)
    layers.activate(active, sums)
    return active
