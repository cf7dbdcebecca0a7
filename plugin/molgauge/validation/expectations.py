"""What a model expects of each measurement, without having learnt from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from molgauge.contract import TEMPERATURE, Conditions, Measurements, MolgaugeError
from molgauge.prediction import ModelSource, Predictor
from molgauge.training.baseline import NORMAL_MEDIAN, known_values
from molgauge.training.units import two_groups
from molgauge.validation.method import Method, fitted_predictor, model_of, models_by_kind, values_of
from molgauge.validation.readings import Readings, Slip
from molgauge.validation.seen import seen_by
from molgauge.workers import Workers
from molgauge_structures import Bools, Floats

SUSPECT = 5.0
"""The score from which a row is called suspect."""
_NORMAL_WIDTH = 3.92  # of its 95 % interval
_PRIOR_ROWS = 10
_MOST_FITS = 3
_WEAK = 0.75
_ENOUGH_TO_JUDGE_ITSELF = 1000


@dataclass(frozen=True)
class Expectations:
    judge: str
    values: Floats
    deviation: Floats
    """The robust standard deviation of a sound row's residual, larger for unusual molecules."""
    refusals: dict[int, str]
    slips: dict[int, Slip]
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
    method = Method.of(
        readings.dataset, estimator or registry.default_estimator(target), options, seed
    )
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
    misses = [np.nan_to_num(readings.errors(each.values), nan=np.inf) for each in found]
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
    # From a table that is half in °C and half in K, nothing could be learnt that tells which.
    sound = readings.is_possible
    known, tolerance = known_values(readings.data, method.registry)
    is_off = readings.errors(known) > SUSPECT * tolerance / 2
    certain = {entry: slip for entry, slip in readings.slips(known).items() if is_off[entry]}
    sound[list(certain)] = False
    if np.isnan(known).all() and (groups := two_groups(readings.written, readings.data)):
        sound &= groups[0] == (groups[0].mean() > 0.5)  # the larger one sets the unit
    for _ in range(_MOST_FITS):
        found = trusting(sound)
        if not sound[list(found.slips)].any():
            break
        sound[list(found.slips)] = False
    # What is known of a molecule shows a slip even where the judge is too unsure to.
    missed = [entry for entry in certain if entry not in found.slips]
    found.values[missed], found.deviation[missed] = known[missed], tolerance[missed] / 2
    refusals = {entry: why for entry, why in found.refusals.items() if entry not in missed}
    return replace(found, refusals=refusals, slips=certain | found.slips)


def _expect(readings: Readings, predictor: Predictor, is_own: bool) -> Expectations:
    molecules = readings.data.molecules
    answer, seen = values_of(predictor, readings.data), seen_by(predictor, molecules)
    shifts = _held_out_shifts(predictor, readings.data, seen)
    if not is_own:  # a shipped model held out only some of the molecules that it carries
        shifts = np.nan_to_num(shifts)
    is_carried = np.not_equal(shifts, 0)
    is_ratio = readings.dataset.scale.logarithmic
    values = answer.values * np.exp(shifts) if is_ratio else answer.values + shifts
    seen &= ~is_carried
    unanswered = np.flatnonzero(np.isnan(values)).tolist()
    alone = ("a model of the other molecules cannot predict it",)
    refusals = {
        row: (answer.reasons[row] if answer.refused[row] else alone)[0] for row in unanswered
    }
    estimator = model_of(predictor, molecules).card.estimator
    errors, scale = readings.errors(values), readings.dataset.scale
    if not np.isfinite(errors[readings.is_possible]).any():
        raise MolgaugeError(f"{estimator} checked no row: {refusals[min(refusals)]}")
    slips = readings.slips(values)
    deviation = _deviation(readings, errors, scale(answer.high) - scale(answer.low), list(slips))
    notes = []
    if seen.any() and not is_own:
        notes.append(
            f"the model was trained on {seen.sum():,} of these molecules, so it may share an error "
            "of their source; name an estimator to judge by your own rows alone"
        )
    if is_own and np.nanmedian(errors) > _WEAK * _typical_deviation(readings.scaled):
        notes.append(
            "the model predicts these values little better than their median: errors can hide"
        )
    judge = f"{estimator}, trained on the other rows" if is_own else f"a fitted {estimator} model"
    slips = {row: each for row, each in slips.items() if errors[row] > SUSPECT * deviation[row]}
    return Expectations(judge, values, deviation, refusals, slips, notes)


def _held_out_shifts(predictor: Predictor, data: Measurements, seen: Bools) -> Floats:
    """How the answers for the molecules that a model carries would move, had it not seen them.

    It holds a held-out value for each of its own rows; the one nearest in temperature counts.
    """
    shifts, logarithmic = np.zeros(len(data)), data.properties[0].logarithmic
    for of_kind, _, evidence in models_by_kind(predictor, data.molecules):
        rows, examples = np.flatnonzero(of_kind & seen), evidence.examples
        molecules = data.molecules.take(rows)
        nearest = examples.rows_of(molecules.smiles, data.conditions.celsius[rows])
        is_carried = nearest >= 0
        rows, molecules, nearest = rows[is_carried], molecules.take(is_carried), nearest[is_carried]
        stated = {} if examples.celsius is None else {TEMPERATURE.name: examples.celsius[nearest]}
        fitted = predictor.assess(molecules, Conditions(len(rows), stated), check=False).values
        held_out = examples.held_out[nearest]
        shifts[rows] = np.log(held_out / fitted) if logarithmic else held_out - fitted
    return shifts


def _deviation(readings: Readings, errors: Floats, width: Floats, slips: list[int]) -> Floats:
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
    observed = (errors / width)[counted] / NORMAL_MEDIAN
    least = 1e-6 * np.nanmedian(np.abs(readings.scaled)) or 1e-12
    return np.asarray(np.maximum(np.median(np.r_[observed, claimed]) * width, least))


def _typical_deviation(values: Floats) -> float:
    return float(np.nanmedian(np.abs(values - np.nanmedian(values))))
