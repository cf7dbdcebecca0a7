"""A model's values for a batch, each with its interval, its verdict and the reasons."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
from rdkit import Chem

from molgauge.contract import (
    STANDARD_CELSIUS,
    Blending,
    Estimates,
    Estimator,
    Flag,
    Property,
    TemperatureAware,
    Verdict,
)
from molgauge.models import Model, Part
from molgauge.prediction.asking import ask, joined, positions
from molgauge.registry import Registry
from molgauge_structures import Bools, Floats, Ints, Molecules

REFUSED = Verdict.REFUSED


@dataclass
class Assessment:
    """One property of some rows. A refused row has NaN for its value and its interval."""

    values: Floats
    low: Floats
    high: Floats
    verdicts: Ints
    in_training: Bools
    reasons: dict[int, list[str]] = field(default_factory=dict)
    """Why a row is not inside; for a refused row, only why it was refused."""
    details: dict[str, Floats] = field(default_factory=dict)

    @classmethod
    def blank(cls, count: int) -> Assessment:
        values, low, high = np.full((3, count), np.nan)
        return cls(values, low, high, np.zeros(count, int), np.zeros(count, bool))

    def flag(self, flags: Iterable[Flag]) -> None:
        for flag in sorted(flags, key=lambda flag: -flag.verdict):
            rows = positions(flag, len(self.values))
            rows = rows[self.verdicts[rows] != REFUSED]
            if not len(rows):
                continue
            self.verdicts[rows] = np.maximum(self.verdicts[rows], flag.verdict)
            if flag.verdict == REFUSED:
                self.values[rows] = self.low[rows] = self.high[rows] = np.nan
                self.reasons.update({row: [] for row in rows.tolist()})
            for row in rows.tolist():
                self.reasons.setdefault(row, []).append(flag.reason)

    def place(self, rows: Ints, other: Assessment) -> None:
        """Put another's entries at these rows. Of several for one row, the last stands."""
        for name in ("values", "low", "high", "verdicts", "in_training"):
            getattr(self, name)[rows] = getattr(other, name)
        row_of = rows.tolist()
        self.reasons.update({row_of[entry]: each for entry, each in other.reasons.items()})
        for name, each in other.details.items():
            self.details.setdefault(name, np.full(len(self.values), np.nan))[rows] = each


