"""Measured values: for training, validation and audit, and to show beside predictions."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from molgauge.contract.conditions import Conditions
from molgauge.contract.prediction import Objects
from molgauge.contract.properties import Property
from molgauge.errors import account, counted
from molgauge_structures import Floats, Hashes, Ints, Molecules


@dataclass(frozen=True, eq=False)
class Measurements:
    """Pure substances with values measured at some conditions. See `read_measurements`."""

    molecules: Molecules
    values: Floats
    """Shape (molecules, properties), in the properties' units; NaN for a gap."""
    properties: tuple[Property, ...]
    conditions: Conditions
    rows: Ints
    """Where each entry stood in its table, counting from 0."""
    sources: Objects | None = None
    """A citation for each entry."""
    weights: Floats | None = None
    """Like `values`: how much each counts in training. By default each molecule counts once."""
    keys: Hashes | None = None
    """`molecules.graphs.key`, for a table that must be searched without reading its structures."""
    unused: Mapping[str, Mapping[int, str]] = field(default_factory=dict)
    """For each property, the table's rows that give no value of it, with the reason."""
    remarks: tuple[str, ...] = ()
    """How the table was understood."""

    def __len__(self) -> int:
        return len(self.values)

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.properties]

    @cached_property
    def molecule(self) -> Ints:
        """A number for each entry, shared by those of the same molecule."""
        return np.unique(self.molecules.graphs.key, return_inverse=True)[1]

    @cached_property
    def shares(self) -> Floats:
        """`weights`, or else each value's share among those of its molecule."""
        if self.weights is not None:
            return self.weights
        known = np.isfinite(self.values)
        counts = np.array([np.bincount(self.molecule, column) for column in known.T]).T
        return np.asarray(known / np.maximum(counts[self.molecule], 1))

    def take(self, positions: ArrayLike) -> Measurements:
        """Some of the entries, by position or under a mask, as a set of their own."""
        rows = np.arange(len(self))[np.asarray(positions)]
        arrays = {
            n: each[rows] for n, each in vars(self).items() if n in _ARRAYS and each is not None
        }
        molecules, conditions = self.molecules.take(rows), self.conditions.take(rows)
        return Measurements(molecules, properties=self.properties, conditions=conditions, **arrays)

    def of(self, name: str) -> Measurements:
        """The entries that have a value of one property, with that property alone."""
        column = self.names.index(name)
        known = self.take(np.isfinite(self.values[:, column]))
        return replace(
            known,
            values=known.values[:, [column]],
            weights=None if known.weights is None else known.weights[:, [column]],
            properties=(self.properties[column],),
            unused={name: self.unused.get(name, {})},
            remarks=self.remarks,
        )

    def without(self, reasons: Mapping[int, str]) -> Measurements:
        """The same, less the entries at some positions, which join `unused`."""
        dropped = {int(self.rows[position]): reason for position, reason in reasons.items()}
        unused = {name: {**dropped, **self.unused.get(name, {})} for name in self.names}
        kept = self.take(~np.isin(np.arange(len(self)), list(reasons)))
        return replace(kept, unused=unused, remarks=self.remarks)

    @property
    def repeats(self) -> Ints:
        """A number for each entry, shared by those of one molecule at the same conditions."""
        stated = [each.round(2) for each in self.conditions.stated.values()]
        table = np.column_stack([self.molecule, *stated])
        return np.asarray(np.unique(table, axis=0, return_inverse=True)[1])

    def notes(self) -> list[str]:
        """What a user should know of how their rows were used."""
        notes = list(self.remarks)
        for name, known in zip(self.names, np.isfinite(self.values).T, strict=True):
            if unused := self.unused.get(name):
                notes.append(f"{name}: left out {account(unused)}")
            if known.any() and (repeats := known.sum() - len(np.unique(self.repeats[known]))):
                notes.append(f"{name}: kept {counted(repeats)} repeating an earlier molecule")
        return notes


_ARRAYS = ("values", "rows", "sources", "weights", "keys")
