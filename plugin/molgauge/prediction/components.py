"""Pure substances at their conditions: from a model's estimates through the relations."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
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
from molgauge.contract.faults import apart
from molgauge.contract.prediction import Objects
from molgauge.prediction.bound import Memo
from molgauge.prediction.choosing import Route, default_route
from molgauge.prediction.guards import guarded, possible, with_doubts_of
from molgauge.prediction.measured import look_up, nearest
from molgauge.registry import Registry
from molgauge_structures import Bools, Floats, Ints, Kind, Molecules

REFUSED = Verdict.REFUSED
_FURTHEST = 40
"""In K. No measurement is moved further to a row's temperature."""
_ERROR_OF_A_SHIFT = 0.2
"""The 95 % limit of the error in a model's change with temperature, as a share of that change."""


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
    _known: dict[Route, Prediction] = field(default_factory=dict)
    _taken_from: tuple[Self, Ints] | None = None
    """The batch that does the work for these, and their positions in it."""

    @classmethod
    def of(cls, molecules: Molecules, conditions: Conditions, registry: Registry) -> Self:
        return cls(molecules, conditions, registry, np.ones(len(molecules)))

    @property
    def molar_mass(self) -> Floats:
        if self._taken_from:
            return self._taken_from[0].molar_mass[self._taken_from[1]]
        return self.molecules.molar_mass * self.mass_ratio

    @cached_property
    def names(self) -> Objects:
        if self._taken_from:
            return self._taken_from[0].names[self._taken_from[1]]
        names = np.array(self.molecules.smiles, object)
        for resolver in reversed(self.registry.resolvers):
            if resolver.usual_names:
                usual = resolver.usual_names()
                pairs = zip(self.molecules.smiles, names, strict=True)
                names[:] = [usual.get(smiles, name) for smiles, name in pairs]
        return np.where(self.mass_ratio == 1, names, "deuterated " + names)

    @cached_property
    def by_kind(self) -> list[tuple[Kind, Ints, Molecules]]:
        kinds = self.molecules.kinds
        rows = {Kind(kind): np.flatnonzero(kinds == kind) for kind in np.unique(kinds)}
        return [(kind, each, self.molecules.take(each)) for kind, each in rows.items()]

    def take(self, rows: Ints) -> Self:
        if np.array_equal(rows, np.arange(len(self.molecules))):
            return self
        molecules, conditions = self.molecules.take(rows), self.conditions.take(rows)
        ratio = self.mass_ratio[rows]
        return type(self)(molecules, conditions, self.registry, ratio, _taken_from=(self, rows))

    def apart(self, rows: Ints) -> Self:
        """Unlike those of `take`, they work out nothing for the other rows."""
        molecules, conditions = apart(self.molecules, rows), self.conditions.take(rows)
        return type(self)(molecules, conditions, self.registry, self.mass_ratio[rows])

    def distinct(self) -> tuple[Self, Ints]:
        """Each substance once for each set of conditions, and where each of these rows went."""
        numbers = (each.tolist() for each in (self.mass_ratio, *self.conditions.stated.values()))
        seen: dict[object, int] = {}
        keys = zip(self.molecules.smiles, *numbers, strict=True)
        place = np.array([seen.setdefault(key, len(seen)) for key in keys], int)
        return self.apart(np.unique(place, return_index=True)[1]), place

    def at(self, **conditions: Floats | float | None) -> Self:
        memos = {} if TEMPERATURE.name in conditions else self._memos
        changed = self.conditions.changed(**conditions)
        return type(self)(self.molecules, changed, self.registry, self.mass_ratio, memos)

    def predicted(self, name: str) -> Prediction:
        return self.by_route(default_route(self.registry, name))

    def best_known(self, name: str) -> Prediction:
        return self.known(default_route(self.registry, name))

    def by_route(self, route: Route) -> Prediction:
        """A property by the models of a route, at the rows' conditions."""
        if self._taken_from:
            return self._taken_from[0].by_route(route).take(self._taken_from[1])
        if route not in self._answers:
            self._answers[route] = self._predict(route)
        return self._answers[route]

    def measured(self, target: Property) -> tuple[Floats, Objects]:
        """Values at the rows' conditions, and their sources."""
        values, sources = look_up(self.registry, target, self.molecules, self.conditions)
        values[self.mass_ratio != 1], sources[self.mass_ratio != 1] = np.nan, None
        return values, sources

    def known(self, route: Route) -> Prediction:
        """A measurement at the row's conditions, or else one moved there, or else the model's."""
        if self._taken_from:
            return self._taken_from[0].known(route).take(self._taken_from[1])
        if route not in self._known:
            values, sources = self.measured(route.target)
            rows, result = np.flatnonzero(np.isfinite(values)), self._moved(route, np.isnan(values))
            exact = values[rows]
            found = Prediction.of(exact, exact, exact, measured=exact, sources=sources[rows])
            self._known[route] = replace(
                _overwritten(result, rows, found), estimators=result.estimators
            )
        return self._known[route]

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

        return with_doubts_of(prediction, guarded(apply, count, what))

    def _predict(self, route: Route) -> Prediction:
        target = route.target
        if route.base:
            assert target.derived
            learnt = {TEMPERATURE.name} if target.varies_with_temperature else set()
            others = self.conditions.stated.keys() - learnt
            base = self.at(**dict.fromkeys(others)) if others else self
            result = base.through(target.derived[1], base.by_route(route.base), target.name)
            return self.related(target, possible(target, result))
        pieces = []
        for kind, rows, molecules in self.by_kind:
            memo, conditions = self._memos.setdefault(kind, {}), self.conditions.take(rows)
            pieces.append((rows, route.model(kind).predict(target, molecules, conditions, memo)))
        result = self.related(target, Prediction.assembled(len(self.molecules), pieces))
        return result.converted(self.mass_ratio) if target.scales_with_mass else result

    def _moved(self, route: Route, wanted: Bools) -> Prediction:
        """The prediction, in which the `wanted` rows start from a measurement if there is one.

        A model knows the change with a condition far better than it knows the value itself.
        """
        target, celsius = route.target, self.conditions.celsius
        if any(self.conditions.off_reference(name).any() for name in target.relations):
            result = self.related(target, self.at(**dict.fromkeys(target.relations)).known(route))
            return replace(result, measured=np.full(len(result), np.nan))
        result = self.by_route(route)
        if not target.varies_with_temperature:
            return result
        values, measured_at = nearest(self.registry, target, self.molecules, celsius)
        is_near = np.abs(measured_at - celsius) <= _FURTHEST
        rows = np.flatnonzero(wanted & is_near & ~result.refused & (self.mass_ratio == 1))
        if not len(rows):
            return result
        there = self.take(rows).at(temperature=measured_at[rows]).by_route(route).values
        shift = (result.values[rows] - there) * (values[rows] / there if target.logarithmic else 1)
        values, error = values[rows] + shift, _ERROR_OF_A_SHIFT * np.abs(shift)
        moved = Prediction.of(values, values - error, values + error)
        moved, answered = replace(moved, estimators=result.estimators[rows]), np.isfinite(values)
        return _overwritten(result, rows[answered], moved.take(np.flatnonzero(answered)))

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


def _overwritten(whole: Prediction, rows: Ints, some: Prediction) -> Prediction:
    if not len(rows):
        return whole
    return Prediction.assembled(len(whole), [(np.arange(len(whole)), whole), (rows, some)])
