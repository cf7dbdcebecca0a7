"""Fitting an estimator, and gathering the held-out evidence on which its model is trusted."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np

from molgauge.contract import (
    Adaptable,
    Estimates,
    Estimator,
    Fit,
    MolgaugeError,
    Trainable,
    Training,
    make_options,
)
from molgauge.models import Card, Evidence, Model, Part
from molgauge.prediction import ask, in_full, joined
from molgauge.registry import Registry
from molgauge.training.measurements import Measurements
from molgauge.trust import Calibration, Domain, Examples
from molgauge.workers import Workers
from molgauge_structures import Bools, Floats, Molecules, stop_interpreting

FEWEST_MOLECULES = 5
FOLDS = 5


def fit_model(
    measurements: Measurements,
    estimator: str,
    options: Mapping[str, Any] | None = None,
    *,
    seed: int = 0,
    workers: Workers | None = None,
    start_from: Model | None = None,
    calibrate: bool = True,
    registry: Registry | None = None,
) -> Model:
    """An estimator without `fit` is only calibrated. Without `calibrate`, nothing is refitted:
    the model is quicker to make, and has intervals only if its estimator holds rows out itself.
    """
    registry = registry or Registry.installed()
    kind = registry.estimator(estimator)
    names = [each.name for each in measurements.properties]
    check_suits(kind, names, start_from)
    stop_interpreting()
    if not 0 <= seed < 2**31:
        raise MolgaugeError(f"the seed must be from 0 to {2**31 - 1}")
    if not kind.polymers:
        polymers = np.flatnonzero(measurements.molecules.is_polymer).tolist()
        measurements = measurements.without(
            dict.fromkeys(polymers, f"{estimator} takes no polymer")
        )
    is_polymer = measurements.molecules.is_polymer
    card = Card(
        estimator,
        measurements.properties,
        vars(make_options(kind.Options, options or {})),
        molecules=not is_polymer.all(),
        polymers=bool(is_polymer.any()),
        trained=issubclass(kind, Trainable),
        seed=seed,
        molgauge_version=version("molgauge"),
    )
    fitter = _Fitter(card, registry, workers or Workers(1), start_from, calibrate)
    parts, notes = [], []
    evidence: dict[str, Evidence] = {}
    for group in [measurements] if kind.multi_target else map(measurements.of, names):
        part, of_part, used = fitter.part(group)
        parts.append(part)
        evidence |= of_part
        notes += used.notes()
    if start_from:
        notes += _overlaps(start_from, evidence)
    scores = {name: _scores(each.examples) for name, each in evidence.items()}
    for name in (name for name in names if calibrate and not evidence[name].calibration):
        notes.append(f"{name}: too few held-out rows were answered to give intervals")
    return Model(replace(card, scores=scores, notes=notes), tuple(parts), evidence)


def check_suits(kind: type[Estimator], names: Sequence[str], start_from: Model | None) -> None:
    """Whether an estimator can take these properties and this start, which needs no data."""
    if kind.predicts and not set(names) <= set(kind.predicts):
        raise MolgaugeError(f"{kind.id} predicts only {', '.join(kind.predicts)}")
    if start_from and not (issubclass(kind, Adaptable) and start_from.card.estimator == kind.id):
        raise MolgaugeError(f"{kind.id} cannot go on from a {start_from.card.estimator} model")


@dataclass(frozen=True)
class _Fitter:
    card: Card
    registry: Registry
    workers: Workers
    start_from: Model | None
    calibrate: bool

    def part(self, data: Measurements) -> tuple[Part, dict[str, Evidence], Measurements]:
        """One fit, the evidence for each of its targets, and the measurements that it used."""
        _check_enough(data)
        fit = self.fit(data, self.workers)
        kept = ~np.isin(np.arange(len(data)), list(fit.left_out))
        used = data.without(fit.left_out)
        _check_enough(used)
        elements = set(used.molecules.graphs.element.tolist())
        if self.start_from:
            elements.update(self._start(data).elements or ())
        part = Part(data.properties, fit.state, sorted(elements), fit.tables)
        held_out = self._held_out(data, fit, part)
        evidence = {}
        for column, target in enumerate(data.properties):
            rows = kept & np.isfinite(data.values[:, column])
            earlier = self.start_from.evidence.get(target.name) if self.start_from else None
            evidence[target.name] = _evidence(data, fit, held_out, rows, column, earlier)
        return part, evidence, used

    def fit(self, data: Measurements, workers: Workers) -> Fit:
        estimator = self.registry.instantiate(self.card, Part(data.properties))
        training = Training(
            data.molecules, data.values.copy(), self.card.seed, workers, calibrate=self.calibrate
        )
        if self.start_from and isinstance(estimator, Adaptable):
            outcome = estimator.adapt(replace(training, start=self._start(data).state))
        else:
            outcome = estimator.fit(training) if isinstance(estimator, Trainable) else {}
        return outcome if isinstance(outcome, Fit) else Fit(outcome)

    def _start(self, data: Measurements) -> Part:
        assert self.start_from
        wanted = {each.name for each in data.properties}
        for part in self.start_from.parts:
            if wanted & {target.name for target in part.targets}:
                return part
        return self.start_from.parts[0]

    def _held_out(self, data: Measurements, fit: Fit, part: Part) -> Estimates:
        estimator = self.registry.instantiate(self.card, part)
        if fit.held_out:
            return in_full(fit.held_out, len(data), estimator)
        if not self.card.trained:
            return ask(estimator, data.molecules)
        pieces = [(np.arange(0), ask(estimator, data.molecules.take([])))]
        if self.calibrate:
            fold_of = Training(data.molecules, data.values, self.card.seed).folds(FOLDS)
            folds = [fold_of == fold for fold in range(FOLDS)]
            answers = self.workers.map(partial(self._refit, data), folds, "Calibrating")
            pieces += [(np.flatnonzero(f), a) for f, a in zip(folds, answers, strict=True) if a]
        return joined(pieces, len(data))

    def _refit(self, data: Measurements, held_out: Bools) -> Estimates | None:
        try:
            fit = replace(self, calibrate=False).fit(data.take(~held_out), Workers(1))
        except MolgaugeError:
            return None  # four fifths were too few: the card's share answered shows it
        estimator = self.registry.instantiate(self.card, Part(data.properties, fit.state))
        return ask(estimator, data.molecules.take(held_out))


def _check_enough(data: Measurements) -> None:
    for target in data.properties:
        known = data.of(target.name)
        count = len(np.unique(known.molecules.graphs.skeleton_key)) if len(known) else 0
        if count < FEWEST_MOLECULES:
            problem = f"{target.name} needs at least {FEWEST_MOLECULES} molecules, and has {count}"
            raise MolgaugeError(". ".join([problem, *known.notes()]))
        if np.ptp(known.values) == 0:
            raise MolgaugeError(f"every value of {target.name} is the same")


def _evidence(
    data: Measurements,
    fit: Fit,
    held_out: Estimates,
    rows: Bools,
    column: int,
    earlier: Evidence | None,
) -> Evidence:
    assert held_out.spread is not None
    molecules, measured = data.molecules.take(rows), data.values[rows, column]
    predicted, spread = held_out.values[rows, column], held_out.spread[rows, column]
    domain = Domain.of(molecules, measured)
    novelty = domain.novelty(molecules, leave_out=True).scores
    if earlier:  # what the start model learnt cannot be held out, now or later
        predicted[earlier.domain.holds(molecules)] = np.nan
        domain = replace(domain, keys=np.union1d(domain.keys, earlier.domain.keys))
    answered = np.isfinite(predicted)
    calibration = Calibration.fit(
        *(each[answered] for each in (measured, predicted, spread, novelty))
    )
    diagnostics: dict[str, Floats] = {n: np.asarray(each)[rows] for n, each in fit.rows.items()}
    return Evidence(
        domain, calibration, Examples(molecules.smiles, measured, predicted, diagnostics)
    )


def _overlaps(start: Model, evidence: Mapping[str, Evidence]) -> Iterator[str]:
    for name in (name for name in evidence if name in start.evidence):
        known = start.evidence[name].domain.holds(Molecules(evidence[name].examples.smiles))
        if known.any():
            yield (
                f"{name}: the start model knew the molecules of {known.sum():,} of "
                f"{len(known):,} rows, so only the others give held-out errors and intervals"
            )


def _scores(examples: Examples) -> dict[str, float]:
    errors = examples.held_out - examples.measured
    errors = errors[np.isfinite(errors)]
    scores = {"rows": len(examples.measured), "answered": len(errors) / len(examples.measured)}
    if len(errors):
        scores |= {"MAE": float(np.abs(errors).mean()), "RMSE": float(np.sqrt((errors**2).mean()))}
    return scores
