"""A model with the code of its estimator: values for pure substances, judged by its evidence."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from molgauge.contract import (
    STANDARD_CELSIUS,
    TEMPERATURE,
    Conditions,
    Estimates,
    Estimator,
    Flag,
    Prediction,
    Property,
    TemperatureAware,
    Verdict,
)
from molgauge.models import Card, Model, Part, check_probes
from molgauge.prediction.safely import joined, predict_safely
from molgauge.registry import Registry
from molgauge.uncertainty import Covariates, element_name, unknown_ions
from molgauge_structures import Floats, Kind, Molecules

REFUSED = Verdict.REFUSED

type Memo = dict[tuple[BoundPart, float | None], Estimates]
"""The answers already had for one batch, since one fit may give many properties."""


@dataclass(frozen=True, eq=False)
class BoundPart:
    """One fit with its estimator, answering in the targets' own units."""

    part: Part
    estimator: Estimator

    @classmethod
    def of(cls, card: Card, part: Part, registry: Registry) -> BoundPart:
        check_probes(part.probes, registry.descriptors)
        return cls(part, registry.instantiate(card, part))

    def column(self, name: str) -> int:
        return [target.name for target in self.part.targets].index(name)

    @property
    def has_trend(self) -> bool:
        """Whether the host, and not the estimator, accounts for temperature."""
        return any(each.celsius is not None for each in self.part.transforms.values())

    def estimates(self, molecules: Molecules, celsius: Floats) -> Estimates:
        answer = predict_safely(self.estimator, molecules, None if self.has_trend else celsius)
        return self.restored(answer, celsius)

    def restored(self, answer: Estimates, celsius: Floats) -> Estimates:
        """From what the estimator learnt back to the targets."""
        values, flags = answer.values.copy(), list(answer.flags)
        for name, transform in self.part.transforms.items():
            column = self.column(name)
            with np.errstate(over="ignore"):
                found = transform.values(values[:, column], celsius)
            lowest, highest = self.part.targets[column].possible
            impossible = (found <= (0 if transform.logarithmic else lowest)) | (found >= highest)
            values[:, column] = np.where(impossible, np.nan, found)
            reason = f"{self.estimator.id} gave an impossible value"
            flags.append(Flag(np.flatnonzero(impossible), REFUSED, reason, name))
        return replace(answer, values=values, flags=flags)


