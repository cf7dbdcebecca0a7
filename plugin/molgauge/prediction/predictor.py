"""The predictor behind Python, the command line and KNIME: a batch of cells in, columns out."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from typing import Any, Self

import numpy as np

from molgauge.contract import STANDARD_CELSIUS, MolgaugeError, Verdict
from molgauge.inputs import free_prefix, one_or_many
from molgauge.models import Model
from molgauge.prediction.assessment import Assessment, BoundModel
from molgauge.prediction.choosing import ModelSource, Route, choose_routes, loaded, with_options
from molgauge.prediction.columns import Columns, neighbour_columns, prediction_columns
from molgauge.prediction.rows import Rows
from molgauge.registry import Registry, Shipped
from molgauge_structures import Floats

MOST_NEIGHBOURS = 100


class Predictor:
    """Predicts some properties with some models, for a table whose column names are `taken`.

    Shipped weights are not loaded until there is a molecule to predict.
    """

    def __init__(
        self,
        properties: str | Sequence[str] | None = None,
        model: ModelSource | Sequence[ModelSource] | None = None,
        *,
        taken: Collection[Any] = (),
        neighbours: int = 0,
        options: Mapping[str, Any] | None = None,
        registry: Registry | None = None,
    ) -> None:
        if not 0 <= neighbours <= MOST_NEIGHBOURS:
            raise MolgaugeError(f"the number of neighbours must be from 0 to {MOST_NEIGHBOURS}")
        self.registry = registry or Registry.installed()
        self._names = one_or_many(properties)
        self._models = [loaded(self.registry, source) for source in one_or_many(model)]
        self.routes = choose_routes(self.registry, self._names, self._models)
        self._taken, self._neighbours, self._options = list(taken), neighbours, options or {}
        for route in self.routes if options else ():  # a mistake shows before any row is read
            with_options(self.registry, Model(route.for_molecules.card, ()), self._options)
        self._bound: dict[Model | Shipped, BoundModel] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "routes": None, "_bound": {}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A worker finds the shipped models in its own installation, wherever that is."""
        vars(self).update(state)
        self.routes = choose_routes(self.registry, self._names, self._models)

    def beside(self, taken: Collection[Any]) -> Self:
        """The same, for a table with other column names."""
        other = copy(self)
        other._taken = list(taken)
        return other

    def fingerprint(self) -> str:
        """Changes with anything that could change a prediction."""
        names = [route.property.name for route in self.routes]
        settings = names, self._neighbours, self._options, self.registry.versions
        digest = hashlib.sha256(repr(settings).encode())
        bound = (self.bound(route, polymers) for route in self.routes for polymers in (False, True))
        for each in dict.fromkeys(bound):
            digest.update(each.model.to_bytes())
        return digest.hexdigest()

    def empty_columns(self) -> Columns:
        """The names and types of what is appended."""
        return self.columns(Rows.parse([]), [Assessment.blank(0)] * len(self.routes))

    def columns(self, rows: Rows, results: Sequence[Assessment]) -> Columns:
        columns: Columns = {}
        for route, result in zip(self.routes, results, strict=True):
            by_suffix = self._columns(route, rows, result)
            stem = route.property.stem
            choices = [stem, f"{stem}_{route.for_molecules.card.estimator}"]
            prefix = free_prefix(choices, by_suffix, {*self._taken, *columns})
            columns |= {prefix + suffix: values for suffix, values in by_suffix.items()}
        return columns

    def assess(self, rows: Rows, celsius: Floats | None = None) -> list[Assessment]:
        """For each route, an assessment of every row."""
        celsius = np.full(rows.count, STANDARD_CELSIUS) if celsius is None else celsius
        self._check_temperature(celsius)
        results = [Assessment.blank(rows.count) for _ in self.routes]
        for polymers, molecules, places in rows.by_kind:
            models = [self.bound(route, polymers) for route in self.routes]
            for model in dict.fromkeys(models):
                served = [index for index, each in enumerate(models) if each is model]
                names = [self.routes[index].property.name for index in served]
                assessed = model.assess(molecules, names, celsius[places])
                for index, name in zip(served, names, strict=True):
                    results[index].place(places, assessed[name])
        for route, result in zip(self.routes, results, strict=True):
            for row, (units, fractions) in rows.copolymers.items():
                model = self.bound(route, polymers=True)
                blended = model.blend(route.property.name, units, fractions, celsius[row])
                result.place(np.array([row]), blended)
            for row, reason in rows.refusals.items():
                result.verdicts[row], result.reasons[row] = Verdict.REFUSED, [reason]
        return results

    def bound(self, route: Route, polymers: bool) -> BoundModel:
        source = route.for_polymers if polymers else route.for_molecules
        if source not in self._bound:
            fitted = source.model if isinstance(source, Shipped) else source
            model = with_options(self.registry, fitted, self._options) if self._options else fitted
            self._bound[source] = BoundModel.of(model, self.registry, model is not fitted)
        return self._bound[source]

    def _check_temperature(self, celsius: Floats) -> None:
        for name in (route.property.name for route in self.routes):
            if name not in self.registry.properties and (celsius != STANDARD_CELSIUS).any():
                raise MolgaugeError(f"a model of {name} holds only at the temperature of its data")

    def _columns(self, route: Route, rows: Rows, result: Assessment) -> Columns:
        cards = route.for_molecules.card, route.for_polymers.card
        kind = rows.is_polymer.astype(int)
        estimator_ids = np.array([card.estimator for card in cards], object)[kind]
        trained = np.array([card.trained for card in cards])[kind]
        trained[list(rows.refusals)] = False
        return prediction_columns(result, estimator_ids, trained) | self._nearest(route, rows)

    def _nearest(self, route: Route, rows: Rows) -> Columns:
        shape = rows.count, self._neighbours
        smiles = np.full(shape, None, object)
        measured, similarity = np.full((2, *shape), np.nan)
        for polymers, molecules, places in rows.by_kind if self._neighbours else ():
            if evidence := self.bound(route, polymers).model.evidence.get(route.property.name):
                nearest, similarities = evidence.examples.nearest(molecules, self._neighbours)
                found = places, slice(nearest.shape[1])
                smiles[found] = np.array(evidence.examples.smiles, object)[nearest]
                measured[found] = evidence.examples.measured[nearest]
                similarity[found] = similarities
        return neighbour_columns(smiles, measured, similarity)
