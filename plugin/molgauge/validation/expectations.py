"""What a model expects of each measurement, without having learnt from it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from molgauge.contract import TEMPERATURE, Conditions, Measurements, MolgaugeError
from molgauge.prediction import ModelSource, Predictor
from molgauge.validation.method import Method, fitted_predictor, model_of, models_by_kind, values_of
from molgauge.validation.readings import Readings
from molgauge.validation.seen import seen_by
from molgauge.workers import Workers
from molgauge_structures import Bools, Floats

SUSPECT = 5.0
"""The score from which a row is called suspect."""
_NORMAL_MEDIAN = 0.6745  # of |x| for a standard normal x
_NORMAL_WIDTH = 3.92  # of its 95 % interval
_PRIOR_ROWS = 10
_MOST_FITS = 3
_WEAK = 0.75
_ENOUGH_TO_JUDGE_ITSELF = 1000


@dataclass(frozen=True)
class Expectations:
    judge: str
    values: Floats
    scale: Floats
    """The robust standard deviation of a sound row's residual, larger for unusual molecules."""
    refusals: dict[int, str]
    wrong_units: dict[int, str]
    notes: list[str]


def expectations(
    readings: Readings,
    estimator: str | None,
    model: ModelSource | None,
    options: Mapping[str, Any] | None,
    seed: int,
    workers: Workers,
) -> Expectations:
    target, registry = readings.dataset.measured_property, readings.dataset.registry
    method = Method(estimator or registry.default_estimator(target), options, seed, registry)
    if model or not method.learns:
        return _of_fitted(readings, model or method.estimator, options)
    own = partial(_of_own, readings, method, workers)
    is_large = len(readings.rows) >= _ENOUGH_TO_JUDGE_ITSELF
    if estimator or options or is_large or not target.default_estimator:
        return own()
    return _closest(readings, [own, partial(_of_fitted, readings, None, None)])


def _closest(readings: Readings, judges: list[Callable[[], Expectations]]) -> Expectations:
    found, errors = [], []
    for judge in judges:
        try:
            found.append(judge())
        except MolgaugeError as error:
            errors.append(error)
    if not found:
        raise errors[0]
    misses = [np.nan_to_num(np.abs(readings.values - each.values), nan=np.inf) for each in found]
    return found[int(np.median(misses, axis=1).argmin())]


def _of_fitted(
    readings: Readings, model: ModelSource | None, options: Mapping[str, Any] | None
) -> Expectations:
    return _expect(readings, fitted_predictor(readings.dataset, model, options), is_own=False)


def _of_own(readings: Readings, method: Method, workers: Workers) -> Expectations:
    def trusting(entries: Bools) -> Expectations:
        data = readings.dataset.measurements
        trusted = data.take(np.isin(data.rows, readings.rows[entries]))
        return _expect(readings, method.fit(trusted, True, workers), is_own=True)

    # A value in a wrong unit drags its neighbours' expected values, and can hide another such.
    sound, target = readings.is_possible, readings.dataset.measured_property
    if target.other_units and target.default_estimator:
        # From a table that is half in °C and half in K, nothing could be learnt that tells which.
        with suppress(MolgaugeError):
            shipped = values_of(fitted_predictor(readings.dataset, None, None), readings.data)
            sound[list(readings.wrong_units(shipped.values))] = False
    for _ in range(_MOST_FITS):
        found = trusting(sound)
        if not sound[list(found.wrong_units)].any():
            break
        sound[list(found.wrong_units)] = False
    return found


def _expect(readings: Readings, predictor: Predictor, is_own: bool) -> Expectations:
    molecules = readings.data.molecules
    answer, seen = values_of(predictor, readings.data), seen_by(predictor, molecules)
    shifts = _held_out_shifts(predictor, readings.data, seen)
    is_carried = np.not_equal(shifts, 0)
    is_ratio = readings.dataset.measured_property.logarithmic
    values = answer.values * np.exp(shifts) if is_ratio else answer.values + shifts
    seen &= ~is_carried
    unanswered = np.flatnonzero(np.isnan(values)).tolist()
    alone = ("a model of the other molecules cannot predict it",)
    refusals = {
        row: (answer.reasons[row] if answer.refused[row] else alone)[0] for row in unanswered
    }
    estimator = model_of(predictor, molecules).card.estimator
    errors = np.abs(readings.values - values)
    if not np.isfinite(errors[readings.is_possible]).any():
        raise MolgaugeError(f"{estimator} checked no row: {refusals[min(refusals)]}")
    slips = readings.wrong_units(values)
    scale = _scale(readings, errors, answer.high - answer.low, list(slips))
    notes = []
    if seen.any() and not is_own:
        notes.append(
            f"the model was trained on {seen.sum():,} of these molecules, so it may share an error "
            "of their source; name an estimator to judge by your own rows alone"
        )
    if is_own and np.nanmedian(errors) > _WEAK * _typical_deviation(readings.values):
        notes.append(
            "the model predicts these values little better than their median: errors can hide"
        )
    judge = f"{estimator}, trained on the other rows" if is_own else f"a fitted {estimator} model"
    wrong_units = {row: how for row, how in slips.items() if errors[row] > SUSPECT * scale[row]}
    return Expectations(judge, values, scale, refusals, wrong_units, notes)


def _held_out_shifts(predictor: Predictor, data: Measurements, seen: Bools) -> Floats:
    """How the answers for the molecules that a model carries would move, had it not seen them.

    It holds a held-out value for each of its own rows; the one nearest in temperature counts.
    """
    shifts, logarithmic = np.zeros(len(data)), data.properties[0].logarithmic
    for of_kind, _, evidence in models_by_kind(predictor, data.molecules):
        rows, examples = np.flatnonzero(of_kind & seen), evidence.examples
        molecules = data.molecules.take(rows)
        nearest = examples.rows_of(molecules.smiles, data.conditions.celsius[rows])
        rows, molecules, nearest = (
            rows[nearest >= 0],
            molecules.take(nearest >= 0),
            nearest[nearest >= 0],
        )
        stated = {} if examples.celsius is None else {TEMPERATURE.name: examples.celsius[nearest]}
        fitted = predictor.assess(molecules, Conditions(len(rows), stated), check=False).values
        held_out = examples.held_out[nearest]
        shifts[rows] = np.log(held_out / fitted) if logarithmic else held_out - fitted
    return shifts


def _scale(readings: Readings, errors: Floats, width: Floats, slips: list[int]) -> Floats:
    """In proportion to each interval's width, and as large as the table's own errors show.

    A few rows could all be wrong, so what the intervals claim counts as some rows more.
    The `slips` of unit do not count: many of them would hide one another.
    """
    known = width[width > 0]
    width = np.where(width > 0, width, np.median(known) if len(known) else 1)
    claimed = np.full(_PRIOR_ROWS if len(known) else 0, 1 / _NORMAL_WIDTH)
    counted = readings.is_possible & np.isfinite(errors)
    if len(known) or counted.sum() > len(slips):
        counted[slips] = False
    observed = (errors / width)[counted] / _NORMAL_MEDIAN
    least = 1e-6 * np.median(np.abs(readings.values)) or 1e-12
    return np.asarray(np.maximum(np.median(np.r_[observed, claimed]) * width, least))


def _typical_deviation(values: Floats) -> float:
    return float(np.median(np.abs(values - np.median(values))))
