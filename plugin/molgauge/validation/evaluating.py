"""Validating an estimator on a split, and scoring a model that is already fitted."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from molgauge.contract import MolgaugeError
from molgauge.models import Model
from molgauge.prediction import Assessment, Batch, ModelSource, Predictor
from molgauge.prediction.streaming import BATCH_ROWS
from molgauge.training import Measurements
from molgauge.training.measurements import account
from molgauge.validation.criteria import criteria
from molgauge.validation.dataset import Dataset
from molgauge.validation.evaluation import SIMILARITY, Evaluation
from molgauge.validation.method import Method, assess, fitted_predictor, model_of
from molgauge.validation.randomisation import MOST_PERMUTATIONS, randomise, usual_permutations
from molgauge.validation.seen import seen_by
from molgauge.validation.splits import TRAINING, Split
from molgauge.validation.statistics import Scores, statistics
from molgauge.workers import Workers
from molgauge_structures import Bools, Floats, Molecules

_MOST_CALIBRATED_FOLDS = 10


def validate(
    dataset: Dataset,
    estimator: str,
    split: Split,
    options: Mapping[str, Any] | None,
    permutations: int | None,
    seed: int,
    workers: Workers,
) -> Evaluation:
    """Each fold's model is selected, tuned, fitted and calibrated without that fold's rows.

    Beyond ten folds there are no refits to calibrate intervals, which would cost six times as much.
    """
    if not 0 <= (permutations or 0) <= MOST_PERMUTATIONS:
        raise MolgaugeError(f"the number of permutations must be from 0 to {MOST_PERMUTATIONS:,}")
    method, partition = Method(estimator, options, seed, dataset.registry), split.of(dataset, seed)
    data, held = partition.dataset.measurements, partition.folds != TRAINING
    if not method.learns:
        scored = score_model(partition.dataset, estimator, options, None, workers, held)
        if held.all():
            return scored
        description = f"{scored.description}, on {partition.description}"
        return replace(scored, description=description, notes=scored.notes + partition.notes)
    measured, trained_on = data.values[:, 0], held if held.all() else ~held

    predictor = method.fit(data.take(trained_on), calibrate=True, workers=workers)
    model, assessment = model_of(predictor), _assess(predictor, data.molecules)
    fitted = assessment.values[trained_on]
    if held.all():
        masks = partition.masks
        task = partial(_fold, method, data, len(masks) <= _MOST_CALIBRATED_FOLDS)
        assessment = Assessment.blank(len(data))
        for mask, answer in zip(masks, workers.map(task, masks, "Validating"), strict=True):
            assessment.place(np.flatnonzero(mask), answer)

    scores = _held_out_scores(measured, assessment, held, measured[trained_on])
    examples = model.evidence[data.properties[0].name].examples
    scores["Q2"] = scores["R2"] if held.all() else _own_q2(model, data)
    # The leverages add up to the effective number of parameters.
    parameters = float(np.sum(examples.diagnostics.get("leverage", math.nan)))
    training = statistics(measured[trained_on], fitted, parameters=parameters)
    count = usual_permutations(len(fitted)) if permutations is None else permutations
    real = training["R2"], scores["Q2"]
    shuffled = randomise(method, data.take(trained_on), count, real, workers) if count else None
    intervals = int(np.isfinite(assessment.low[held]).sum())
    notes = [*partition.dataset.notes(), *partition.notes, *_left_out(model)]
    return Evaluation(
        partition.description,
        scores,
        training,
        criteria(scores, float(np.ptp(measured[trained_on])), intervals, shuffled),
        shuffled,
        notes + _refused(data, assessment, held),
        model,
        partition.dataset,
        partition.folds,
        assessment,
    )


def score_model(
    dataset: Dataset,
    model: ModelSource | None,
    options: Mapping[str, Any] | None,
    temperature: float | str | None,
    workers: Workers,
    tested: Bools | bool = True,
) -> Evaluation:
    """Only the `tested` rows count, and of those not the molecules that the model was trained on
    or their stereoisomers. The rest are scored apart.
    """
    data, measured, target = dataset.measurements, dataset.values, dataset.measured_property
    predictor = fitted_predictor(dataset, model, options)
    celsius = Batch.of(dataset.sheet, dataset.structure_column, temperature).celsius[data.rows]
    starts = range(0, len(data), BATCH_ROWS)
    pieces = [
        (data.molecules.smiles[i : i + BATCH_ROWS], celsius[i : i + BATCH_ROWS]) for i in starts
    ]
    answers = workers.stream(
        partial(_piece, predictor), pieces, "Predicting", len(pieces), fewest=5
    )
    assessment = Assessment.blank(len(data))
    for start, answer in zip(starts, answers, strict=True):
        assessment.place(start + np.arange(len(answer.values)), answer)

    fitted, seen = model_of(predictor, data.molecules.is_polymer.all()), assessment.in_training
    if np.isnan(assessment.values).all():
        raise MolgaugeError(f"{fitted.card.estimator} answered no row: {assessment.reasons[0][0]}")
    held = tested & ~seen
    learnt_from, evidence = _training_values(fitted, data), fitted.evidence.get(target.name)
    scores = _held_out_scores(measured, assessment, held, learnt_from)
    scores["Q2"] = math.nan if learnt_from is None else _own_q2(fitted, data)
    is_learnt = evidence and fitted.card.trained
    span = evidence.domain.highest - evidence.domain.lowest if evidence and is_learnt else math.nan
    notes = dataset.notes() + _refused(data, assessment, held)
    if temperature is not None:
        how = "the temperatures in '{}'" if isinstance(temperature, str) else "{:g} °C"
        notes.append(f"predicted at {how.format(temperature)}")
    if seen.any():
        notes.append(
            f"{seen.sum():,} of {len(held):,} rows are molecules that the model was trained on, "
            "or their stereoisomers; they are scored apart"
        )
    return Evaluation(
        "scoring on molecules that it was not trained on"
        if fitted.card.trained
        else "scoring with its published coefficients",
        scores,
        statistics(measured[~held], assessment.values[~held], parameters=math.nan),
        criteria(scores, span, int(np.isfinite(assessment.low[held]).sum()), None),
        None,
        notes,
        fitted,
        dataset,
        np.where(held, 0, TRAINING),
        assessment,
    )


def _fold(method: Method, data: Measurements, calibrate: bool, fold: Bools) -> Assessment:
    try:
        predictor = method.fit(data.take(~fold), calibrate)
    except MolgaugeError as error:
        raise MolgaugeError(f"with one fold held out, {error}") from error
    return _assess(predictor, data.molecules.take(fold))


def _piece(predictor: Predictor, piece: tuple[list[str], Floats]) -> Assessment:
    molecules = Molecules(piece[0])
    assessment = _assess(predictor, molecules, piece[1])
    assessment.in_training = seen_by(predictor, molecules)
    return assessment


def _assess(
    predictor: Predictor, molecules: Molecules, celsius: Floats | None = None
) -> Assessment:
    assessment, similarity = assess(predictor, molecules, celsius), np.full(len(molecules), np.nan)
    for polymers in np.unique(molecules.is_polymer).tolist():
        model, rows = model_of(predictor, polymers), molecules.is_polymer == polymers
        evidence = model.evidence.get(predictor.routes[0].property.name)
        if model.card.trained and evidence and evidence.examples.smiles:
            similarity[rows] = evidence.examples.nearest(molecules.take(rows), 1)[1][:, 0]
    assessment.details[SIMILARITY] = similarity
    return assessment


def _held_out_scores(
    measured: Floats, assessment: Assessment, held: Bools, training: Floats | None
) -> Scores:
    interval = assessment.low[held], assessment.high[held]
    scores = statistics(
        measured[held], assessment.values[held], training=training, interval=interval
    )
    return scores | {"Q2F2": scores["R2"]}


def _own_q2(model: Model, data: Measurements) -> float:
    """From the held-out answers, within the training rows, on which the model was calibrated."""
    examples = model.evidence[data.properties[0].name].examples
    return statistics(examples.measured, examples.held_out)["R2"]


def _training_values(model: Model, data: Measurements) -> Floats | None:
    """Only if the model carries them all."""
    name = data.properties[0].name
    if not model.card.trained or name not in model.evidence:
        return None
    values = model.evidence[name].examples.measured
    return values if len(values) == model.card.scores[name]["rows"] else None


def _left_out(model: Model) -> list[str]:
    return [f"in training, {note}" for note in model.card.notes if "left out" in note]


def _refused(data: Measurements, assessment: Assessment, held: Bools) -> list[str]:
    entries = np.flatnonzero(held & np.isnan(assessment.values)).tolist()
    reasons = {int(data.rows[entry]): assessment.reasons[entry][0] for entry in entries}
    return [f"of the held-out rows, it refused {account(reasons)}"] if reasons else []