@dataclass(frozen=True, eq=False)
class BoundModel:
    model: Model
    registry: Registry
    is_altered: bool = False
    """Whether its options were changed after training."""

    @staticmethod
    @lru_cache(maxsize=32)
    def of(model: Model, registry: Registry, is_altered: bool = False) -> BoundModel:
        """Estimators prepare their state on first use, so recent ones are kept."""
        return BoundModel(model, registry, is_altered)

    @cached_property
    def _parts(self) -> dict[Part, BoundPart]:
        return {
            each: BoundPart.of(self.model.card, each, self.registry) for each in self.model.parts
        }

    def part(self, name: str) -> BoundPart:
        """The fit that predicts a property."""
        return self._parts[self.model.part(name)]

    def implied_celsius(self, target: Property, conditions: Conditions) -> float | None:
        """A user's own property that was measured at one temperature has no reference but that."""
        evidence = self.model.evidence.get(target.name)
        if TEMPERATURE.name in conditions.stated or self.registry.declares(target) or not evidence:
            return None
        return evidence.domain.only_celsius

    def predict(
        self, target: Property, molecules: Molecules, conditions: Conditions, memo: Memo
    ) -> Prediction:
        """At the rows' temperatures, and at the reference of every other condition."""
        card, fit, count = self.model.card, self.part(target.name), len(molecules)
        evidence = self.model.evidence.get(target.name)
        implied = self.implied_celsius(target, conditions)
        celsius = np.nan_to_num(conditions.celsius, nan=STANDARD_CELSIUS)
        celsius = celsius if implied is None else np.full(count, implied)
        if (key := (fit, implied)) not in memo:
            memo[key] = self._estimates(fit, molecules, celsius)
        estimates, column = memo[key], fit.column(target.name)
        values = estimates.values[:, column]
        result = Prediction.of(values, details=dict(estimates.details))
        result.estimators.fill(card.estimator)
        result.is_trained.fill(card.trained)
        flags = list(self._condition_flags(target, molecules, celsius))
        flags += [flag for flag in estimates.flags if flag.target in (None, target.name)]
        everywhere = np.arange(count)
        if self.is_altered:
            reason = "the model was neither validated nor calibrated with these options"
            flags.append(Flag(everywhere, Verdict.BORDERLINE, reason))
        if evidence is None:
            reason = "the model has no measurements by which to judge this molecule"
            return result.flagged([*flags, Flag(everywhere, Verdict.BORDERLINE, reason)])
        domain, novelty = evidence.domain, evidence.domain.novelty(molecules)
        flags += [*domain.flags(molecules, novelty), *domain.value_flags(values, target.unit)]
        flags += domain.temperature_flags(celsius)
        result = replace(result, in_training=domain.holds(molecules) & card.trained)
        if evidence.calibration and estimates.spread is not None:
            rows = Covariates(values, estimates.spread[:, column], novelty.scores, celsius)
            low, high, too_wide = evidence.calibration.assess(rows, domain.knows(molecules))
            low, high = np.maximum(low, target.possible[0]), np.minimum(high, target.possible[1])
            result, flags = replace(result, low=low, high=high), flags + too_wide
        return result.flagged(flags)

    def _estimates(self, fit: BoundPart, molecules: Molecules, celsius: Floats) -> Estimates:
        """The estimator is asked only about what the model can know."""
        refusals = list(self._refusals(fit.part, molecules))
        asked = np.ones(len(molecules), bool)
        for flag in refusals:
            asked[flag.rows] = False
        rows = np.flatnonzero(asked)
        whole = joined([(rows, fit.estimates(molecules.take(rows), celsius[rows]))], len(molecules))
        return replace(whole, flags=[*refusals, *whole.flags])

    def _refusals(self, part: Part, molecules: Molecules) -> Iterator[Flag]:
        kinds, graphs = self.model.card.kinds, molecules.graphs
        for kind in (kind for kind in Kind if kind not in kinds):
            reason = f"this model is not for {kind.name.lower()}s"
            if kind == Kind.MOLECULE:
                reason = (
                    f"this model is for {' and '.join(k.name.lower() + 's' for k in kinds)} only"
                )
            yield Flag(molecules.kinds == kind, REFUSED, reason)
        if part.ions:
            yield from unknown_ions(molecules, part.ions)
        if part.elements is not None:
            for element in np.setdiff1d(np.flatnonzero(np.bincount(graphs.element)), part.elements):
                reason = f"the model never saw the element {element_name(int(element))}"
                rows = np.unique(graphs.molecule[graphs.element == element])
                yield Flag(rows, REFUSED, f"{reason}: train one on such compounds")

    def _condition_flags(
        self, target: Property, molecules: Molecules, celsius: Floats
    ) -> Iterator[Flag]:
        if not target.polymers:
            reason = "this property depends on the size of the molecule, so a polymer has none"
            yield Flag(molecules.is_polymer, REFUSED, reason)
        if not target.varies_with_temperature:
            return
        fit, evidence = self.part(target.name), self.model.evidence.get(target.name)
        only = evidence.domain.only_celsius if evidence else None
        if not fit.has_trend and not isinstance(fit.estimator, TemperatureAware):
            only = STANDARD_CELSIUS
        elif not fit.has_trend and not fit.estimator.learns_temperature:
            only = None  # it has physics of its own
        if only is not None:
            reason = f"this {fit.estimator.id} model predicts at {TEMPERATURE.text(only)} only"
            yield Flag(TEMPERATURE.differs(celsius, only), REFUSED, reason)
