"""Radial-basis networks, grown one neuron at a time."""

from typing import NamedTuple

import numpy as np
lazy from scipy.linalg import cholesky, solve_triangular

from molgauge_structures import Floats, Ints

_COLLAPSED = 1e-11
"""A neuron adds nothing once the others explain all but this share of its squared outputs."""


def activations(distances: Floats, spread: float) -> Floats:
    """exp(-ln 2 (distance / spread)^2): a half at one `spread` from the centre."""
    return np.asarray(np.exp2(-((distances / spread) ** 2)))


def grow(outputs: Floats, targets: Floats, most: int) -> Ints:
    """Candidate neurons in order, each the one that lowers the squared error most, given a bias.

    `outputs` has shape (rows, candidates). This is orthogonal least squares: only the part of a
    candidate that the chosen ones do not explain is of use, and `norms` is its squared length.
    """
    outputs = outputs - outputs.mean(axis=0)
    norms, overlaps = np.einsum("ij,ij->j", outputs, outputs), targets @ outputs
    floor = _COLLAPSED * norms
    basis = np.empty((most, len(targets)))
    chosen: list[int] = []
    while len(chosen) < most and (useful := norms > floor).any():
        best = int(np.argmax(np.where(useful, overlaps**2 / np.where(useful, norms, 1), -1)))
        known, direction = basis[: len(chosen)], outputs[:, best]
        for _ in range(2):  # once leaves rounding errors that grow from neuron to neuron
            direction = direction - (known @ direction) @ known
        basis[len(chosen)] = direction = direction / np.linalg.norm(direction)
        along = direction @ outputs
        norms, overlaps = norms - along**2, overlaps - along * (direction @ targets)
        norms[best] = 0
        chosen.append(best)
    return np.array(chosen, int)


class OutputLayer(NamedTuple):
    """Ridge regression on the neurons' outputs H, with a free bias, for every size of network.

    With R'R = H'H + decay I and R triangular, the first m columns of H R^-1 are those that the
    first m neurons alone would give. So one factorisation serves all sizes.
    """

    centre: Floats
    whitening: Floats
    """R^-1."""
    weights: Floats
    bias: float
    least_leverage: float

    @classmethod
    def fit(cls, outputs: Floats, targets: Floats, decay: float) -> OutputLayer:

        centre, identity = outputs.mean(axis=0), np.eye(outputs.shape[1])
        centred = outputs - centre
        triangle = cholesky(centred.T @ centred + decay * identity, check_finite=False)
        whitening = solve_triangular(triangle, identity, check_finite=False)
        weights = (targets - targets.mean()) @ centred @ whitening
        return cls(centre, whitening, weights, float(targets.mean()), 1 / len(targets))

    def predictions(self, outputs: Floats) -> Floats:
        """Shape (rows, neurons): column m is the answer of the first m + 1 neurons."""
        return np.asarray(self.bias + np.cumsum(self._whitened(outputs) * self.weights, axis=1))

    def leverage(self, outputs: Floats) -> Floats:
        return np.asarray(self.least_leverage + (self._whitened(outputs) ** 2).sum(axis=1))

    def _whitened(self, outputs: Floats) -> Floats:
        return (outputs - self.centre) @ self.whitening
