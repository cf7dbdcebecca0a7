"""Arrow columns to and from Python. They are built from buffers: `pa.array` imports pandas."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from molgauge.errors import MolgaugeError

BATCH_ROWS = 2000


def strings_table(columns: Mapping[str, Sequence[str]]) -> pa.Table:
    """A table of text columns."""
    return pa.Table.from_arrays([strings(cells) for cells in columns.values()], list(columns))


def with_columns(table: pa.Table, columns: Mapping[str, NDArray[Any]]) -> pa.Table:
    """`table` with more columns, as float64, int64, bool or text. NaN, None and masks are nulls."""
    added = [_column(values) for values in columns.values()]
    fields = [pa.field(name, array.type) for name, array in zip(columns, added, strict=True)]
    return pa.Table.from_arrays(table.columns + added, schema=pa.schema([*table.schema, *fields]))


def in_batches(names: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[pa.Table]:
    """Rows of text as tables: at least one, even without rows."""
    rows = iter(rows)
    batch = list(islice(rows, BATCH_ROWS))
    if not batch:
        yield strings_table(dict.fromkeys(names, ()))
    while batch:
        yield strings_table(dict(zip(names, zip(*batch, strict=True), strict=True)))
        batch = list(islice(rows, BATCH_ROWS))


def strings(cells: Sequence[str], missing: NDArray[np.bool_] | None = None) -> pa.Array:

    text = "".join(cells)
    pieces = cells if text.isascii() else [cell.encode(errors="replace") for cell in cells]
    offsets = np.zeros(len(cells) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, pieces), np.int64, len(cells)), out=offsets[1:])
    if offsets[-1] >= 2**31:
        raise MolgaugeError(f"{len(cells):,} cells hold more than the limit of 2 GB of text")
    content = [pa.py_buffer(offsets.astype(np.int32)), pa.py_buffer(text.encode(errors="replace"))]
    present = None if missing is None else _bits(~missing)
    return pa.Array.from_buffers(pa.string(), len(cells), [present, *content])


def as_text(column: pa.ChunkedArray) -> pa.Array:
    """Any column as it is spelled in a text file, with nothing for a null."""
    try:
        text = column.cast(pa.string())
    except pa.ArrowNotImplementedError, pa.ArrowInvalid:  # lists, structs and raw bytes
        return strings(["" if cell is None else str(cell) for cell in column.to_pylist()])
    return pc.coalesce(text, strings([""])[0]).combine_chunks()


def _column(values: NDArray[Any]) -> pa.Array:

    missing, data = np.ma.getmaskarray(values), np.ma.getdata(values)
    if data.dtype.kind == "f":
        kind, content = pa.float64(), pa.py_buffer(np.array(data, np.float64))
        missing = missing | np.isnan(data)
    elif data.dtype.kind in "iu":
        kind, content = pa.int64(), pa.py_buffer(np.array(data, np.int64))
    elif data.dtype.kind == "b":
        kind, content = pa.bool_(), _bits(data)
    else:
        cells = data.tolist()
        missing = missing | np.array([cell is None for cell in cells], bool)
        return strings(["" if cell is None else str(cell) for cell in cells], missing)
    return pa.Array.from_buffers(kind, len(data), [_bits(~missing), content])


def _bits(flags: NDArray[np.bool_]) -> pa.Buffer:

    return pa.py_buffer(np.packbits(flags, bitorder="little"))