@dataclass(frozen=True, eq=False)
class BoundModel:
    """A model with the code of its estimator."""

    model: Model
    registry: Registry
    is_altered: bool = False
    """Whether its options were changed after training."""

    @staticmethod
    @lru_cache(maxsize=16)
    def of(model: Model, registry: Registry, is_altered: bool = False) -> BoundModel:
        """Estimators prepare their state on first use, so recent ones are kept."""
        return BoundModel(model, registry, is_altered)

    @cached_property
    def _estimators(self) -> dict[Part, Estimator]:
        return {part: self.registry.instantiate(self.model.card, part) for part in self.model.parts}

    def estimator(self, name: str) -> tuple[Estimator, int]:
        """The estimator that predicts a property, and the column of its answer."""
        estimator = self._estimators[self.model.part(name)]
        return estimator, [target.name for target in estimator.targets].index(name)

    def assess(
        self, molecules: Molecules, names: Sequence[str], celsius: Floats
    ) -> dict[str, Assessment]:
        assessments = {}
        for part in dict.fromkeys(self.model.part(name) for name in names):
            estimates = self._estimates(part, molecules, celsius)
            for target in part.targets:
                if target.name in names:
                    assessments[target.name] = self._assess(target, estimates, molecules, celsius)
        return assessments

    def blend(self, name: str, units: Molecules, fractions: Floats, celsius: float) -> Assessment:
        """A copolymer: one row, as doubtful as the most doubtful of its units."""
        of_units = self.assess(units, [name], np.full(len(units), celsius))[name]
        flags = [
            Flag([0], Verdict(of_units.verdicts[unit]), f"{units.smiles[unit]}: {reason}")
            for unit, reasons in of_units.reasons.items()
            for reason in reasons
        ]
        estimator, column = self.estimator(name)
        blended = Assessment.blank(1)
        if not isinstance(estimator, Blending):
            flags.append(Flag([0], REFUSED, f"{estimator.id} does not predict copolymers"))
        elif REFUSED not in of_units.verdicts:
            # The units' own shifts with temperature carry over, by weight.
            shifts = of_units.values - ask(estimator, units).values[:, column]
            value = np.ravel(estimator.blend(units, fractions))[column] + fractions @ shifts
            blended.values[0] = value
            reason = "a copolymer: blended from its units, neither validated nor calibrated"
            flags.append(Flag([0], Verdict.BORDERLINE, reason))
            flags.append(Flag(~np.isfinite([value]), REFUSED, f"{estimator.id} gave no number"))
        blended.flag(flags)
        return blended

    def _estimates(self, part: Part, molecules: Molecules, celsius: Floats) -> Estimates:
        """The estimator is asked only about what the model can know."""
        refusals = list(self._refusals(part, molecules))
        asked = np.ones(len(molecules), bool)
        for flag in refusals:
            asked[flag.rows] = False
        rows = np.flatnonzero(asked)
        known_celsius = np.nan_to_num(celsius[rows], nan=STANDARD_CELSIUS)
        answer = ask(self._estimators[part], molecules.take(rows), known_celsius)
        whole = joined([(rows, answer)], len(molecules))
        return Estimates(whole.values, whole.spread, [*refusals, *whole.flags], whole.details)

    def _refusals(self, part: Part, molecules: Molecules) -> Iterator[Flag]:
        card, graphs = self.model.card, molecules.graphs
        if not card.polymers:
            yield Flag(molecules.is_polymer, REFUSED, "this model is not for polymers")
        if not card.molecules:
            yield Flag(~molecules.is_polymer, REFUSED, "this model is for polymers only")
        if part.elements is not None:
            for element in set(np.flatnonzero(np.bincount(graphs.element))) - set(part.elements):
                symbol = Chem.GetPeriodicTable().GetElementSymbol(int(element))
                rows = np.unique(graphs.molecule[graphs.element == element])
                yield Flag(rows, REFUSED, f"the model never saw the element {symbol}")

    def _assess(
        self, target: Property, estimates: Estimates, molecules: Molecules, celsius: Floats
    ) -> Assessment:
        estimator, column = self.estimator(target.name)
        result = Assessment.blank(len(molecules))
        result.values = values = estimates.values[:, column].copy()
        result.details = dict(estimates.details)
        flags = list(self._conditions(target, estimator, molecules, celsius))
        flags += [flag for flag in estimates.flags if flag.target in (None, target.name)]
        if self.is_altered:
            reason = "the model was neither validated nor calibrated with these options"
            flags.append(Flag(np.ones(len(values), bool), Verdict.BORDERLINE, reason))
        evidence = self.model.evidence.get(target.name)
        if evidence is None:
            reason = "the model has no measurements by which to judge this molecule"
            flags.append(Flag(np.ones(len(values), bool), Verdict.BORDERLINE, reason))
        else:
            novelty = evidence.domain.novelty(molecules)
            flags += evidence.domain.flags(molecules, novelty, values)
            result.in_training = evidence.domain.holds(molecules) & self.model.card.trained
            if evidence.calibration and estimates.spread is not None:
                signs = values, estimates.spread[:, column], novelty.scores
                half_width = evidence.calibration.half_width(*signs)
                result.low = np.maximum(values - half_width, target.possible[0])
                result.high = np.minimum(values + half_width, target.possible[1])
                flags += evidence.calibration.flags(*signs)
        result.flag(flags)
        return result

    def _conditions(
        self, target: Property, estimator: Estimator, molecules: Molecules, celsius: Floats
    ) -> Iterator[Flag]:
        if not target.polymers:
            reason = f"{target.name} depends on the size of the molecule, so a polymer has none"
            yield Flag(molecules.is_polymer, REFUSED, reason)
        if target.varies_with_temperature:
            yield Flag(np.isnan(celsius), REFUSED, "its temperature is missing, or not a number")
            if not isinstance(estimator, TemperatureAware):
                reason = f"{estimator.id} predicts at {STANDARD_CELSIUS:g} °C only"
                yield Flag(celsius != STANDARD_CELSIUS, REFUSED, reason)
        if check := self.registry.property(target.name, or_new=True).check:
            yield from check(molecules, np.nan_to_num(celsius, nan=STANDARD_CELSIUS))
