"""The second half of a network: from a molecule's mean atom vector and its size to the outputs."""

import numpy as np

from molgauge_gm.unrooted import layers
from molgauge_gm.unrooted.atoms import Weights
from molgauge_structures import Bools, Floats, Ints

INTENSIVE, LOGARITHMIC, EXTENSIVE = range(3)
"""How an output may grow with a molecule's size: to a limit, as its logarithm, or in proportion."""

SIZE_TERMS = 4
GAIN = 0.25
_TYPICAL_SIZE = 10


class Head:
    """One pass, kept so that it can be differentiated. A polymer is the limit of a long chain."""

    def __init__(
        self, weights: Weights, growth: Ints, means: Floats, sizes: Ints, is_polymer: Bools
    ) -> None:
        self.weights, self.means = weights, means
        endless, atoms = is_polymer[:, None], sizes[:, None].astype(means.dtype)
        inverse, self.size = ~endless / atoms, ~endless * atoms / _TYPICAL_SIZE
        terms = [endless, 3 * inverse, 3 * np.sqrt(inverse), np.ones_like(inverse)]
        self.intensive = np.hstack([np.log(means), *terms])
        self.sums = self.intensive @ weights["hidden"]
        self.active = np.empty_like(self.sums)
        layers.activate(self.active, self.sums)
        growing = [np.log(self.size + endless), (means - 1) * self.size]
        self.features = np.hstack([self.intensive, self.active, *growing])
        counts = [self.intensive.shape[1] + self.active.shape[1], 1, means.shape[1]]
        needs = np.repeat([INTENSIVE, LOGARITHMIC, EXTENSIVE], counts)
        self.gains = ((needs[:, None] <= growth) * GAIN).astype(means.dtype)
        self.outputs = self.features @ (weights["out"] * self.gains)

    def back(self, d_outputs: Floats) -> tuple[Weights, Floats]:
        """The gradients of the weights and of the means, given that of `outputs`."""
        channels, (inputs, width) = self.means.shape[1], self.weights["hidden"].shape
        d_features = d_outputs @ (self.weights["out"] * self.gains).T
        d_sums = d_features[:, inputs : inputs + width].copy()
        layers.activate_back(d_sums, self.sums)
        d_logs = d_features[:, :channels] + d_sums @ self.weights["hidden"][:channels].T
        d = {"out": self.features.T @ d_outputs * self.gains, "hidden": self.intensive.T @ d_sums}
        return d, d_logs / self.means + d_features[:, -channels:] * self.size
