"""95 % intervals from held-out errors, wider where the model knows less."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
lazy from scipy.optimize import minimize

from molgauge.contract import Flag, Verdict
from molgauge_structures import Floats

COVERAGE = 0.95
FEWEST_ROWS = 19
"""With fewer held-out errors, even the largest bounds less than 95 % of new ones."""
BORDERLINE_RATIO, OUTSIDE_RATIO = 2, 4
_SHRINKAGE = 20.0
_FOLDS = 10


@dataclass(frozen=True)
class Calibration:
    """half-width = `typical` * exp(`weights` . (signs - `centre`)), no weight being negative.

    The signs are the value's magnitude, the estimator's spread and the novelty scores. The weights
    are fitted to the held-out errors; `typical` is then their conformal quantile.
    """

    magnitude_floor: float
    spread_floor: float
    centre: Floats
    weights: Floats
    typical: float

    @classmethod
    def fit(
        cls, measured: Floats, held_out: Floats, spread: Floats, novelty: Floats
    ) -> Calibration | None:
        errors = np.abs(measured - held_out)
        if len(errors) < FEWEST_ROWS:
            return None
        floors = _floor(0.2 * np.abs(measured)), _floor(0.1 * spread)
        signs = _signs(held_out, spread, novelty, *floors)
        centre = np.median(signs, axis=0)
        signs -= centre
        scaled = np.sort(errors / _held_out_scales(signs, errors))
        typical = scaled[math.ceil((len(errors) + 1) * COVERAGE - 1e-9) - 1]
        return cls(*floors, centre, _weights(signs, errors), float(typical))

    def half_width(self, values: Floats, spread: Floats, novelty: Floats) -> Floats:
        return np.asarray(self.typical * np.exp(self._terms(values, spread, novelty).sum(axis=1)))

    def flags(self, values: Floats, spread: Floats, novelty: Floats) -> Iterator[Flag]:
        """A large value may have a large error; only what the model does not know counts here."""
        ratio = np.exp(self._terms(values, spread, novelty)[:, 1:].sum(axis=1))
        reason = "the interval is over {} times as wide as is usual for this model"
        outside = ratio > OUTSIDE_RATIO
        borderline = (ratio > BORDERLINE_RATIO) & ~outside
        yield Flag(outside, Verdict.OUTSIDE, reason.format(OUTSIDE_RATIO))
        yield Flag(borderline, Verdict.BORDERLINE, reason.format(BORDERLINE_RATIO))

    def _terms(self, values: Floats, spread: Floats, novelty: Floats) -> Floats:
        signs = _signs(values, spread, novelty, self.magnitude_floor, self.spread_floor)
        return np.asarray((signs - self.centre) * self.weights)


def _floor(values: Floats) -> float:
    return float(np.median(values)) or 1.0


def _signs(
    values: Floats, spread: Floats, novelty: Floats, magnitude_floor: float, spread_floor: float
) -> Floats:
    magnitude = np.log(np.abs(values) + magnitude_floor)
    return np.column_stack([magnitude, np.log(spread + spread_floor), novelty])


def _held_out_scales(signs: Floats, errors: Floats) -> Floats:
    """Weights flatter the errors that they were fitted to, which narrows a small set's interval."""
    scales = np.empty(len(errors))
    for fold in range(_FOLDS):
        rows = np.arange(len(errors)) % _FOLDS == fold
        scales[rows] = np.exp(signs[rows] @ _weights(signs[~rows], errors[~rows]))
    return scales


def _weights(signs: Floats, errors: Floats) -> Floats:
    """Maximum likelihood for Laplace errors, shrunk so that a small set gets a near-even width."""
    deviation = signs.std(axis=0)
    scale = np.where(deviation > 1e-9, deviation, np.inf)
    standard = signs / scale
    errors = np.minimum(errors, np.quantile(errors, 0.99))  # the worst are misprints
    errors = errors / (errors.mean() or 1.0)

    def cost(parameters: Floats) -> tuple[float, Floats]:
        weights = parameters[1:]
        log_scale = parameters[0] + standard @ weights
        ratio = errors * np.exp(-np.clip(log_scale, -30, 30))
        gradient = np.r_[(1 - ratio).sum(), (1 - ratio) @ standard + 2 * _SHRINKAGE * weights]
        return float((log_scale + ratio).sum() + _SHRINKAGE * weights @ weights), gradient

    bounds = [(-10, 10)] + [(0, 2)] * signs.shape[1]
    best = minimize(cost, np.zeros(len(bounds)), jac=True, bounds=bounds).x
    return np.asarray(best[1:] / scale)
