"""Fitting an estimator, and gathering the held-out evidence on which its model is trusted."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from importlib.metadata import version
from typing import Any

import numpy as np

from molgauge.contract import (
    TEMPERATURE,
    Adaptable,
    Measurements,
    MolgaugeError,
    Prediction,
    Property,
    Trainable,
    make_options,
)
from molgauge.models import Card, Evidence, Model
from molgauge.prediction import PureComponents
from molgauge.progress import working
from molgauge.registry import Registry
from molgauge.training.outliers import without_outliers
from molgauge.training.reading import without_values
from molgauge.training.trainer import Trainer
from molgauge.uncertainty import Examples
from molgauge.workers import Workers
from molgauge_structures import Kind, Molecules

_INVERTING_STEPS = 20
_FLATTERED = (
    "some descriptors are predictions by models that may have learnt these very measurements, "
    "so the held-out errors and the intervals may be too small"
)


def fit_model(
    measurements: Measurements,
    estimator: str | None,
    options: Mapping[str, Any] | None = None,
    *,
    seed: int = 0,
    workers: Workers | None = None,
    start_from: Model | None = None,
    calibrate: bool = True,
    keep_outliers: bool = False,
    registry: Registry | None = None,
) -> Model:
    """An estimator without `fit` is only calibrated. Without `calibrate`, nothing is refitted:
    the model is quicker to make, and has intervals only if its estimator holds rows out itself.
    """
    registry = registry or Registry.installed()
    card = planned(estimator, measurements.properties, options, start_from, registry)
    kind = registry.estimator(card.estimator)
    if not 0 <= seed < 2**31:
        raise MolgaugeError(f"the seed must be from 0 to {2**31 - 1}")
    data = prepared(measurements, registry, keep_outliers)
    for each, is_taken in ((Kind.POLYMER, kind.polymers), (Kind.SALT, kind.salts)):
        if not is_taken and len(rows := np.flatnonzero(data.molecules.kinds == each)):
            data = data.without(
                dict.fromkeys(rows.tolist(), f"{kind.id} takes no {each.name.lower()}")
            )
    kinds = {*data.molecules.kinds.tolist(), *(start_from.card.kinds if start_from else ())}
    card = replace(
        card,
        molecules=Kind.MOLECULE in kinds,
        polymers=Kind.POLYMER in kinds,
        salts=Kind.SALT in kinds,
        seed=seed,
    )
    trainer = Trainer(card, registry, workers or Workers(1), start_from, calibrate)
    parts, notes = [], []
    evidence: dict[str, Evidence] = {}
    for group in [data] if kind.multi_target else map(data.of, card.names):
        with working(trainer.workers.progress, f"Fitting {kind.id}"):
            part, of_part, used = trainer.part(group)
        parts.append(part)
        evidence |= of_part
        notes += used.notes()
        if part.probes and any(map(registry.declares, part.targets)):
            notes.append(_FLATTERED)
    if start_from:
        notes += _overlaps(start_from, evidence)
    scores = {
        each.name: held_out_scores(each, evidence[each.name].examples) for each in card.properties
    }
    for name in (name for name in card.names if calibrate and not evidence[name].calibration):
        notes.append(f"{name}: too few held-out rows were answered to give intervals")
    return Model(
        replace(card, scores=scores, notes=[*dict.fromkeys(notes)]), tuple(parts), evidence
    )


def planned(
    estimator: str | None,
    properties: Sequence[Property],
    options: Mapping[str, Any] | None,
    start_from: Model | None,
    registry: Registry,
) -> Card:
    """The card as far as it needs no data, if the estimator suits the properties and the start."""
    usual = start_from.card.estimator if start_from else None
    kind = registry.estimator(estimator or usual or registry.default_estimator(properties[0]))
    if kind.predicts and not {each.name for each in properties} <= set(kind.predicts):
        raise MolgaugeError(f"{kind.id} predicts only {', '.join(kind.predicts)}")
    if start_from and not (issubclass(kind, Adaptable) and usual == kind.id):
        raise MolgaugeError(f"{kind.id} cannot go on from a {usual} model")
    for each in (each for each in properties if each.derived):
        raise MolgaugeError(
            f"{each.name} is not learnt, but derived; train it under a name of your own"
        )
    return Card(
        kind.id,
        tuple(properties),
        vars(make_options(kind.Options, options or {})),
        trained=issubclass(kind, Trainable),
        molgauge_version=version("molgauge"),
    )


def prepared(data: Measurements, registry: Registry, keep_outliers: bool) -> Measurements:
    """What any estimator is fitted to. Rows that bring their own weights were judged already."""
    data = _at_reference(data, registry)
    return data if keep_outliers or data.weights is not None else without_outliers(data, registry)


def _at_reference(data: Measurements, registry: Registry) -> Measurements:
    """Estimators learn only temperature, so the relations are undone for the other conditions."""
    stated = {
        name: each for name, each in data.conditions.stated.items() if name != TEMPERATURE.name
    }
    if not stated:
        return data
    components = PureComponents.of(data.molecules, data.conditions, registry)
    values, reasons = data.values.copy(), np.full(data.values.shape, "", object)
    for target, measured, guess, why in zip(
        data.properties, data.values.T, values.T, reasons.T, strict=True
    ):
        for _ in range(_INVERTING_STEPS):
            found = components.related(target, Prediction.of(guess))
            guess += (miss := np.nan_to_num(measured - found.values))
            if (np.abs(miss) <= 1e-7 * np.abs(np.nan_to_num(measured))).all():
                break
        refused = np.flatnonzero(found.refused & np.isfinite(measured))
        why[refused] = [each[0] for each in found.reasons[refused]]
    conditions = data.conditions.changed(**dict.fromkeys(stated))
    return without_values(replace(data, values=values, conditions=conditions), reasons)


def _overlaps(start: Model, evidence: Mapping[str, Evidence]) -> Iterator[str]:
    for name in (name for name in evidence if name in start.evidence):
        known = start.evidence[name].domain.holds(Molecules(evidence[name].examples.smiles))
        if known.any():
            yield (
                f"{name}: the start model knew the molecules of {known.sum():,} of "
                f"{len(known):,} rows, so only the others give held-out errors and intervals"
            )


def held_out_scores(target: Property, examples: Examples) -> dict[str, float]:
    """In the errors, each molecule counts once."""
    answered = np.isfinite(examples.held_out)
    scores = {"rows": len(answered), "answered": float(answered.mean())}
    if answered.any():
        _, molecule, rows = np.unique(np.array(examples.smiles)[answered], False, True, True)
        errors, shares = np.abs(examples.held_out - examples.measured)[answered], 1 / rows[molecule]
        scores["MAE"] = float(np.average(errors, weights=shares))
        scores["RMSE"] = float(np.sqrt(np.average(errors**2, weights=shares)))
        if target.logarithmic:
            percent = 100 * errors / examples.measured[answered]
            scores["median_percent"] = float(
                np.quantile(percent, 0.5, weights=shares, method="inverted_cdf")
            )
    return scores
