"""Tables as nodes see them: Arrow batches, of which only the columns in use become Python."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, Any

import numpy as np

from molgauge.inputs import Sheet
from molgauge.prediction.columns import Columns
from molgauge.tables import with_columns

if TYPE_CHECKING:
    import pyarrow as pa

__all__ = ["Appended", "Columns", "Kind", "Table", "typed_columns"]


class Kind(Enum):
    """What a column's type says of its cells."""

    STRUCTURE = "structures"
    TEXT = "text"
    NUMBER = "numbers"
    OTHER = "other values"


@dataclass(frozen=True, eq=False)
class Table:
    """An input table. Until a node executes, only its columns are known."""

    kinds: Mapping[str, Kind]
    rows: int = 0
    batches: Callable[[], Iterable["pa.Table"]] = tuple
    """At least one batch, even of no rows, on every call. Row ids travel in a column of theirs."""

    def names(self, *kinds: Kind) -> list[str]:
        return [name for name, kind in self.kinds.items() if kind in kinds]

    def sheets(self, *names: str | None) -> Iterator[Sheet]:
        """Some columns of each batch."""
        for batch in self.batches():
            yield Sheet.of({name: _cells(batch[name]) for name in names if name})

    def sheet(self, *names: str | None) -> Sheet:
        """Some columns of the whole table."""
        sheets = list(self.sheets(*names))
        return Sheet.of({n: [c for each in sheets for c in each.table[n]] for n in sheets[0].names})


@dataclass(frozen=True)
class Appended:
    """An output table: an input table, untouched, with further columns for each of its batches."""

    table: Table
    pieces: Iterable[Columns]

    @classmethod
    def whole(cls, table: Table, columns: Columns) -> "Appended":
        """From columns as long as the table."""
        ends = np.cumsum([len(batch) for batch in table.batches()]).tolist()
        spans = map(slice, [0, *ends], ends)
        return cls(table, ({name: each[span] for name, each in columns.items()} for span in spans))

    def batches(self) -> Iterator["pa.Table"]:
        for batch, columns in zip(self.table.batches(), self.pieces, strict=True):
            yield with_columns(batch, columns)


def typed_columns(types: Mapping[str, type], records: Sequence[Mapping[str, Any]] = ()) -> Columns:
    """A new table of `str`, `float`, `int` and `bool` columns, whatever the records hold."""
    columns: Columns = {}
    for name, kind in types.items():
        cells = [record.get(name) for record in records]
        if kind is str:
            columns[name] = np.array([None if c is None else str(c) for c in cells], object)
        else:
            missing = [cell is None for cell in cells]
            values = np.array([0 if cell is None else cell for cell in cells], kind)
            columns[name] = np.ma.MaskedArray(values, missing)
    return columns


def _cells(column: "pa.ChunkedArray") -> list[Any]:
    """A chemistry cell as it is stored: text, or RDKit's bytes.

    KNIME's own decoding takes time quadratic in the rows, and one bad cell would end it.
    """
    cells = []
    for chunk in column.chunks:
        if getattr(chunk.type, "extension_name", None) == "knime.logical_type":
            chunk = chunk.storage
            if chunk.type.num_fields:  # an adapter cell: the structure, then its conversions
                chunk = chunk.flatten()[0]
        cells += chunk.to_pylist()
    return cells
