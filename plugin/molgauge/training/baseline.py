"""Two quick opinions on what a measurement should be, whatever the estimator to be trained."""

from contextlib import suppress

import numpy as np

from molgauge.contract import Measurements, MolgaugeError, Prediction, Verdict
from molgauge.prediction import Predictor, PureComponents
from molgauge.registry import Registry
from molgauge.training.scale import Scale
from molgauge_structures import Floats, Molecules

NORMAL_MEDIAN = 0.6745  # of |x| for a standard normal x
_MOST_ATOM_TYPES = 100
_FEWEST_PEERS, _TINY = 2, 3
_RIDGE = 0.02
_CLIPPED, _PASSES = 3, 4
_USUAL_TOLERANCE, _USUAL_LOG_TOLERANCE = 0.04, 0.1


class Baseline:
    """The table's own opinion: a ridge regression on atom types, size and temperature."""

    def __init__(self, data: Measurements) -> None:
        graphs, count = data.molecules.graphs, len(data)
        kind = np.unique(graphs.environments[0], return_inverse=True)[1]
        pairs = np.unique(kind * count + data.molecule[graphs.molecule])
        molecules_with = np.bincount(pairs // count)
        rank = np.minimum(np.argsort(np.argsort(-molecules_with))[kind], _MOST_ATOM_TYPES)
        is_rare = (molecules_with[kind] <= _FEWEST_PEERS) | (rank == _MOST_ATOM_TYPES)
        self.is_novel = (np.bincount(graphs.molecule, is_rare) > 0) | (graphs.sizes <= _TINY)
        """The entries that the others teach little of: water, say, or the only bromide."""
        counts = np.zeros((count, rank.max() + 1))
        np.add.at(counts, (graphs.molecule, rank), 1)
        sizes, size = graphs.sizes, graphs.sizes / np.median(graphs.sizes)
        cold = np.nan_to_num(1000 / data.conditions.kelvin, nan=3.4)
        cold = (cold - np.median(cold)) * data.properties[0].varies_with_temperature
        self._design = np.column_stack(
            [
                *(np.full(count, 10), counts / sizes[:, None], counts / np.median(sizes)),
                *(np.log(size), 3 / sizes, data.molecules.molar_mass / sizes / 20),
                *(cold, cold**2, cold * size),
            ]
        )
        design, self._shares = self._design, data.shares[:, 0]
        gram = design.T * self._shares @ design + _RIDGE * np.eye(design.shape[1])
        self._solved = design @ np.linalg.inv(gram)
        variance = np.einsum("ij,ij->i", self._solved, design)
        self._leverage = variance * self._shares
        self._doubt = np.sqrt(1 + variance / (1 - self._leverage))

    def held_out(self, values: Floats) -> Floats:
        """The fit to each entry, had that entry been left out."""
        centre = np.median(values)
        fitted = self._solved @ (self._shares * (values - centre) @ self._design)
        return np.asarray(
            centre + (fitted - self._leverage * (values - centre)) / (1 - self._leverage)
        )

    def robust(self, values: Floats) -> tuple[Floats, Floats]:
        """`held_out` with wild values reined in, and the standard deviation of each residual."""
        expected, limit = np.full(len(values), np.median(values)), _CLIPPED * spread(values)
        deviation = np.full(len(values), np.inf)
        for _ in range(_PASSES):
            reach = np.minimum(_CLIPPED * deviation, limit)
            expected = self.held_out(expected + np.clip(values - expected, -reach, reach))
            deviation = self._doubt * np.median(np.abs(values - expected) / self._doubt)
            deviation /= NORMAL_MEDIAN
        return expected, deviation


def bulk(values: Floats) -> tuple[float, float]:
    """The range without a tenth of the values on either side."""
    ordered, trimmed = np.sort(values), min(-(-len(values) // 10), (len(values) - 1) // 2)
    return float(ordered[trimmed]), float(ordered[-1 - trimmed])


def spread(values: Floats) -> float:
    """A standard deviation that wild values cannot move."""
    return float(np.ptp(bulk(values))) / 2.56


def known_values(data: Measurements, registry: Registry) -> tuple[Floats, Floats]:
    """The plugins' opinion: a measured value, or else the default model's; NaN if there is none.

    Returns:
        The values, and on the property's `Scale` how far from each a sound measurement may lie.
    """
    target, found = data.properties[0], Prediction.of(np.full(len(data), np.nan))
    scale = Scale.of(target)
    if not registry.declares(target):
        return found.values, found.values
    molecules = Molecules(data.molecules.smiles)  # else a few would cost as much as all
    with suppress(MolgaugeError):
        predictor = Predictor(target.name, registry=registry)
        found = predictor.assess(molecules, data.conditions, check=False)
    is_trusted = found.verdicts <= Verdict.BORDERLINE
    measured, _ = PureComponents.of(molecules, data.conditions, registry).measured(target)
    values = np.where(np.isnan(measured) & is_trusted, found.values, measured)
    half_width = np.where(is_trusted, scale(found.high) - scale(found.values), np.nan)
    least = _USUAL_LOG_TOLERANCE if scale.logarithmic else _USUAL_TOLERANCE * np.abs(values)
    return values, np.fmax(half_width, least)
