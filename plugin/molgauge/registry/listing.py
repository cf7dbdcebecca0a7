"""The registry's contents as plain records, for `molgauge list`."""

from collections.abc import Callable
from typing import Any

from molgauge.contract import Trainable, options_of
from molgauge.models import Card
from molgauge.registry.registry import Registry

type Records = list[dict[str, Any]]


def _models(registry: Registry) -> Records:
    records = []
    for name, card in ((shipped.name, shipped.card) for shipped in registry.shipped):
        for each in card.properties:
            records.append(
                {
                    "property": each.name,
                    "estimator": card.estimator,
                    "model": name,
                    "for": " and ".join(f"{kind.name.lower()}s" for kind in card.kinds),
                    "default": registry.declared(each).default_estimator == card.estimator,
                    "unit": each.unit,
                    **card.scores.get(each.name, {}),
                    "scored_on": _scored_on(card, each.name),
                    "conditions": each.conditions,
                    "options": dict(card.options),
                    "sources": card.sources,
                }
            )
    return sorted(records, key=lambda record: (record["property"], not record["default"]))


def _scored_on(card: Card, name: str) -> str:
    """Which rows the errors are for."""
    if name not in card.scores:
        return ""
    if card.trained:
        return "its own training rows, each predicted with that molecule held out"
    return "the rows that calibrated it; the published method may have been fitted to some"


def _estimators(registry: Registry) -> Records:
    return [
        {
            "id": estimator.id,
            "plugin": registry.origin("estimator", estimator.id),
            "trainable": issubclass(estimator, Trainable),
            "polymers": estimator.polymers,
            "summary": estimator.description().partition("\n")[0],
            "options": [
                {"name": each.name, "default": each.default, "help": each.help}
                for each in options_of(estimator.Options).values()
            ],
        }
        for estimator in registry.estimators.values()
    ]


def _descriptors(registry: Registry) -> Records:
    return [
        {"name": each.name, "groups": list(each.groups), "description": each.description}
        for each in registry.descriptors.values()
    ]


def _properties(registry: Registry) -> Records:
    return [
        {
            "name": each.name,
            "aliases": list(each.aliases),
            "stem": each.stem,
            "unit": each.unit,
            "other_units": list(each.other_units),
            "conditions": each.conditions,
            "default": each.default_estimator,
        }
        for each in registry.properties.values()
    ]


def _plugins(registry: Registry) -> Records:
    errors = registry.errors(descriptors=True)
    return [
        {"name": name, "version": version, "errors": errors.get(name, [])}
        for name, version in registry.versions.items()
    ]


LISTINGS: dict[str, Callable[[Registry], Records]] = {
    "models": _models,
    "estimators": _estimators,
    "descriptors": _descriptors,
    "properties": _properties,
    "plugins": _plugins,
}
