"""How the targets follow from a network's outputs, and how much an error in each counts."""

from typing import NamedTuple

import numpy as np

from molgauge_structures import Floats, Ints


class Readout(NamedTuple):
    """targets = outputs `linear` + ln(1 + exp(outputs)) `positive`."""

    linear: Floats
    positive: Floats
    growth: Ints
    """Of each output with the size of the molecule."""
    tolerance: Floats
    """A small error of each target: the unit in which the loss counts."""
    importance: Floats

    def targets(self, outputs: Floats) -> Floats:
        return np.asarray(outputs @ self.linear + np.logaddexp(0, outputs) @ self.positive)

    def back(self, d_targets: Floats, outputs: Floats) -> Floats:
        """The gradient of the outputs, given that of the targets."""
        slopes = (1 + np.tanh(outputs / 2)) / 2
        return np.asarray(
            d_targets @ self.linear.T + d_targets @ self.positive.T * slopes, outputs.dtype
        )
