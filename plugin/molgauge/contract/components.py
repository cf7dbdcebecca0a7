"""What a relation, a check or a mixing rule is given to work with."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, Self

import numpy as np

from molgauge.contract.conditions import Conditions
from molgauge.contract.estimates import Flag
from molgauge.contract.prediction import Objects, Prediction
from molgauge_structures import Bools, Floats, Ints, Molecules


class Components(Protocol):
    """Pure substances, each at its conditions. Their other properties are there for the asking."""

    molecules: Molecules
    conditions: Conditions

    @property
    def molar_mass(self) -> Floats:
        """In g/mol, with any deuterium."""

    @property
    def names(self) -> Objects:
        """What a note calls each: its usual name, or else its SMILES."""

    def predicted(self, name: str) -> Prediction:
        """What the default model says of a property, before the property's own check."""

    def best_known(self, name: str) -> Prediction:
        """The same, with a measured value in place of the model's wherever there is one.

        One measured at a nearby temperature, or at the reference of another condition, is moved
        to the row's conditions. Its interval is the error of that move alone.
        """

    def at(self, **conditions: Floats | float | None) -> Self:
        """The same substances at other conditions. None is the reference."""

    def take(self, rows: Ints) -> Self: ...


@dataclass(frozen=True)
class Blends:
    """Blends or copolymers. Arrays have an entry for each component, blend after blend."""

    components: Components
    pure: Prediction
    """The best known value of the property for each component."""
    blend: Ints
    """The blend that each component belongs to, counted from 0."""
    fractions: Floats
    basis: str
    """What `fractions` are shares of: `mass`, `mole` or `volume`."""

    def __len__(self) -> int:
        return int(self.blend[-1]) + 1

    def total(self, values: Floats | Bools) -> Floats:
        """For each blend, the sum of a number over its components."""
        return np.bincount(self.blend, values, len(self)).astype(float)

    @cached_property
    def pairs(self) -> tuple[Ints, Ints]:
        """The positions of the first and the second of every two components of one blend."""
        positions = np.arange(len(self.blend))
        later = np.searchsorted(self.blend, self.blend, "right") - positions - 1
        first = np.repeat(positions, later)
        return first, first + 1 + np.arange(len(first)) - np.searchsorted(first, first)

    @cached_property
    def mass_fractions(self) -> Floats:
        return self._shares(self.fractions * self._mass_of_one(self.basis))

    @cached_property
    def mole_fractions(self) -> Floats:
        return self._shares(self.mass_fractions / self._mass_of_one("mole"))

    @cached_property
    def volume_fractions(self) -> Floats:
        """Of the volumes before mixing."""
        return self._shares(self.mass_fractions / self._mass_of_one("volume"))

    def _mass_of_one(self, basis: str) -> Floats | float:
        if basis == "volume":
            return self.components.best_known("density").values
        return self.components.molar_mass if basis == "mole" else 1.0

    def _shares(self, amounts: Floats) -> Floats:
        return np.asarray(amounts / self.total(amounts)[self.blend])


BASES = ("mass", "mole", "volume")

type Relation = Callable[[Prediction, Components], Prediction]
"""Physics that turns one prediction for some components into another."""

type Check = Callable[[Prediction, Components], Iterable[Flag]]
"""Doubts about a property that hold whatever the estimator, such as not being a liquid."""

type MixingRule = Callable[[Blends], Prediction | Floats]
"""A value for each blend. Bare numbers have no interval, and are at best `borderline`."""
