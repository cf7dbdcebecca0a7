"""n² = (limit² N + B) / (N + C), for a molecule with N repeating units.

It holds if polarizability and volume both add up over the units. Equation 10 of
*Fast and Accurate Prediction of Refractive Index of Organic Liquids with Graph Machines*.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
lazy from scipy.optimize import brentq
lazy from scipy.stats import t

from molgauge_structures import Bools, Floats

POSSIBLE = 1.0, 3.0
"""The refractive indices among which a limit is sought."""
_GRID = 41
_PRECISION = 1e-5
"""Of a good refractometer: even a perfect fit shows no more than this."""
_SMALLEST_MISFIT = 0.005
"""Sources differ by up to this much on one liquid, so less is never called an outlier."""


class Points(NamedTuple):
    repeats: Floats
    measured: Floats


@dataclass(frozen=True)
class Curve:
    limit: float
    """The refractive index of the infinite chain."""
    b: float
    c: float

    @classmethod
    def through(cls, points: Points, limit: float) -> Curve:
        """The least-squares curve with this limit. For any C, n² is linear in B."""
        repeats, measured = points
        excess, weights = measured**2 - limit**2, 1 / measured**2  # so that errors count in n
        first, span = repeats.min(), np.ptp(repeats)

        def solve(log_offset: Floats) -> tuple[Floats, Floats]:
            shape = 1 / (repeats - first + span * np.exp(log_offset)[:, None])
            height = shape @ (weights * excess) / (shape**2 @ weights)
            return height, (excess - height[:, None] * shape) ** 2 @ weights

        finest = np.log(np.diff(np.unique(repeats)).min() / span)
        best = _minimum(lambda each: solve(each)[1], finest - 12, 12)
        c = span * np.exp(best) - first
        return cls(limit, float(solve(np.array([best]))[0][0] + limit**2 * c), float(c))

    def __call__(self, repeats: Floats) -> Floats:
        """NaN where the law gives no possible refractive index."""
        size = np.where(repeats + self.c > 0, repeats + self.c, np.nan)
        squared = (self.limit**2 * repeats + self.b) / size
        possible = (POSSIBLE[0] ** 2 < squared) & (squared < POSSIBLE[1] ** 2)
        return np.sqrt(np.where(possible, squared, np.nan))

    def errors(self, points: Points) -> Floats:
        squared = (self.limit**2 * points.repeats + self.b) / (points.repeats + self.c)
        return np.asarray(points.measured - np.sqrt(np.maximum(squared, 0)))

    def outliers(self, points: Points, fitted_limit: bool) -> Bools:
        """The worst point, if the curve through the others misses it by more than chance would."""
        errors, count = self.errors(points), len(points.repeats)
        size = (points.repeats + self.c) / (points.repeats.min() + self.c)
        slopes = np.column_stack([1 / size, 1 / size**2, np.ones(count)][: 2 + fitted_limit])
        freedom = count - slopes.shape[1] - 1
        if freedom < 1:
            return np.zeros(count, bool)
        rest = np.maximum(1 - (np.linalg.qr(slopes)[0] ** 2).sum(axis=1), 1e-9)
        gain = errors**2 / rest
        critical = t.isf(0.025 / count, freedom) ** 2 * (errors @ errors - gain) / freedom
        is_far = gain > np.maximum(critical, _SMALLEST_MISFIT**2)
        return np.asarray(is_far & (gain == gain.max()))


def fit_limit(groups: Sequence[Points]) -> tuple[float, float, float]:
    """The limit that suits all the series best, and its 95 % interval, by profile likelihood.

    The interval is NaN if the measurements leave it open on either side.
    """

    def cost(limit: float) -> float:
        errors = np.concatenate([Curve.through(each, limit).errors(each) for each in groups])
        return float(errors @ errors)

    best = _minimum(np.vectorize(cost), *POSSIBLE)
    freedom = sum(len(each.repeats) - 2 for each in groups) - 1
    allowed = max(cost(best), freedom * _PRECISION**2) * (1 + t.ppf(0.975, freedom) ** 2 / freedom)
    if min(map(cost, POSSIBLE)) <= allowed:
        return best, np.nan, np.nan
    low, high = (brentq(lambda x: cost(x) - allowed, best, end, xtol=1e-8) for end in POSSIBLE)
    return best, low, high


def _minimum(cost: Callable[[Floats], Floats], low: float, high: float) -> float:
    """By ever finer grids, which need no start and are not lost on the costs' plateaus."""
    for _ in range(6):
        grid = np.linspace(low, high, _GRID)
        best = int(cost(grid).argmin())
        low, high = grid[max(best - 1, 0)], grid[min(best + 1, _GRID - 1)]
    return float(grid[best])
