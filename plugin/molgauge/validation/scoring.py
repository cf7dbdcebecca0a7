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
from molgauge.prediction import ModelSource, Predictor, PureComponents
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
    data = dataset.measurements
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
    learnt_from = _training_values(fitted, data)
    scores = held_out_scores(dataset, prediction, held, learnt_from)
    scores["Q2"] = math.nan if learnt_from is None else own_q2(fitted, dataset)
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
        dataset.scores(~held, prediction.values, parameters=math.nan),
        criteria(scores, training_range(fitted, dataset), intervals(data, prediction, held), None),
        None,
        notes,
        fitted,
        dataset,
        np.where(held, 0, TRAINING),
        prediction,
    )


def assessed(predictor: Predictor, molecules: Molecules, conditions: Conditions) -> Prediction:
    """Still to be `checked`, with each molecule's similarity to the nearest one in its model."""
    prediction = predictor.assess(molecules, conditions, check=False)
    similarity = np.full(len(molecules), np.nan)
    for rows, model, evidence in models_by_kind(predictor, molecules):
        if model.card.trained and evidence.examples.smiles:
            similarity[rows] = evidence.examples.nearest(molecules.take(rows), 1)[1][:, 0]
    return replace(prediction, details=prediction.details | {SIMILARITY: similarity})


def checked(
    predictor: Predictor, molecules: Molecules, conditions: Conditions, prediction: Prediction
) -> Prediction:
    """With the property's own check, which is the same for every fold's model."""
    components = PureComponents.of(molecules, conditions, predictor.registry)
    return components.checked(predictor.targets[0], prediction)


def _piece(predictor: Predictor, piece: tuple[list[str], Conditions]) -> Prediction:
    molecules, conditions = Molecules(piece[0]), piece[1]
    found = checked(predictor, molecules, conditions, assessed(predictor, molecules, conditions))
    return replace(found, in_training=seen_by(predictor, molecules))


def held_out_scores(
    dataset: Dataset, prediction: Prediction, held: Bools, training: Floats | None
) -> Scores:
    interval = prediction.low[held], prediction.high[held]
    scores = dataset.scores(held, prediction.values, training=training, interval=interval)
    return scores | {"Q2F2": scores["R2"]}


def own_q2(model: Model, dataset: Dataset) -> float:
    """From the held-out answers, within the training rows, on which the model was calibrated."""
    examples = model.evidence[dataset.measured_property.name].examples
    return statistics(examples.measured, examples.held_out, scale=dataset.scale)["R2"]


def training_range(model: Model, dataset: Dataset) -> float:
    """Of the values that the model learnt from, so that no outlier flatters it."""
    evidence = model.evidence.get(dataset.measured_property.name)
    if not (evidence and model.card.trained):
        return math.nan
    return float(np.ptp(dataset.scale(np.array([evidence.domain.lowest, evidence.domain.highest]))))


def intervals(data: Measurements, prediction: Prediction, held: Bools) -> int:
    """The held-out molecules that have one. The rows of a molecule hit or miss together."""
    return len(np.unique(data.molecule[held & np.isfinite(prediction.low)]))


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
