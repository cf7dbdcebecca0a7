"""Which model answers which property, from what the user named."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from molgauge.contract import MolgaugeError, Property, make_options, options_of
from molgauge.models import Card, Model, load_model
from molgauge.registry import Registry, Shipped

type ModelSource = str | Path | Model
"""An estimator's id for its shipped models, a model file, or a model."""

DEFAULT_PROPERTY = "refractive_index"
ALL_PROPERTIES = "all"


@dataclass(frozen=True)
class Route:
    """The models for one set of output columns. They may be one and the same."""

    property: Property
    for_molecules: Model | Shipped
    for_polymers: Model | Shipped


def choose_routes(
    registry: Registry, properties: Sequence[str], sources: Sequence[ModelSource]
) -> list[Route]:
    """Loads no shipped weights."""
    names = list(dict.fromkeys(registry.property(name, or_new=True).name for name in properties))
    if not sources:
        if ALL_PROPERTIES in names:
            every = [each.name for each in registry.properties.values() if each.default_estimator]
            names = every + [name for name in names if name not in (*every, ALL_PROPERTIES)]
        return [_default_route(registry, name) for name in names or [DEFAULT_PROPERTY]]
    routes: list[Route] = []
    for source in sources:
        models = _models(registry, source)
        offered = list(dict.fromkeys(name for model in models for name in model.card.names))
        if ALL_PROPERTIES in names:
            wanted = offered
        elif names:
            wanted = [name for name in names if name in offered]
        else:
            is_shipped = isinstance(models[0], Shipped)
            wanted = [DEFAULT_PROPERTY] if is_shipped and DEFAULT_PROPERTY in offered else offered
        if not wanted:
            raise MolgaugeError(
                f"this {models[0].card.estimator} model predicts {', '.join(offered)}, "
                f"not {', '.join(names)}"
            )
        routes += [_route(name, models, models) for name in wanted]
    for name in set(names) - {route.property.name for route in routes} - {ALL_PROPERTIES}:
        raise MolgaugeError(f"none of the models named predicts {name}")
    return routes


def with_options(registry: Registry, model: Model, options: Mapping[str, Any]) -> Model:
    """The model under other options. Its intervals were not calibrated for those, so they go."""
    options_class = registry.estimator(model.card.estimator).Options
    changed = make_options(options_class, {**model.card.options, **options})
    if changed == make_options(options_class, model.card.options):
        return model
    for name in options:
        if not options_of(options_class)[name].after_training:
            raise MolgaugeError(f"option {name} can be set only in training")
    evidence = {name: replace(each, calibration=None) for name, each in model.evidence.items()}
    return Model(replace(model.card, options=vars(changed)), model.parts, evidence)


def loaded(registry: Registry, source: ModelSource) -> Model | str:
    """A model for a file; an estimator's id stays as it is."""
    if isinstance(source, Model):
        return source
    is_file = source not in registry.estimators and (Path(source).suffix or Path(source).is_file())
    return load_model(source) if is_file else str(source)


def _models(registry: Registry, source: ModelSource) -> Sequence[Model | Shipped]:
    source = loaded(registry, source)
    if isinstance(source, Model):
        registry.estimator(source.card.estimator)
        return [source]
    if shipped := _shipped(registry, registry.estimator(source).id):
        return shipped
    raise MolgaugeError(f"{source} ships no model; train one, and name its file")


def _shipped(registry: Registry, estimator_id: str | None) -> list[Shipped]:
    return [each for each in registry.shipped if each.card.estimator == estimator_id]


def _default_route(registry: Registry, name: str) -> Route:
    wanted = registry.property(name)
    for_molecules = _shipped(registry, wanted.default_estimator)
    for_polymers = _shipped(registry, wanted.default_polymer_estimator)
    if not any(name in each.card.names for each in for_molecules + for_polymers):
        able = [each.card.estimator for each in registry.shipped if name in each.card.names]
        raise MolgaugeError(f"{name} has no default model; name {' or '.join([*able, 'a file'])}")
    return _route(name, for_molecules, for_polymers)


def _route(
    name: str, for_molecules: Iterable[Model | Shipped], for_polymers: Iterable[Model | Shipped]
) -> Route:
    """Where one kind of structure has no model, the other kind's model refuses it."""
    first = [each for each in for_molecules if name in each.card.names]
    second = [each for each in for_polymers if name in each.card.names]
    molecules = next((each for each in first if each.card.molecules), (first or second)[0])
    polymers = next((each for each in second if each.card.polymers), molecules)
    return Route(_property(molecules.card, name), molecules, polymers)


def _property(card: Card, name: str) -> Property:
    return card.properties[card.names.index(name)]
