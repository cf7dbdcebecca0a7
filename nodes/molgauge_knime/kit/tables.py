"""Tables as nodes see them: Arrow batches, of which only the columns in use become Python."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np
lazy import pyarrow as pa

from molgauge import Columns, InputTable
from molgauge.tables import with_columns

__all__ = ["Appended", "Columns", "Kind", "Table"]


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
    batches: Callable[[], Iterable[pa.Table]] = tuple
    """At least one batch, even of no rows, on every call. Its first column holds the row ids."""

    def names(self, *kinds: Kind) -> list[str]:
        return [name for name, kind in self.kinds.items() if kind in kinds]

    def only(self, kind: Kind) -> Table:
        return replace(self, kinds=dict.fromkeys(self.names(kind), kind))

    def with_row_ids(self, columns: Columns) -> Columns:
        """New columns, whose `row` counts this table's rows from 1, with the id of each."""
        ids = [each for batch in self.batches() for each in batch.column(0).to_pylist()]
        return {"row_id": np.array(ids, object)[columns["row"] - 1], **columns}

    def whole(self, names: Iterable[str] | None = None) -> InputTable:
        """The table, or some of its columns, as the host reads it."""
        return InputTable(range(self.rows), list(names or self.kinds), self._cells)

    def in_batches(self) -> Iterator[InputTable]:
        """Without the columns of other types, which Python may be unable to read."""
        names = self.names(Kind.STRUCTURE, Kind.TEXT, Kind.NUMBER)
        for batch in self.batches():
            yield Table(self.kinds, len(batch), partial(list, [batch])).whole(names)

    def _cells(self, name: str, most: int | None) -> list[Any]:
        chunks = (chunk for batch in self.batches() for chunk in batch[name].chunks)
        return list(islice(chain.from_iterable(map(_stored, chunks)), most))


@dataclass(frozen=True)
class Appended:
    """An output table: an input table, untouched, with further columns for each of its batches."""

    table: Table
    pieces: Iterable[Columns]

    @classmethod
    def whole(cls, table: Table, columns: Columns) -> Appended:
        """From columns as long as the table."""
        ends = np.cumsum([len(batch) for batch in table.batches()]).tolist()
        spans = map(slice, [0, *ends], ends, strict=False)
        return cls(table, ({name: each[span] for name, each in columns.items()} for span in spans))

    def batches(self) -> Iterator[pa.Table]:
        for batch, columns in zip(self.table.batches(), self.pieces, strict=True):
            yield with_columns(batch, columns)


def _stored(chunk: pa.Array) -> Any:
    """A chemistry cell as it is stored: text, or RDKit's bytes.

    KNIME's own decoding takes time quadratic in the rows, and one bad cell would end it.
    """
    if getattr(chunk.type, "extension_name", None) == "knime.logical_type":
        chunk = chunk.storage
        if chunk.type.num_fields:  # an adapter cell: the structure, then its conversions
            chunk = chunk.flatten()[0]
    return chunk.to_pylist()
