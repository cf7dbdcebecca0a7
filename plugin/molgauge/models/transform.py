"""What the host does for an estimator that knows neither temperature nor logarithmic scales."""

from dataclasses import dataclass

import numpy as np

from molgauge.contract import STANDARD_CELSIUS, ZERO_CELSIUS
from molgauge_structures import Floats, Ints, Molecules

_FEWEST_SERIES = 3
_RIDGE = 1e-3


@dataclass(frozen=True)
class TargetTransform:
    """The estimator learns each molecule's level: its value, or its logarithm, at one temperature.

    All molecules share one trend with temperature, which is linear in T for a value, and in 1/T
    for a logarithm.
    """

    logarithmic: bool = False
    celsius: float | None = None
    """The temperature of the levels; None if the estimator deals with temperature itself."""
    slope: float = 0.0

    @classmethod
    def with_trend(
        cls,
        logarithmic: bool,
        molecules: Molecules,
        values: Floats,
        celsius: Floats,
        shares: Floats,
    ) -> TargetTransform:
        level = cls(logarithmic, float(np.average(celsius, weights=shares)))
        x, y = level._distance(celsius), level.levels(values, celsius)
        return cls(
            logarithmic, level.celsius, _slope(molecules, x, y, shares) if np.ptp(x) else 0.0
        )

    def levels(self, values: Floats, celsius: Floats) -> Floats:
        scaled = np.log(values) if self.logarithmic else values
        return scaled - self.slope * self._distance(celsius)

    def values(self, levels: Floats, celsius: Floats) -> Floats:
        scaled = levels + self.slope * self._distance(celsius)
        return np.exp(scaled) if self.logarithmic else scaled

    def _distance(self, celsius: Floats) -> Floats:
        own = STANDARD_CELSIUS if self.celsius is None else self.celsius
        bend = (own + ZERO_CELSIUS) / (celsius + ZERO_CELSIUS) if self.logarithmic else 1
        return np.asarray((celsius - own) * bend)


def _slope(molecules: Molecules, x: Floats, y: Floats, shares: Floats) -> float:
    """From molecules that were measured at several temperatures, if there are some.

    Otherwise the composition is allowed for, since heavier liquids tend to be measured hotter.
    """
    graphs = molecules.graphs
    molecule = np.unique(graphs.key, return_inverse=True)[1]
    dx, dy = (each - _means(molecule, each, shares)[molecule] for each in (x, y))
    if len(np.unique(molecule[np.abs(dx) > 1])) >= _FEWEST_SERIES:
        return float((shares * dx) @ dy / ((shares * dx) @ dx))
    kind = np.unique(graphs.environments[0], return_inverse=True)[1]
    composition = np.zeros((len(x), kind.max() + 1))
    np.add.at(composition, (graphs.molecule, kind), 1 / graphs.sizes[graphs.molecule])
    design = np.column_stack([x, np.ones(len(x)), np.log(graphs.sizes), composition])
    penalty = np.diag([0, 0] + [_RIDGE] * (design.shape[1] - 2))
    return float(np.linalg.solve(design.T * shares @ design + penalty, design.T * shares @ y)[0])


def _means(group: Ints, values: Floats, shares: Floats) -> Floats:
    return np.asarray(np.bincount(group, shares * values) / np.bincount(group, shares))
