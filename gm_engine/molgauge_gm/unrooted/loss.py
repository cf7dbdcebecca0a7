"""A loss that wrong values cannot pull far. An error of 1 is a small one."""

import numpy as np

from molgauge_gm.unrooted.observations import Observations
from molgauge_structures import Floats, Ints

_KNEE = 1.0
_PAIR_IMPORTANCE, _GROSS_IN_PAIR = 8, 4


class RobustLoss:
    """Quadratic for tiny errors, linear for usual ones, and levelling off for gross ones.

    What is gross follows each target's mean error so far, so a molecule is given up on only after
    the others have been learnt. A value of more than unit weight is trusted for longer.
    """

    def __init__(self, targets: int, gross: float) -> None:
        self.gross, self.usual = gross, np.full(targets, 30.0)

    def slopes(self, errors: Floats, observed: Observations, pairs: tuple[Ints, Ints]) -> Floats:
        """The derivative by each error.

        `pairs` holds the positions of like values of two stereoisomers. Their difference counts
        too: while both err to the same side, a linear loss would leave it free.
        """
        self._follow(errors, observed.target)
        gross = self.gross * np.maximum(self.usual, 1)[observed.target]
        slopes = _pull(errors, gross * np.maximum(observed.weight, 1)) * observed.weight
        one, other = pairs
        weight = np.minimum(np.minimum(observed.weight[one], observed.weight[other]), 1)
        apart = _PAIR_IMPORTANCE * weight * _pull(errors[one] - errors[other], _GROSS_IN_PAIR)
        slopes[one] += apart
        slopes[other] -= apart
        return slopes

    def _follow(self, errors: Floats, target: Ints) -> None:
        counts = np.bincount(target, minlength=len(self.usual))
        sizes = np.minimum(np.abs(errors), 10 * self.usual[target])
        total = np.bincount(target, sizes, len(self.usual))
        self.usual += 0.05 * (total - counts * self.usual) / (counts + 1)


def _pull(errors: Floats, gross: Floats | float) -> Floats:
    return np.asarray(errors / np.hypot(errors, _KNEE) / (1 + (errors / gross) ** 2))
