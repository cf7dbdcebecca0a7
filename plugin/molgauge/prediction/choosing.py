"""Which model answers which property, from what the user named."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from molgauge.contract import MolgaugeError, Property, make_options, options_of, unknown
from molgauge.errors import suggestion
from molgauge.models import Model, load_model
from molgauge.prediction.bound import BoundModel
from molgauge.registry import DEFAULT_PROPERTY, Registry, Shipped
from molgauge_structures import Kind

type ModelSource = str | Path | Model
"""An estimator's id for its shipped models, a shipped model's name, a model file, or a model."""

ALL_PROPERTIES = "all"


@dataclass(frozen=True, eq=False)
class Route:
    """The models for one set of output columns. Shipped weights are loaded on first use."""

    target: Property
    sources: Mapping[Kind, Model | Shipped]
    """Where a kind of substance has no model, another kind's model refuses it."""
    registry: Registry
    options: Mapping[str, Any] = field(default_factory=dict)
    base: Route | None = None
    """For a derived property, the route of the one that it follows from."""
    _bound: dict[Kind, BoundModel] = field(default_factory=dict, init=False)

    def estimator(self, kind: Kind = Kind.MOLECULE) -> str:
        return self.sources[kind].card.estimator

    def model(self, kind: Kind = Kind.MOLECULE) -> BoundModel:
        if kind not in self._bound:
            source = self.sources[kind]
            fitted = source.model if isinstance(source, Shipped) else source
            model = _with_options(self.registry, fitted, tuple(self.options.items()))
            self._bound[kind] = BoundModel.of(model, self.registry, model is not fitted)
        return self._bound[kind]


def choose_routes(
    registry: Registry,
    names: Sequence[str],
    sources: Sequence[ModelSource],
    options: Mapping[str, Any] = frozendict(),
) -> list[Route]:
    """A route for each property and model. Without names, the usual property."""
    routes = (
        _named_routes(registry, names, sources) if sources else _default_routes(registry, names)
    )
    if not options:
        return routes
    settings = {n: tuple(each) if isinstance(each, list) else each for n, each in options.items()}
    for route in routes:  # a mistake shows before any row is read
        _with_options(registry, Model(route.sources[Kind.MOLECULE].card, ()), (*settings.items(),))
    return [_route(registry, r.target, list(r.sources.values()), settings) for r in routes]


@lru_cache(maxsize=256)
def default_route(registry: Registry, name: str) -> Route:
    """By the property's default estimator, or else by the only one that ships a model of it."""
    offered = [*shipped.card.properties for shipped in registry.shipped]
    target = registry.property(name, or_new=True)
    target = target if registry.declares(target) else registry.property(name, own=offered)
    able = [each for each in registry.shipped if _offers(registry, each, target)]
    ids = list(dict.fromkeys(each.card.estimator for each in able))
    base = registry.property(target.derived[0]) if target.derived else target
    default = target.default_estimator or base.default_estimator or (len(ids) == 1 and ids[0])
    if default not in ids:
        raise MolgaugeError(
            f"{target.name} has no default model; name {' or '.join([*ids, 'a file'])}"
        )
    return _route(registry, target, [each for each in able if each.card.estimator == default])


def loaded(registry: Registry, source: ModelSource) -> Model | str:
    """A model for a file; an estimator's id and a shipped model's name stay as they are."""
    if isinstance(source, Model):
        return source
    is_known = source in registry.estimators or any(s.name == source for s in registry.shipped)
    is_file = not is_known and (Path(source).suffix or Path(source).is_file())
    return load_model(source) if is_file else str(source)


def models_of(registry: Registry, source: ModelSource) -> Sequence[Model | Shipped]:
    source = loaded(registry, source)
    if isinstance(source, Model):
        registry.estimator(source.card.estimator)
        return [source]
    by_id = [each for each in registry.shipped if each.card.estimator == source]
    if found := by_id or [each for each in registry.shipped if each.name == source][:1]:
        return found
    names = [*registry.estimators, *(each.name for each in registry.shipped)]
    if source not in names and not registry.errors():  # else a broken plugin is named, below
        raise unknown("estimator or model", source, names)
    raise MolgaugeError(
        f"{registry.estimator(source).id} ships no model; train one, and name its file"
    )


def _default_routes(registry: Registry, names: Sequence[str]) -> list[Route]:
    every = [
        each.name
        for each in registry.properties.values()
        if ALL_PROPERTIES in names
        and any(
            s.card.estimator == each.default_estimator and _offers(registry, s, each)
            for s in registry.shipped
        )
    ]
    wanted = [*every, *(name for name in names if name != ALL_PROPERTIES)] or [DEFAULT_PROPERTY]
    routes = (default_route(registry, name) for name in wanted)
    return list({route.target.name: route for route in routes}.values())


def _named_routes(
    registry: Registry, names: Sequence[str], sources: Sequence[ModelSource]
) -> list[Route]:
    routes: list[Route] = []
    known: list[str] = []
    unanswered = set(names) - {ALL_PROPERTIES}
    for source in sources:
        models = models_of(registry, source)
        offered = {p.name: registry.declared(p) for model in models for p in model.card.properties}
        asked = {name: registry.property(name, True, offered.values()) for name in names}
        asked = {n: p for n, p in asked.items() if any(_offers(registry, m, p) for m in models)}
        unanswered -= asked.keys()
        known += offered
        wanted = {each.name: each for each in asked.values()}
        if ALL_PROPERTIES in names:
            wanted = offered | wanted
        elif not names:
            is_usual = isinstance(models[0], Shipped) and DEFAULT_PROPERTY in offered
            wanted = {DEFAULT_PROPERTY: offered[DEFAULT_PROPERTY]} if is_usual else offered
        if not wanted:
            raise MolgaugeError(
                f"this {models[0].card.estimator} model predicts {', '.join(offered)}, "
                f"not {', '.join(names)}"
            )
        routes += [_route(registry, target, models) for target in wanted.values()]
    for name in unanswered:
        hint = "" if registry.declares(registry.property(name, True)) else suggestion(name, known)
        raise MolgaugeError(f"none of the models named predicts {name}{hint}")
    return routes


def _offers(registry: Registry, model: Model | Shipped, target: Property) -> bool:
    if any(each.is_same(target) for each in model.card.properties):
        return True
    return bool(target.derived and _offers(registry, model, registry.property(target.derived[0])))


def _route(
    registry: Registry,
    target: Property,
    models: Sequence[Model | Shipped],
    options: Mapping[str, Any] = frozendict(),
) -> Route:
    able = [each for each in models if any(p.is_same(target) for p in each.card.properties)]
    if not able and target.derived:
        base = _route(registry, registry.property(target.derived[0]), models, options)
        return Route(target, base.sources, registry, options, base)
    usual = next((each for each in able if each.card.molecules), able[0])
    by_kind = {kind: next((m for m in able if kind in m.card.kinds), usual) for kind in Kind}
    return Route(target, by_kind, registry, options)


@lru_cache(maxsize=32)
def _with_options(registry: Registry, model: Model, options: tuple[tuple[str, Any], ...]) -> Model:
    """The model under other options. Its intervals were not calibrated for those, so they go."""
    options_class = registry.estimator(model.card.estimator).Options
    changed = make_options(options_class, {**model.card.options, **dict(options)})
    if changed == make_options(options_class, model.card.options):
        return model
    for name, _ in options:
        if not options_of(options_class)[name].after_training:
            raise MolgaugeError(f"option {name} can be set only in training")
    evidence = {name: replace(each, calibration=None) for name, each in model.evidence.items()}
    return Model(replace(model.card, options=vars(changed)), model.parts, evidence)
