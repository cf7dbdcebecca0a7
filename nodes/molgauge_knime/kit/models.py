"""What is known of a model before it arrives, so that later nodes can be set up."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

import numpy as np

from molgauge import Card, Model, Property

TYPES = {kind.__name__: kind for kind in (bool, int, float, str)}

type Layout = dict[str, str]
"""A table's columns, each with the name of one of `TYPES`."""


@dataclass(frozen=True)
class ModelSpec:
    """Holds only what JSON can."""

    estimator: str
    properties: list[dict[str, str]]
    tables: dict[str, Layout] | None = field(default=None, compare=False)
    """The estimator's diagnostics, which are not known before training."""
    diagnostics: list[str] | None = field(default=None, compare=False)
    """The names of those that have a number for each training row."""

    @classmethod
    def planned(cls, estimator: str, properties: Sequence[Property]) -> ModelSpec:
        return cls(estimator, _described(properties))

    @classmethod
    def of(cls, model: Model) -> ModelSpec:
        tables = {
            name: {heading: _type_name(cells) for heading, cells in table.items()}
            for name, table in model.tables.items()
        }
        names = [name for each in model.evidence.values() for name in each.examples.diagnostics]
        properties = _described(model.card.properties)
        return cls(model.card.estimator, properties, tables, list(dict.fromkeys(names)))

    @property
    def names(self) -> list[str]:
        return [each["name"] for each in self.properties]

    def stand_in(self) -> Model:
        """A model without weights, from which the host can work out the columns."""
        properties = (Property(p["name"], p["unit"], p["stem"]) for p in self.properties)
        return Model(Card(self.estimator, tuple(properties)), ())


def _described(properties: Iterable[Property]) -> list[dict[str, str]]:
    return [{"name": each.name, "unit": each.unit, "stem": each.stem} for each in properties]


def _type_name(cells: Sequence[Any]) -> str:
    present = [cell for cell in cells if cell is not None]
    for name, kind in (("bool", bool | np.bool_), ("int", Integral), ("float", Real)):
        if present and all(isinstance(cell, kind) for cell in present):
            return name
    return "str"
