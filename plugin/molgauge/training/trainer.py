"""One fit of an estimator, with what it would say of each row had it not seen that molecule."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from molgauge.contract import (
    STANDARD_CELSIUS,
    Adaptable,
    Estimates,
    Fit,
    Measurements,
    MolgaugeError,
    Trainable,
    Training,
)
from molgauge.models import Card, Evidence, Model, Part, TargetTransform, probe
from molgauge.prediction import BoundPart, joined, normalised, predict_safely
from molgauge.registry import Registry
from molgauge.uncertainty import Calibration, Covariates, Domain, Examples, ion_kinds
from molgauge.workers import Workers
from molgauge_structures import Bools, Floats, Ints

FEWEST_MOLECULES = 5
FOLDS = 5
_MISSES = 0.2
"""The share of its rows that a model may miss, and still be said to know a molecule."""


@dataclass(frozen=True)
class Trainer:
    card: Card
    registry: Registry
    workers: Workers
    start_from: Model | None
    calibrate: bool

    def part(self, data: Measurements) -> tuple[Part, dict[str, Evidence], Measurements]:
        """One fit, the evidence for each of its targets, and the measurements that it used."""
        _check_enough(data)
        fit, bound = self._fit(data, self.workers)
        used = data.without(fit.left_out)
        _check_enough(used)
        elements, ions = set(used.molecules.graphs.element.tolist()), ion_kinds(used.molecules)
        if self.start_from:
            elements.update(self._start(data).elements or ())
            ions.update(self._start(data).ions)
        held_out = fit.held_out or self._held_out(data, bound)
        kept = ~np.isin(np.arange(len(data)), list(fit.left_out))
        evidence = {
            name: self._evidence(data, fit, bound, held_out, kept & np.isfinite(values), name)
            for name, values in zip(data.names, data.values.T, strict=True)
        }
        predict_safely(bound.estimator, used.molecules.take([0]))  # shows the descriptors it keeps
        probes = probe(self.registry.descriptors, bound.estimator.descriptors.used, self.card.kinds)
        part = replace(bound.part, elements=sorted(elements), probes=probes, ions=sorted(ions))
        return part, evidence, used

    def _fit(self, data: Measurements, workers: Workers) -> tuple[Fit, BoundPart]:
        """The outcome is given for the rows of `data`, in the targets' units."""
        part = Part(data.properties, transforms=self._transforms(data))
        estimator, celsius = self.registry.instantiate(self.card, part), _celsius(data)
        levels = data.values.copy()
        for name, transform in part.transforms.items():
            column = data.names.index(name)
            levels[:, column] = transform.levels(levels[:, column], celsius)
        training = Training(
            data.molecules, levels, self.card.seed, workers, calibrate=self.calibrate
        )
        row_of = np.arange(len(data))
        if estimator.learns_temperature:
            training = replace(training, celsius=celsius, weights=data.shares)
        else:
            row_of, training = _one_row_each(training, data.molecule)
        if self.start_from and isinstance(estimator, Adaptable):
            outcome = estimator.adapt(replace(training, start=self._start(data).state))
        else:
            outcome = estimator.fit(training) if isinstance(estimator, Trainable) else {}
        fit = outcome if isinstance(outcome, Fit) else Fit(outcome)
        bound = BoundPart.of(
            self.card, replace(part, state=fit.state, tables=fit.tables), self.registry
        )
        if fit.held_out:
            own = normalised(fit.held_out, len(training.values), estimator)
            each_row = Estimates(own.values[row_of], np.asarray(own.spread)[row_of])
            fit = replace(fit, held_out=bound.restored(each_row, celsius))
        if fit.fitted is not None:
            values = np.reshape(fit.fitted, training.values.shape)[row_of]
            fit = replace(fit, fitted=bound.restored(Estimates(values), celsius).values)
        rows = {name: np.asarray(each)[row_of] for name, each in fit.rows.items()}
        left_out = {
            at: fit.left_out[row] for at, row in enumerate(row_of.tolist()) if row in fit.left_out
        }
        return replace(fit, rows=rows, left_out=left_out), bound

    def _transforms(self, data: Measurements) -> dict[str, TargetTransform]:
        kind, transforms = self.registry.estimator(self.card.estimator), {}
        for target in data.properties if self.card.trained else ():
            logarithmic = target.logarithmic and not kind.transforms_targets
            known = data.of(target.name)
            celsius = known.conditions.celsius
            needs_trend = target.varies_with_temperature and not kind.learns_temperature
            if needs_trend and (celsius != STANDARD_CELSIUS).any():
                columns = known.molecules, known.values[:, 0], celsius, known.shares[:, 0]
                transforms[target.name] = TargetTransform.with_trend(logarithmic, *columns)
            elif logarithmic:
                transforms[target.name] = TargetTransform(logarithmic)
        return transforms

    def _start(self, data: Measurements) -> Part:
        assert self.start_from
        for part in self.start_from.parts:
            if set(data.names) & {target.name for target in part.targets}:
                return part
        return self.start_from.parts[0]

    def _held_out(self, data: Measurements, bound: BoundPart) -> Estimates:
        if not self.card.trained:
            return bound.estimates(data.molecules, _celsius(data))
        pieces = [(np.arange(0), predict_safely(bound.estimator, data.molecules.take([])))]
        if self.calibrate:
            fold_of = Training(data.molecules, data.values, self.card.seed).folds(FOLDS)
            folds = [fold_of == fold for fold in range(FOLDS)]
            answers = self.workers.map(partial(self._refit, data), folds, "Calibrating")
            pieces += [(np.flatnonzero(f), a) for f, a in zip(folds, answers, strict=True) if a]
        return joined(pieces, len(data))

    def _refit(self, data: Measurements, held_out: Bools) -> Estimates | None:
        try:
            _, bound = replace(self, calibrate=False)._fit(data.take(~held_out), Workers(1))
        except MolgaugeError:
            return None  # four fifths were too few: the card's share answered shows it
        return bound.estimates(data.molecules.take(held_out), _celsius(data)[held_out])

    def _evidence(
        self,
        data: Measurements,
        fit: Fit,
        bound: BoundPart,
        held_out: Estimates,
        rows: Bools,
        name: str,
    ) -> Evidence:
        column = data.names.index(name)
        target, measured = data.properties[column], data.values[rows, column]
        celsius, varies = _celsius(data)[rows], target.varies_with_temperature
        predicted, spread = held_out.values[rows, column], np.asarray(held_out.spread)[rows, column]
        _, first, molecule = np.unique(data.molecule[rows], return_index=True, return_inverse=True)
        distinct = data.molecules.take(np.flatnonzero(rows)[first])
        span = fit.celsius_range or (float(celsius.min()), float(celsius.max()))
        domain = Domain.of(distinct, measured, span if varies else None)
        if self.start_from and (earlier := self.start_from.evidence.get(name)):
            # What the start model learnt cannot be held out, now or later.
            predicted[earlier.domain.holds(distinct)[molecule]] = np.nan
            own_span, domain = domain.celsius, domain.joined(earlier.domain)
            domain = replace(domain, celsius=own_span) if bound.has_trend else domain
        novelty = domain.novelty(distinct, leave_out=True).scores[molecule]
        answered = np.isfinite(predicted)
        covariates = Covariates(
            *(each[answered] for each in (predicted, spread, novelty, celsius * varies))
        )
        calibration = Calibration.fit(
            measured[answered], covariates, molecule[answered], target.logarithmic
        )
        if calibration and fit.fitted is not None:
            own = Covariates(fit.fitted[rows, column], spread, novelty, celsius * varies)
            calibration, reproduced = calibration.for_known(measured, own, molecule, answered)
            domain = domain.knowing(
                distinct, np.bincount(molecule, ~reproduced) <= _MISSES * np.bincount(molecule)
            )
        diagnostics = {what: each[rows] for what, each in fit.rows.items()}
        smiles = data.molecules.take(rows).smiles
        examples = Examples(smiles, measured, predicted, diagnostics, celsius if varies else None)
        return Evidence(domain, calibration, examples)


