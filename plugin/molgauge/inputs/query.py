"""Where a table holds its substances and their conditions, and the cells that are read from it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from molgauge.contract import BASES, CONDITIONS, Conditions, unknown
from molgauge.inputs.conditions import ConditionColumn, Stated, find_column, settle
from molgauge.inputs.substances import Substances, fractions_in
from molgauge.inputs.table import InputTable
from molgauge.registry import Registry
from molgauge.tables import row_faults


@dataclass(frozen=True)
class Rows:
    """The cells of some rows, as they travel to a worker."""

    cells: Sequence[object] = ()
    conditions: Conditions = field(default_factory=lambda: Conditions(0))
    fractions: Sequence[object] | str | None = None
    """A cell for each row, or one text for every blend."""
    basis: str = BASES[0]
    faults: Mapping[int, str] = field(default_factory=dict)
    """Rows that could not be read from their file."""

    def __len__(self) -> int:
        return len(self.cells)

    def span(self, start: int, end: int) -> Rows:
        is_column = not isinstance(self.fractions, str | None)
        return Rows(
            self.cells[start:end],
            self.conditions.take(np.arange(start, min(end, len(self)))),
            self.fractions[start:end] if self.fractions and is_column else self.fractions,
            self.basis,
            {row - start: why for row, why in self.faults.items() if start <= row < end},
        )

    def substances(self, registry: Registry) -> Substances:
        resolvers = registry.resolvers
        return Substances.read(self.cells, resolvers, self.fractions, self.basis, self.faults)


@dataclass(frozen=True)
class Query:
    """It is settled on the first batch, so that later ones cannot choose other columns."""

    column: str
    """The structure column."""
    conditions: Mapping[str, float | ConditionColumn]
    fractions: str | None
    basis: str
    found: Sequence[str]
    """The conditions that the user did not state, but the table does."""

    @classmethod
    def of(
        cls,
        table: InputTable,
        registry: Registry,
        depends_on: Collection[str] = (),
        ignored: Collection[str] = (),
        /,
        *,
        column: str | None = None,
        fractions: str | None = None,
        basis: str | None = None,
        **stated: Stated,
    ) -> Query:
        """A condition that matters and is not stated is sought among the columns not `ignored`."""
        for name in stated.keys() - CONDITIONS.keys():
            raise unknown("argument or condition", name, CONDITIONS)
        if basis not in (None, *BASES):
            raise unknown("basis", str(basis), BASES)
        column = table.structure_column(column, registry)
        conditions: dict[str, float | ConditionColumn] = {}
        for name, condition in CONDITIONS.items():
            if (given := stated.get(name)) is not None:
                conditions[name] = settle(condition, given, table)
            elif name in depends_on and (
                found := find_column(condition, table, {column, *ignored})
            ):
                conditions[name] = found
        if fractions and not _is_literal(fractions):
            fractions = table.name(fractions)
        return cls(
            column,
            conditions,
            fractions or None,
            basis or BASES[0],
            [name for name in conditions if stated.get(name) is None],
        )

    @property
    def notes(self) -> list[str]:
        """Which columns were found to hold conditions."""
        return [str(self.conditions[name]) for name in self.found]

    def rows(self, table: InputTable) -> Rows:
        cells = table.cells(self.column)
        stated = {
            name: each.values(table)
            if isinstance(each, ConditionColumn)
            else np.full(len(cells), each)
            for name, each in self.conditions.items()
        }
        is_column = self.fractions and not _is_literal(self.fractions)
        fractions = table.cells(str(self.fractions)) if is_column else self.fractions
        faults = row_faults(table.table)
        return Rows(cells, Conditions(len(cells), stated), fractions, self.basis, faults)


def _is_literal(fractions: str) -> bool:
    return ";" in fractions and fractions_in(fractions) is not None
