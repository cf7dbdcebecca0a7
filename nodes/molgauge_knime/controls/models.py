"""Where a node's model comes from, and which properties it is asked for."""

from collections.abc import Iterable
from functools import partial

from molgauge import Property, Registry
from molgauge_knime.kit import Call, Choice, Entries, ModelSpec, Port, capitalised

AUTOMATIC, BEST = "automatic", "best available"
MODEL = Port("Model", "A model from a Learner or a Property Model Reader.", model=True)
OWN_MODEL = Port("Model", "In place of the shipped ones.", model=True, optional=True)


def shipping_estimators(registry: Registry) -> list[str]:
    shipping = {shipped.card.estimator for shipped in registry.shipped}
    return [name for name in registry.estimators if name in shipping]


def shipped_properties(registry: Registry, estimator: str | None = None) -> list[Property]:
    """Those that the shipped models give, directly or through a relation."""
    cards = [s.card for s in registry.shipped if estimator in (None, s.card.estimator)]
    found = {p.name: registry.declared(p) for card in cards for p in card.properties}
    known = registry.properties.values()
    ordered = [p for p in known if p.name in found or (p.derived and p.derived[0] in found)]
    return list(({p.name: p for p in ordered} | found).values())


def estimator_entries(registry: Registry, ids: Iterable[str] | None = None) -> Entries:
    estimators = map(registry.estimator, registry.estimators if ids is None else ids)
    return {each.id: (each.title, each.description().partition("\n")[0]) for each in estimators}


def property_entries(properties: Iterable[Property]) -> Entries:
    def description(each: Property) -> str:
        conditions = f"{capitalised(each.conditions)}. " if each.conditions else ""
        return f"{conditions}Its columns start with `{each.stem}`."

    return {each.name: (capitalised(each.label), description(each)) for each in properties}


def connected_properties(registry: Registry, *inputs: object) -> Entries:
    """Those of the models among a node's inputs."""
    ports = [*(each if isinstance(each, list) else [each]) for each in inputs]
    cards = [each.stand_in().card for each in ports if isinstance(each, ModelSpec)]
    return property_entries(registry.declared(p) for card in cards for p in card.properties)


def shipped_choice(registry: Registry) -> Choice:
    best = "Best available", "Each property's default model, which no plugin changes."
    entries = {BEST: best, **estimator_entries(registry, shipping_estimators(registry))}
    return Choice("Estimator", "Whose shipped models to use.", BEST, choices=entries)


def chosen_shipped(call: Call, registry: Registry) -> str | None:
    """An estimator's id, checked so that it is never taken for the name of a file."""
    return None if call["estimator"] == BEST else registry.estimator(call["estimator"]).id


def property_choice(registry: Registry) -> Choice:
    """Among the known properties, and those of the models that are connected."""
    usual = "Automatic", "The refractive index, or else the only property on offer."
    entries = {AUTOMATIC: usual, **property_entries(registry.properties.values())}
    own = partial(connected_properties, registry)
    return Choice("Property", "What to predict.", AUTOMATIC, choices=entries, more=own)


def chosen_property(call: Call) -> str | None:
    return None if call["property"] == AUTOMATIC else call["property"]


def estimator_choice(registry: Registry) -> Choice:
    """Any estimator; at first the one behind the default models."""
    default = registry.default_estimator()
    return Choice("Estimator", "The method.", default, choices=estimator_entries(registry))
