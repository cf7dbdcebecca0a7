"""A loss that wrong values cannot pull far. Errors count in units of their target's tolerance."""

import numpy as np

from molgauge_structures import Floats, Ints

_KNEE = 0.4
_PAIR_IMPORTANCE, _GROSS_IN_PAIR = 8, 4


class RobustLoss:
    """Quadratic for tiny errors, linear for usual ones, and levelling off for gross ones.

    What is gross follows the mean error so far, so a molecule is given up on only after the
    others have been learnt.
    """

    def __init__(self, tolerance: Floats, importance: Floats, gross: float) -> None:
        self.tolerance, self.importance, self.gross = tolerance, importance, gross
        self.usual = np.full(len(tolerance), 30.0)

    def slopes(self, errors: Floats, pairs: Ints) -> Floats:
        """The gradient, given errors with NaN for gaps.

        Each row in `pairs` is a stereoisomer of the next. Their difference counts too: while both
        err to the same side, a linear loss would leave it free.
        """
        scaled = errors / self.tolerance
        self._follow(scaled)
        slopes = _pull(scaled, self.gross * np.maximum(self.usual, 1))
        apart = _PAIR_IMPORTANCE * _pull(scaled[pairs] - scaled[pairs + 1], _GROSS_IN_PAIR)
        slopes[pairs] += apart
        slopes[pairs + 1] -= apart
        return np.asarray(slopes * self.importance / (self.tolerance * len(errors)))

    def _follow(self, scaled: Floats) -> None:
        counts = np.isfinite(scaled).sum(axis=0)
        total = np.nansum(np.minimum(np.abs(scaled), 10 * self.usual), axis=0)
        self.usual += 0.05 * (total - counts * self.usual) / (counts + 1)


def _pull(errors: Floats, gross: Floats | float) -> Floats:
    errors = np.where(np.isnan(errors), 0, errors)
    return np.asarray(errors / np.hypot(errors, _KNEE) / (1 + (errors / gross) ** 2))
