"""95 % intervals from held-out errors, wider where the model knows less."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
lazy from scipy.optimize import minimize

from molgauge.contract import Flag, Verdict
from molgauge_structures import Bools, Floats, Ints

COVERAGE = 0.95
FEWEST_MOLECULES = 19
"""With fewer held-out errors, even the largest bounds less than 95 % of new ones."""
BORDERLINE_RATIO, OUTSIDE_RATIO = 2, 4
_SHRINKAGE = 20.0
_FOLDS = 10
_EASY_SHARE = 0.25
_FAR_KELVIN = 50


class Covariates(NamedTuple):
    """What the size of an error may depend on, for each row."""

    values: Floats
    spread: Floats
    novelty: Floats
    """Shape (rows, scores)."""
    celsius: Floats


@dataclass(frozen=True)
class Calibration:
    """half-width = `typical` * exp(`weights` . (covariates - `centre`)), no weight being negative.

    The weights give each error's expected size, and are fitted to the held-out errors. Each error
    is then divided by its expected size, and `typical` is the 95th percentile of these ratios.
    """

    magnitude_floor: float
    spread_floor: float
    centre: Floats
    weights: Floats
    typical: float
    usual_celsius: float | None = None
    """The median temperature. The distance from it is the last covariate."""
    usual_value: float | None = None
    """For a logarithmic property, the median. Errors are then those of ln(value / median)."""
    known_ratio: float | None = None
    """The most by which spread and novelty may widen the interval of a training molecule."""

    @classmethod
    def fit(
        cls, measured: Floats, held_out: Covariates, molecule: Ints, logarithmic: bool = False
    ) -> Calibration | None:
        """Rows with the same `molecule` together count as one."""
        _, molecule, rows = np.unique(molecule, return_inverse=True, return_counts=True)
        if len(rows) < FEWEST_MOLECULES:
            return None
        usual = (
            float(np.median(held_out.celsius)),
            float(np.median(measured)) if logarithmic else None,
        )
        measured = _on_scale(measured, usual[1])
        errors, shares = np.abs(measured - _on_scale(held_out.values, usual[1])), 1 / rows[molecule]
        floors = _floor(0.2 * np.abs(measured)), _floor(0.1 * held_out.spread)
        table = _table(held_out, *floors, *usual)
        centre = np.quantile(table, 0.5, axis=0, weights=shares, method="inverted_cdf")
        table -= centre
        ratios = errors / _held_out_scales(table, errors, shares, molecule % _FOLDS)
        level = math.ceil((len(rows) + 1) * COVERAGE - 1e-9) / len(rows) - 1e-9
        typical = np.quantile(ratios, level, weights=shares, method="inverted_cdf")
        return cls(*floors, centre, _weights(table, errors, shares), float(typical), *usual)

    def for_known(
        self, measured: Floats, fitted: Covariates, molecule: Ints, calibrating: Bools
    ) -> tuple[Calibration, Bools]:
        """With `known_ratio` set, and for each training row whether the model reproduces it.

        Spread and novelty say how hard a molecule would be to predict unseen: water is like nothing
        else, but it was seen. So the ratio is the one that covers 95 % of the model's errors on its
        own rows. These errors hide the noise of the measurements, so it is no less than the ratio
        of the easiest quarter of the molecules, which held-out errors vouch for. Only the
        `calibrating` rows, those with held-out errors, set it.
        """
        expected, ratio = self._half_widths(fitted)
        scaled = (_on_scale(each, self.usual_value) for each in (measured, fitted.values))
        needed = np.abs(np.subtract(*scaled)) / expected
        rows = calibrating & np.isfinite(needed)
        shares = 1 / np.bincount(molecule[rows])[molecule[rows]]
        known = max(
            np.quantile(each[rows], level, weights=shares, method="inverted_cdf")
            for each, level in ((needed, COVERAGE), (ratio, _EASY_SHARE))
        )
        return replace(self, known_ratio=float(known)), needed <= known

    def widened(self, kelvin: float, factor: float) -> Calibration:
        """Wider by a `factor` at so many `kelvin` from the one temperature of the measurements."""
        weight = math.log(factor) / math.log1p(kelvin / _FAR_KELVIN)
        return replace(self, weights=np.r_[self.weights[:-1], weight])

    def _half_widths(self, rows: Covariates) -> tuple[Floats, Floats]:
        """That of a usual molecule at each row's value and temperature, and the row's ratio."""
        floors = self.magnitude_floor, self.spread_floor
        table = _table(rows, *floors, self.usual_celsius, self.usual_value)
        terms = (table - self.centre) * self.weights
        of_molecule = terms[:, 1 : 2 + rows.novelty.shape[1]].sum(axis=1)
        return self.typical * np.exp(terms.sum(axis=1) - of_molecule), np.exp(of_molecule)

    def assess(
        self, rows: Covariates, is_known: Bools | bool = False
    ) -> tuple[Floats, Floats, list[Flag]]:
        """The ends of each interval, and verdicts on those that are unusually wide."""
        expected, ratio = self._half_widths(rows)
        if self.known_ratio is not None:
            ratio = np.where(is_known, np.minimum(ratio, self.known_ratio), ratio)
        half_width = expected * ratio
        # A large value may have a large error; only what the model does not know counts here.
        flags = list(_too_wide(ratio))
        if self.usual_value is None:
            return rows.values - half_width, rows.values + half_width, flags
        factor = np.exp(np.minimum(half_width, 100))
        return rows.values / factor, rows.values * factor, flags


def _too_wide(ratio: Floats) -> Iterator[Flag]:
    reason = "the interval is over {} times as wide as is usual for this model"
    outside = ratio > OUTSIDE_RATIO
    yield Flag(outside, Verdict.OUTSIDE, reason.format(OUTSIDE_RATIO))
    borderline = (ratio > BORDERLINE_RATIO) & ~outside
    yield Flag(borderline, Verdict.BORDERLINE, reason.format(BORDERLINE_RATIO))


def _on_scale(values: Floats, usual_value: float | None) -> Floats:
    return values if usual_value is None else np.log(values / usual_value)


def _floor(values: Floats) -> float:
    return float(np.median(values)) or 1.0


def _table(
    rows: Covariates,
    magnitude_floor: float,
    spread_floor: float,
    usual_celsius: float | None,
    usual_value: float | None,
) -> Floats:
    magnitude = np.log(np.abs(_on_scale(rows.values, usual_value)) + magnitude_floor)
    away = [] if usual_celsius is None else [abs(rows.celsius - usual_celsius)]
    distance = [np.log1p(each / _FAR_KELVIN) for each in away]
    return np.column_stack([magnitude, np.log(rows.spread + spread_floor), rows.novelty, *distance])


def _held_out_scales(table: Floats, errors: Floats, shares: Floats, fold_of: Ints) -> Floats:
    """Weights flatter the errors that they were fitted to, which narrows a small set's interval."""
    scales = np.empty(len(errors))
    for rows in (fold_of == fold for fold in range(_FOLDS)):
        scales[rows] = np.exp(table[rows] @ _weights(table[~rows], errors[~rows], shares[~rows]))
    return scales


def _weights(table: Floats, errors: Floats, shares: Floats) -> Floats:
    """Maximum likelihood for Laplace errors, shrunk so that a small set gets a near-even width."""
    deviation = table.std(axis=0)
    scale = np.where(deviation > 1e-9, deviation, np.inf)
    standard = table / scale
    errors = np.minimum(errors, np.quantile(errors, 0.99))  # the worst are misprints
    errors = errors / (errors.mean() or 1.0)

    def cost(parameters: Floats) -> tuple[float, Floats]:
        weights = parameters[1:]
        log_scale = parameters[0] + standard @ weights
        ratio = errors * np.exp(-np.clip(log_scale, -30, 30))
        pull = shares * (1 - ratio)
        gradient = np.r_[pull.sum(), pull @ standard + 2 * _SHRINKAGE * weights]
        return float(shares @ (log_scale + ratio) + _SHRINKAGE * weights @ weights), gradient

    bounds = [(-10, 10)] + [(0, 2)] * table.shape[1]
    best = minimize(cost, np.zeros(len(bounds)), jac=True, bounds=bounds).x
    return np.asarray(best[1:] / scale)
