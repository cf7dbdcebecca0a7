"""The predictor behind Python, the command line and KNIME: rows in, typed results out."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from molgauge.calculator import Calculator
from molgauge.contract import (
    TEMPERATURE,
    Conditions,
    Flag,
    MolgaugeError,
    Prediction,
    Property,
    Verdict,
    unknown,
)
from molgauge.errors import suggestion
from molgauge.inputs import Rows, Substances, one_or_many
from molgauge.prediction.choosing import ModelSource, Route, choose_routes, loaded
from molgauge.prediction.components import PureComponents
from molgauge.prediction.mixing import mixed
from molgauge.prediction.results import BRIEF_KINDS, COLUMN_KINDS, Results
from molgauge.registry import Registry
from molgauge_structures import Kind, Molecules


class Predictor(Calculator[Results]):
    """Predicts some properties with some models. `predict` is the short way to use one.

    Shipped weights are not loaded until there is a molecule to predict.

    Args:
        properties: Names, or `"all"`. By default the refractive index, or what a model predicts.
        model: An estimator's id, a shipped model's name, a model or its file; or several.
        unit: Units, each of which converts every result that it fits.
        kinds: Which of `COLUMN_KINDS` to append; by default all.
        neighbours: How many of the nearest measured molecules to add.
        options: Those of the estimator's options that may change after training.
        registry: The plugins to use; by default, those installed.

    Raises:
        MolgaugeError: A property, model, unit or option is unknown, or they do not fit together.

    >>> list(Predictor("Tb", unit="°C", kinds=["pred"]).empty().columns())
    ['boiling_point_C_pred']
    """

    MOST_NEIGHBOURS = 100
    COLUMN_KINDS, BRIEF_KINDS = COLUMN_KINDS, BRIEF_KINDS

    def __init__(
        self,
        properties: str | Sequence[str] | None = None,
        model: ModelSource | Sequence[ModelSource] | None = None,
        *,
        unit: str | Sequence[str] | None = None,
        kinds: Collection[str] | None = None,
        neighbours: int = 0,
        options: Mapping[str, Any] | None = None,
        registry: Registry | None = None,
    ) -> None:
        if not 0 <= neighbours <= self.MOST_NEIGHBOURS:
            raise MolgaugeError(
                f"the number of neighbours must be from 0 to {self.MOST_NEIGHBOURS}"
            )
        self.registry = registry or Registry.installed()
        self._names, self._options = one_or_many(properties), dict(options or {})
        self._models = [loaded(self.registry, source) for source in one_or_many(model)]
        self._units, self._neighbours = one_or_many(unit), neighbours
        self._kinds = tuple(COLUMN_KINDS if kinds is None else kinds)
        self.depends_on = {*route.target.depends_on for route in self.routes}
        # A user's own property may vary with temperature, whether or not its model knows how.
        self.ignored = [r.target.name for r in self.routes if not self.registry.declares(r.target)]
        self.depends_on |= {TEMPERATURE.name} if self.ignored else set()
        for kind in set(self._kinds) - set(COLUMN_KINDS):
            raise unknown("kind of column", kind, COLUMN_KINDS)
        for each in self._units:
            if not any(route.target.conversion(each) for route in self.routes):
                known = (
                    u for r in self.routes for u in (r.target.unit, *r.target.other_units) if u
                )
                hint = suggestion(each, known)
                raise MolgaugeError(f"the unit '{each}' fits none of these properties{hint}")

    def __getstate__(self) -> dict[str, Any]:
        """A worker finds the shipped models in its own installation, wherever that is."""
        return {name: each for name, each in vars(self).items() if name != "routes"}

    @cached_property
    def routes(self) -> list[Route]:
        return choose_routes(self.registry, self._names, self._models, self._options)

    @property
    def targets(self) -> tuple[Property, ...]:
        """What is predicted, in the units asked for."""
        return tuple(self._shown(route.target) for route in self.routes)

    def __call__(self, rows: Rows) -> Results:
        substances = rows.substances(self.registry)
        found = self.predictions(substances, rows.conditions)
        return Results(
            substances.structures,
            self._implied(rows.conditions),
            self.targets,
            tuple(route.estimator() for route in self.routes),
            tuple(map(self._converted, self.routes, found, strict=True)),
            self._kinds,
            self._neighbours,
        )

    def predictions(self, substances: Substances, conditions: Conditions) -> list[Prediction]:
        """For each route, a prediction of every row in the property's own unit."""
        every = PureComponents(
            substances.components,
            conditions.take(substances.row),
            self.registry,
            substances.mass_ratio,
        )
        alone, blended = np.flatnonzero(substances.is_pure), np.flatnonzero(~substances.is_pure)
        pure, (components, place) = every.apart(alone), every.take(blended).distinct()
        blend_rows, blend = np.unique(substances.row[blended], return_inverse=True)
        fractions, found = substances.fractions[blended], []
        for route in self.routes:
            pieces = [(substances.row[alone], self._of_pure(route, pure))] if len(alone) else []
            if len(blended):
                pieces.append(
                    (
                        blend_rows,
                        mixed(route, components, place, blend, fractions, substances.basis),
                    )
                )
            result = Prediction.assembled(len(substances), pieces)
            result.estimators[list(substances.refusals)] = route.estimator()
            found.append(result.flagged(substances.flags))
        return found

    def assess(
        self, molecules: Molecules, conditions: Conditions, check: bool = True
    ) -> Prediction:
        """The first property of pure substances, with nothing looked up beside it."""
        route, pure = self.routes[0], PureComponents.of(molecules, conditions, self.registry)
        return pure.checked(route.target, pure.by_route(route)) if check else pure.by_route(route)

    def fingerprint(self) -> str:
        """Changes with anything that could change a prediction."""
        stems = [target.stem for target in self.targets]
        settings = stems, self._kinds, self._neighbours, self._options, self.registry.versions
        digest = hashlib.sha256(repr(settings).encode())
        for model in dict.fromkeys(
            route.model(kind).model for route in self.routes for kind in Kind
        ):
            digest.update(model.to_bytes())
        return digest.hexdigest()

    def _implied(self, conditions: Conditions) -> Conditions:
        """With the temperature that the models answer at where none is stated, if they share it."""
        if not conditions.count or len(self.ignored) < len(self.routes):
            return conditions
        implied = {route.model().implied_celsius(route.target, conditions) for route in self.routes}
        return (
            conditions
            if implied == {None} or len(implied) > 1
            else conditions.changed(temperature=implied.pop())
        )

    def _of_pure(self, route: Route, pure: PureComponents) -> Prediction:
        result = pure.checked(route.target, pure.by_route(route))
        measured, sources = pure.measured(route.target)
        disagree = (measured < result.low) | (measured > result.high)
        remark = Flag(disagree, Verdict.INSIDE, "the measured value lies outside the interval")
        result = replace(result.flagged([remark]), measured=measured, sources=sources)
        return self._with_neighbours(route, pure, result) if self._neighbours else result

    def _with_neighbours(
        self, route: Route, pure: PureComponents, result: Prediction
    ) -> Prediction:
        neighbours = result.neighbours.copy()
        for kind, rows, molecules in pure.by_kind:
            if evidence := route.model(kind).model.evidence.get(route.target.name):
                celsius = np.nan_to_num(pure.conditions.celsius[rows], nan=TEMPERATURE.reference)
                found = evidence.examples.neighbours(molecules, celsius, self._neighbours)
                neighbours[rows] = np.fromiter(found, object, len(found))
        return replace(result, neighbours=neighbours)

    def _shown(self, target: Property) -> Property:
        return next(
            (target.in_unit(unit) for unit in self._units if target.conversion(unit)), target
        )

    def _converted(self, route: Route, result: Prediction) -> Prediction:
        factor, offset = route.target.conversion(self._shown(route.target).unit) or (1, 0)
        if (factor, offset) == (1, 0):
            return result

        def converted(value: Any) -> Any:
            return (value - offset) / factor

        neighbours = (
            tuple(
                n._replace(measured=converted(n.measured), held_out=converted(n.held_out))
                for n in each
            )
            for each in result.neighbours
        )
        return replace(
            result.converted(1 / factor, -offset / factor),
            measured=converted(result.measured),
            neighbours=np.fromiter(neighbours, object, len(result)),
        )
