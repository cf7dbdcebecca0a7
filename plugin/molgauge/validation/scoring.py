"""Scoring a model that is already fitted."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from molgauge.contract import Conditions, Measurements, MolgaugeError, Prediction
from molgauge.errors import account
from molgauge.models import Model
from molgauge.prediction import ModelSource, Predictor
from molgauge.validation.criteria import criteria
from molgauge.validation.dataset import Dataset
from molgauge.validation.evaluation import SIMILARITY, Evaluation
from molgauge.validation.method import fitted_predictor, model_of, models_by_kind
from molgauge.validation.seen import seen_by
from molgauge.validation.splits import TRAINING
from molgauge.validation.statistics import Scores, statistics
from molgauge.workers import Workers
from molgauge_structures import Bools, Floats, Molecules


def score_model(
    dataset: Dataset,
    model: ModelSource | None,
    options: Mapping[str, Any] | None,
    workers: Workers,
    tested: Bools | bool = True,
) -> Evaluation:
    """Only the `tested` rows count, and of those not the molecules that the model was trained on
    or their stereoisomers. The rest are scored apart.
    """
    data, measured, target = dataset.measurements, dataset.values, dataset.measured_property
    predictor = fitted_predictor(dataset, model, options)
    spans = np.array_split(np.arange(len(data)), 1 + len(data) // predictor.batch_rows)
    pieces = [(data.molecules.take(rows).smiles, data.conditions.take(rows)) for rows in spans]
    answers = workers.stream(
        partial(_piece, predictor), pieces, "Predicting", len(pieces), fewest=5
    )
    prediction = Prediction.assembled(len(data), list(zip(spans, answers, strict=True)))

    fitted, seen = model_of(predictor, data.molecules), prediction.in_training
    if prediction.refused.all():
        raise MolgaugeError(f"{fitted.card.estimator} answered no row: {prediction.reasons[0][0]}")
    held = tested & ~seen
    learnt_from, evidence = _training_values(fitted, data), fitted.evidence.get(target.name)
    scores = held_out_scores(measured, prediction, held, learnt_from)
    scores["Q2"] = math.nan if learnt_from is None else own_q2(fitted, data)
    is_learnt = evidence and fitted.card.trained
    span = evidence.domain.highest - evidence.domain.lowest if evidence and is_learnt else math.nan
    notes = dataset.notes() + refusals(data, prediction, held)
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
        statistics(measured[~held], prediction.values[~held], parameters=math.nan),
        criteria(scores, span, int(np.isfinite(prediction.low[held]).sum()), None),
        None,
        notes,
        fitted,
        dataset,
        np.where(held, 0, TRAINING),
        prediction,
    )


def assessed(predictor: Predictor, molecules: Molecules, conditions: Conditions) -> Prediction:
    """With each molecule's similarity to the nearest one that its model carries."""
    prediction, similarity = (
        predictor.assess(molecules, conditions),
        np.full(len(molecules), np.nan),
    )
    for rows, model, evidence in models_by_kind(predictor, molecules):
        if model.card.trained and evidence.examples.smiles:
            similarity[rows] = evidence.examples.nearest(molecules.take(rows), 1)[1][:, 0]
    return replace(prediction, details=prediction.details | {SIMILARITY: similarity})


def _piece(predictor: Predictor, piece: tuple[list[str], Conditions]) -> Prediction:
    molecules = Molecules(piece[0])
    return replace(
        assessed(predictor, molecules, piece[1]), in_training=seen_by(predictor, molecules)
    )


def held_out_scores(
    measured: Floats, prediction: Prediction, held: Bools, training: Floats | None
) -> Scores:
    interval = prediction.low[held], prediction.high[held]
    scores = statistics(
        measured[held], prediction.values[held], training=training, interval=interval
    )
    return scores | {"Q2F2": scores["R2"]}


def own_q2(model: Model, data: Measurements) -> float:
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


def refusals(data: Measurements, prediction: Prediction, held: Bools) -> list[str]:
    entries = np.flatnonzero(held & np.isnan(prediction.values)).tolist()
    reasons = {int(data.rows[entry]): prediction.reasons[entry][0] for entry in entries}
    return [f"of the held-out rows, it refused {account(reasons)}"] if reasons else []
