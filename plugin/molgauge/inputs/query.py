"""Where a table holds its substances and their conditions, and the cells that are read from it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from molgauge.contract import BASES, CONDITIONS, Conditions, MolgaugeError, unknown
from molgauge.inputs.conditions import ConditionColumn, Stated, find_columns, settle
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
    notes: list[str]
    """Which columns were found to hold conditions, and which were passed over."""
    unused: Sequence[ConditionColumn]
    """Columns that are headed as a condition, but began without any value."""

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
        notes: list[str] = []
        unused = []
        for name, condition in CONDITIONS.items():
            if (given := stated.get(name)) is not None:
                conditions[name] = settle(condition, given, table)
            elif name in depends_on:
                headed, similar = find_columns(condition, table, {column, *ignored})
                used = [each for each in headed if _is_filled(each, table)]
                unused += [each for each in headed if each not in used]
                if len(used) > 1:
                    names = " or ".join(f"'{each.name}'" for each in used)
                    raise MolgaugeError(f"the {name} could be in {names}; name the column to use")
                conditions |= {name: used[0]} if used else {}
                passed_over = f"column '{{}}' was not taken for the {name}; name it if it is"
                notes += map(str, used) if used else map(passed_over.format, similar)
        if fractions and not _is_literal(fractions):
            fractions = table.name(fractions)
        return cls(column, conditions, fractions or None, basis or BASES[0], notes, unused)

    def rows(self, table: InputTable) -> Rows:
        for each in (each for each in self.unused if _is_filled(each, table)):
            problem = f"column '{each.name}' starts without values, and has some further down"
            raise MolgaugeError(
                f"{problem}; name it as the {each.condition.name}, or give a number"
            )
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


def _is_filled(column: ConditionColumn, table: InputTable) -> bool:
    """A template's column may be empty, and one headed `T` may hold anything."""
    if len(column.name) == 1:
        return bool(np.isfinite(column.values(table)).any())
    values, faults = table.numbers(column.name)
    return bool(np.isfinite(values).any()) or bool(set(faults.values()) - {"empty"})
