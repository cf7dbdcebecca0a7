"""Validating an estimator on a split."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from molgauge.contract import Measurements, MolgaugeError, Prediction
from molgauge.validation.criteria import criteria
from molgauge.validation.dataset import Dataset
from molgauge.validation.evaluation import Evaluation
from molgauge.validation.method import Method, model_of
from molgauge.validation.randomisation import MOST_PERMUTATIONS, randomise, usual_permutations
from molgauge.validation.scoring import assessed, held_out_scores, own_q2, refusals, score_model
from molgauge.validation.splits import TRAINING, Split
from molgauge.validation.statistics import statistics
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
    method, partition = Method(estimator, options, seed, dataset.registry), split.of(dataset, seed)
    data, held = partition.dataset.measurements, partition.folds != TRAINING
    if not method.learns:
        scored = score_model(partition.dataset, estimator, options, workers, held)
        if held.all():
            return scored
        description = f"{scored.description}, on {partition.description}"
        return replace(scored, description=description, notes=scored.notes + partition.notes)
    measured, trained_on = data.values[:, 0], held if held.all() else ~held

    predictor = method.fit(data.take(trained_on), calibrate=True, workers=workers)
    model, prediction = (
        model_of(predictor, data.molecules),
        assessed(predictor, data.molecules, data.conditions),
    )
    fitted = prediction.values[trained_on]
    if held.all():
        masks = partition.masks
        task = partial(_fold, method, data, len(masks) <= _MOST_CALIBRATED_FOLDS)
        answers = zip(
            map(np.flatnonzero, masks), workers.map(task, masks, "Validating"), strict=True
        )
        prediction = Prediction.assembled(len(data), list(answers))

    scores = held_out_scores(measured, prediction, held, measured[trained_on])
    examples = model.evidence[data.properties[0].name].examples
    scores["Q2"] = scores["R2"] if held.all() else own_q2(model, data)
    # The leverages add up to the effective number of parameters.
    leverages, distinct = examples.diagnostics.get("leverage"), np.unique(examples.smiles, True)[1]
    parameters = math.nan if leverages is None else float(leverages[distinct].sum())
    training = statistics(measured[trained_on], fitted, parameters=parameters)
    count = usual_permutations(len(fitted)) if permutations is None else permutations
    real = training["R2"], scores["Q2"]
    shuffled = randomise(method, data.take(trained_on), count, real, workers) if count else None
    intervals = int(np.isfinite(prediction.low[held]).sum())
    notes = [
        *partition.dataset.notes(),
        *partition.notes,
        *(f"in training, {n}" for n in model.card.notes if "left out" in n),
    ]
    return Evaluation(
        partition.description,
        scores,
        training,
        criteria(scores, float(np.ptp(measured[trained_on])), intervals, shuffled),
        shuffled,
        notes + refusals(data, prediction, held),
        model,
        partition.dataset,
        partition.folds,
        prediction,
    )


def _fold(method: Method, data: Measurements, calibrate: bool, fold: Bools) -> Prediction:
    try:
        predictor = method.fit(data.take(~fold), calibrate)
    except MolgaugeError as error:
        raise MolgaugeError(f"with one fold held out, {error}") from error
    held = data.take(fold)
    return assessed(predictor, held.molecules, held.conditions)
