"""One reported value for each substance and condition, where sources may disagree."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from molgauge_structures import Floats, Ints
from recipes.measured.sources import SODIUM_D, ZERO_CELSIUS


class Agreement(NamedTuple):
    """How far two sound measurements may differ: in the unit, or as a ratio if `logarithmic`."""

    limit: float
    logarithmic: bool = False
    slope: float | None = None
    """The usual change per kelvin, to compare values at nearly one temperature."""


AGREEMENT = {
    "refractive_index": Agreement(0.005, slope=-0.00044),
    "density": Agreement(0.005, slope=-0.0009),
    "surface_tension": Agreement(1.5, slope=-0.1),
    "abbe_number": Agreement(0.1, logarithmic=True, slope=0),
    "viscosity": Agreement(0.1, logarithmic=True),
    "vapour_pressure": Agreement(0.15, logarithmic=True),
    "vaporization_enthalpy": Agreement(0.05, logarithmic=True),
    "melting_point": Agreement(5),
    "boiling_point": Agreement(10),
    "critical_temperature": Agreement(10),
    "critical_pressure": Agreement(0.1, logarithmic=True),
    "critical_volume": Agreement(0.1, logarithmic=True),
    "acentric_factor": Agreement(0.05),
}
_NEAR_KELVIN = 25
_FEW_SOURCES = 3


def choose(points: pd.DataFrame) -> pd.DataFrame:
    """Leave out what lies off the consensus, and keep one of the rest for each condition."""
    points = points.assign(
        nm=points["nm"].mask((points["nm"] - SODIUM_D).abs() <= 0.5, SODIUM_D),
        kelvin=points["kelvin"].round(2),
    ).drop_duplicates(["key", "property", "value", "kelvin", "nm", "source"], ignore_index=True)
    distance = np.zeros(len(points))
    values, kelvin = points["value"].to_numpy(), points["kelvin"].to_numpy()
    sources = pd.factorize(points["source"])[0]
    series = points.groupby(["key", "property", "nm"], dropna=False)
    for (_, name, _), rows in series.indices.items():
        if len(rows) > 1:
            distance[rows] = _distances(AGREEMENT[name], values[rows], kelvin[rows], sources[rows])
    # One value a degree is enough, and people ask for whole degrees Celsius.
    celsius = points["kelvin"] - ZERO_CELSIUS
    degree, condition = celsius.round(), ["key", "property", "nm", "degree"]
    points = points.assign(distance=distance, degree=degree, odd=(celsius - degree).abs() > 0.015)
    points = points.dropna(subset="distance")
    repeats = points.groupby([*condition, "odd"], dropna=False)["value"]
    off_median = (points["value"] - repeats.transform("median")).abs().round(8)
    points = points.assign(off_median=off_median.where(repeats.transform("size") > _FEW_SOURCES))
    best_first = points.sort_values(["odd", "rank", "off_median", "distance", "source"])
    return best_first.drop_duplicates(condition)


def _distances(agreement: Agreement, values: Floats, kelvin: Floats, sources: Ints) -> Floats:
    """How far each point lies from what most sources find near its temperature; NaN if too far."""
    values = np.log(values) if agreement.logarithmic else values
    degrees = np.nan_to_num(kelvin - ZERO_CELSIUS).round()
    distances = np.empty(len(values))
    for degree in np.unique(degrees):
        near = np.abs(degrees - degree) <= _NEAR_KELVIN
        local = _local_distances(agreement, values[near], kelvin[near], sources[near])
        distances[degrees == degree] = local[degrees[near] == degree]
    return distances


def _local_distances(agreement: Agreement, values: Floats, kelvin: Floats, sources: Ints) -> Floats:
    _, source, counts = np.unique(sources, return_inverse=True, return_counts=True)
    temperatures = 0 if np.isnan(kelvin).any() else len(np.unique(kelvin.round()))
    # A curve that may bend too much would follow a lone wrong point at its end.
    degree = (temperatures > 1) + (temperatures > 6)
    if agreement.slope is not None and 0 < temperatures < 4:
        values, degree = values - agreement.slope * kelvin, 0
    abscissa = 1 / kelvin if agreement.logarithmic else kelvin
    distances = np.abs(_residuals(abscissa, values, 1 / np.sqrt(counts[source]), degree))
    # Two sources alone are each half their difference away from the middle.
    limit = agreement.limit / 2 if len(counts) <= 2 else agreement.limit
    if 2 * len(np.unique(source[distances <= limit])) <= len(counts):
        return np.full(len(values), np.nan)
    if len(counts) > _FEW_SOURCES:
        limit = np.clip(3 * np.median(distances), limit / 15, limit)
    return np.where(distances <= limit, distances, np.nan)


def _residuals(abscissa: Floats, values: Floats, weights: Floats, degree: int) -> Floats:
    """Of the polynomial with the least weighted absolute error, by reweighted least squares."""
    scaled = (abscissa - abscissa.mean()) / np.ptp(abscissa) if degree else np.ones(len(values))
    powers, residuals = np.vander(scaled, degree + 1), np.ones(len(values))
    for _ in range(15):
        root = np.sqrt(weights / np.maximum(np.abs(residuals), 1e-6))
        residuals = values - powers @ np.linalg.lstsq(powers * root[:, None], values * root)[0]
    return residuals
