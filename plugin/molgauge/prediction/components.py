"""Pure substances at their conditions: from a model's estimates through the relations."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from molgauge.contract import (
    CONDITIONS,
    TEMPERATURE,
    Components,
    Conditions,
    Flag,
    Prediction,
    Property,
    Relation,
    Verdict,
)
from molgauge.contract.faults import by_halves
from molgauge.contract.prediction import Objects
from molgauge.prediction.bound import Memo
from molgauge.prediction.choosing import Route, default_route
from molgauge.prediction.measured import look_up
from molgauge.registry import Registry
from molgauge_structures import Floats, Ints, Kind, Molecules

REFUSED = Verdict.REFUSED


@dataclass(eq=False)
class PureComponents:
    """The host's `Components`. Each property is worked out once, whoever asks for it."""

    molecules: Molecules
    conditions: Conditions
    registry: Registry
    mass_ratio: Floats
    """Each one's molar mass over that of the ordinary compound."""
    _memos: dict[Kind, Memo] = field(default_factory=dict)
    _answers: dict[Route, Prediction] = field(default_factory=dict)

    @classmethod
    def of(cls, molecules: Molecules, conditions: Conditions, registry: Registry) -> Self:
        return cls(molecules, conditions, registry, np.ones(len(molecules)))

    @property
    def molar_mass(self) -> Floats:
        return self.molecules.molar_mass * self.mass_ratio

    @cached_property
    def by_kind(self) -> list[tuple[Kind, Ints, Molecules]]:
        kinds = self.molecules.kinds
        rows = {Kind(kind): np.flatnonzero(kinds == kind) for kind in np.unique(kinds)}
        return [(kind, each, self.molecules.take(each)) for kind, each in rows.items()]

    def take(self, rows: Ints) -> Self:
        if np.array_equal(rows, np.arange(len(self.molecules))):
            return self
        molecules, conditions = self.molecules.take(rows), self.conditions.take(rows)
        return type(self)(molecules, conditions, self.registry, self.mass_ratio[rows])

    def at(self, **conditions: Floats | float | None) -> Self:
        memos = {} if TEMPERATURE.name in conditions else self._memos
        changed = self.conditions.changed(**conditions)
        return type(self)(self.molecules, changed, self.registry, self.mass_ratio, memos)

    def predicted(self, name: str) -> Prediction:
        return self.by_route(default_route(self.registry, name))

    def best_known(self, name: str) -> Prediction:
        return self.with_measured(self.registry.property(name), self.predicted(name))

    def by_route(self, route: Route) -> Prediction:
        """A property by the models of a route, at the rows' conditions."""
        if route not in self._answers:
            self._answers[route] = self._predict(route)
        return self._answers[route]

    def measured(self, target: Property) -> tuple[Floats, Objects]:
        """Values at the rows' conditions, and their sources."""
        values, sources = look_up(self.registry, target, self.molecules, self.conditions)
        values[self.mass_ratio != 1], sources[self.mass_ratio != 1] = np.nan, None
        return values, sources

    def with_measured(self, target: Property, predicted: Prediction) -> Prediction:
        """With measured values, which are beyond doubt, in place of the predicted ones."""
        values, sources = self.measured(target)
        rows = np.flatnonzero(np.isfinite(values))
        exact = values[rows]
        known = Prediction.of(exact, exact, exact, measured=exact, sources=sources[rows])
        known = replace(known, estimators=predicted.estimators[rows])
        return _overwritten(predicted, rows, known)

    def checked(self, target: Property, prediction: Prediction) -> Prediction:
        """With the doubts that the property's own check raises."""
        if not (check := target.check):
            return prediction

        def flagged(some: Prediction, components: Components) -> Prediction:
            return some.flagged(check(some, components))

        return self.through(flagged, prediction, f"the check of {target.name}")

    def through(self, relation: Relation, prediction: Prediction, what: str) -> Prediction:
        """Apply a relation, which may be a plugin's. A row that it fails on is refused."""
        count = len(prediction)

        def apply(rows: Ints) -> Prediction:
            some = prediction if len(rows) == count else prediction.take(rows)
            return relation(some, self.take(rows))

        return replace(guarded(apply, count, what), estimators=prediction.estimators)

    def _predict(self, route: Route) -> Prediction:
        target = route.target
        if route.base:
            assert target.derived
            result = self.through(target.derived[1], self.by_route(route.base), target.name)
            return possible(target, result.flagged(self._unanswerable(target)))
        pieces = []
        for kind, rows, molecules in self.by_kind:
            memo, conditions = self._memos.setdefault(kind, {}), self.conditions.take(rows)
            pieces.append((rows, route.model(kind).predict(target, molecules, conditions, memo)))
        result = self.related(target, Prediction.assembled(len(self.molecules), pieces))
        return result.converted(self.mass_ratio) if target.scales_with_mass else result

    def related(self, target: Property, at_reference: Prediction) -> Prediction:
        """From the reference of each condition but temperature, to the rows' own."""
        result = at_reference.flagged(self._unanswerable(target))
        for name, relation in target.relations.items():
            if relation and name in self.conditions.stated:
                rows = np.flatnonzero(self.conditions.off_reference(name) & ~result.refused)
                what = f"the relation of {target.name} to {name}"
                moved = self.take(rows).through(relation, result.take(rows), what)
                result = _overwritten(result, rows, possible(target, moved))
        return result

    def _unanswerable(self, target: Property) -> Iterator[Flag]:
        """A condition is ignored only where the property is declared not to depend on it."""
        for name, values in self.conditions.stated.items():
            condition, elsewhere = CONDITIONS[name], self.conditions.off_reference(name)
            if name in target.depends_on:
                reason = f"its {name} is missing, or not a possible one"
                yield Flag(np.isnan(values), REFUSED, reason)
                if name in target.relations and not target.relations[name]:
                    reason = f"{target.name} is known at {condition.text(condition.reference)} only"
                    yield Flag(elsewhere, REFUSED, reason)
            elif not self.registry.declares(target):
                reason = f"a model of {target.name} holds only at the {name} of its data"
                yield Flag(elsewhere, REFUSED, reason)


def guarded(compute: Callable[[Ints], Prediction], count: int, what: str) -> Prediction:
    """`compute` of all the rows. Those on which it raises, or miscounts, are refused."""
    pieces, faults = by_halves(partial(_counted, compute), count)
    flags = [Flag([row], REFUSED, f"{what} failed: {fault}") for row, fault in faults.items()]
    whole = Prediction.assembled(count, pieces)
    return whole.flagged(flags) if flags else whole


def possible(target: Property, result: Prediction) -> Prediction:
    """With what lies beyond the property's limits withheld."""
    lowest, highest = target.possible
    is_possible = (lowest < result.values) & (result.values < highest)
    result = replace(
        result, low=np.maximum(result.low, lowest), high=np.minimum(result.high, highest)
    )
    return result.flagged([Flag(~is_possible, REFUSED, f"no possible {target.title} follows")])


def _counted(compute: Callable[[Ints], Prediction], rows: Ints) -> Prediction:
    result = compute(rows)
    if {np.shape(each) for each in (result.values, result.low, result.high)} != {(len(rows),)}:
        raise ValueError(f"it returned {np.size(result.values)} values, not {len(rows)}")
    return result


def _overwritten(whole: Prediction, rows: Ints, some: Prediction) -> Prediction:
    if not len(rows):
        return whole
    return Prediction.assembled(len(whole), [(np.arange(len(whole)), whole), (rows, some)])
