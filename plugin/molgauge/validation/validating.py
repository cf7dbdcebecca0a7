"""Validating an estimator on a split."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from molgauge.contract import Measurements, MolgaugeError, Prediction
from molgauge.models import Model
from molgauge.validation.criteria import criteria
from molgauge.validation.dataset import Dataset
from molgauge.validation.evaluation import Evaluation
from molgauge.validation.method import Method, model_of
from molgauge.validation.randomisation import MOST_PERMUTATIONS, randomise
from molgauge.validation.scoring import (
    assessed,
    checked,
    held_out_scores,
    intervals,
    own_q2,
    refusals,
    score_model,
    training_range,
)
from molgauge.validation.splits import TRAINING, Split
from molgauge.workers import Workers
from molgauge_structures import Bools

_MOST_CALIBRATED_FOLDS = 10


def validate_estimator(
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
    method, partition = Method.of(dataset, estimator, options, seed), split.of(dataset, seed)
    dataset, held = partition.dataset, partition.folds != TRAINING
    if not method.learns:
        scored = score_model(dataset, estimator, options, workers, held)
        if held.all():
            return scored
        description = f"{scored.description}, on {partition.description}"
        return replace(scored, description=description, notes=scored.notes + partition.notes)
    data, trained_on = dataset.measurements, held if held.all() else ~held

    predictor = method.fit(data.take(trained_on), calibrate=True, workers=workers)
    model = model_of(predictor, data.molecules)
    prediction = fitted = assessed(predictor, data.molecules, data.conditions)
    if held.all():
        masks = partition.masks
        task = partial(_fold, method, data, len(masks) <= _MOST_CALIBRATED_FOLDS)
        answers = workers.map(task, masks, "Validating")
        pieces = list(zip(map(np.flatnonzero, masks), answers, strict=True))
        prediction = Prediction.assembled(len(data), pieces)
    prediction = checked(predictor, data.molecules, data.conditions, prediction)

    scores = held_out_scores(dataset, prediction, held, dataset.values[trained_on])
    scores["Q2"] = scores["R2"] if held.all() else own_q2(model, dataset)
    training = dataset.scores(trained_on, fitted.values, parameters=_parameters(model))
    shuffled = None
    if permutations != 0:
        rows, real = dataset.for_training(trained_on), (training["R2"], scores["Q2"])
        shuffled = randomise(method, rows, permutations, real, workers)
    left_out = partition.training_notes(note for note in model.card.notes if "left out" in note)
    return Evaluation(
        partition.description,
        scores,
        training,
        criteria(
            scores, training_range(model, dataset), intervals(data, prediction, held), shuffled
        ),
        shuffled,
        [*dataset.notes(), *partition.notes, *left_out, *refusals(data, prediction, held)],
        replace(model, card=replace(model.card, sources=dataset.origin)),
        dataset,
        partition.folds,
        prediction,
    )


def _parameters(model: Model) -> float:
    """The leverages add up to the effective number of parameters."""
    examples = model.evidence[model.card.names[0]].examples
    leverages, distinct = examples.diagnostics.get("leverage"), np.unique(examples.smiles, True)[1]
    return math.nan if leverages is None else float(leverages[distinct].sum())


def _fold(method: Method, data: Measurements, calibrate: bool, fold: Bools) -> Prediction:
    try:
        predictor = method.fit(data.take(~fold), calibrate)
    except MolgaugeError as error:
        raise MolgaugeError(f"with one fold held out, {error}") from error
    held = data.take(fold)
    return assessed(predictor, held.molecules, held.conditions)