def _celsius(data: Measurements) -> Floats:
    """A row may lack a temperature if none of its properties needs one."""
    return np.nan_to_num(data.conditions.celsius, nan=STANDARD_CELSIUS)


def _one_row_each(training: Training, molecule: Ints) -> tuple[Ints, Training]:
    """Each molecule's median, in the order of first appearance, and the place of each row."""
    _, first, counts = np.unique(molecule, return_index=True, return_counts=True)
    row_of, kept = np.argsort(np.argsort(first))[molecule], np.sort(first)
    values = training.values[kept]
    for repeated in np.flatnonzero(counts > 1):
        rows = np.flatnonzero(molecule == repeated)
        median = np.ma.median(np.ma.masked_invalid(training.values[rows]), 0)
        values[row_of[rows[0]]] = median.filled(np.nan)
    molecules, calibrate = training.molecules.take(kept), training.calibrate
    return row_of, Training(molecules, values, training.seed, training.workers, None, calibrate)


def _check_enough(data: Measurements) -> None:
    for name, values in zip(data.names, data.values.T, strict=True):
        known = np.isfinite(values)
        count = len(np.unique(data.molecules.graphs.skeleton_key[known])) if known.any() else 0
        if count < FEWEST_MOLECULES:
            problem = f"{name} needs at least {FEWEST_MOLECULES} molecules, and has {count}"
            raise MolgaugeError(". ".join([problem, *data.of(name).notes()]))
        if np.ptp(values[known]) == 0:
            raise MolgaugeError(f"every value of {name} is the same")
