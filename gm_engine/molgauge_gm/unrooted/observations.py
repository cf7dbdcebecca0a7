"""Measured values as the trainer takes them: any number for each molecule."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol

import numpy as np

from molgauge_structures import Bools, Floats, Ints


class Observations(NamedTuple):
    """Arrays with an entry for each value."""

    molecule: Ints
    target: Ints
    kelvin: Floats
    value: Floats
    """On the scale of the loss, on which 1 is a small error."""
    weight: Floats

    def take(self, rows: Ints | Bools) -> Observations:
        columns: list[Any] = [column[rows] for column in self]
        return Observations(*columns)

    @classmethod
    def joined(cls, parts: Iterable[Observations]) -> Observations:
        none = cls(np.arange(0), np.arange(0), np.zeros(0), np.zeros(0), np.zeros(0))
        return cls(*map(np.concatenate, zip(none, *parts, strict=True)))


class Readout(Protocol):
    """How values follow from a network's outputs."""

    def linearised(
        self, outputs: Floats, molecules: Ints, wanted: Observations
    ) -> tuple[Floats, Floats]:
        """The values that are `wanted`, and their derivatives, of shape (values, outputs).

        `outputs` has a row for each of `molecules`, and `wanted.molecule` counts these rows.
        """
