"""Arrow columns to and from Python. They are built from buffers: `pa.array` imports pandas."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import pyarrow as pa
lazy from pyarrow._compute import CastOptions, call_function

from molgauge.errors import MolgaugeError
from molgauge.tables.origins import SEMICOLONS, SPELLED, runs, with_origin

BATCH_ROWS = 2000


def strings_table(columns: Mapping[str, Sequence[str]]) -> pa.Table:
    """A table of text columns."""
    return pa.Table.from_arrays([strings(cells) for cells in columns.values()], list(columns))


def with_columns(table: pa.Table, columns: Mapping[str, NDArray[Any]]) -> pa.Table:
    """`table` with more columns, as float64, int64, bool or text. NaN, None and masks are nulls."""
    added = [_column(values) for values in columns.values()]
    fields = [pa.field(name, array.type) for name, array in zip(columns, added, strict=True)]
    return pa.Table.from_arrays(table.columns + added, schema=pa.schema([*table.schema, *fields]))


def spelled_schema(names: Sequence[str], semicolons: bool = False) -> pa.Schema:
    """The columns of a file that holds nothing but text."""
    metadata = {SPELLED: SEMICOLONS if semicolons else b"text"}
    return pa.schema([pa.field(name, pa.string(), metadata=metadata) for name in names])


def spelled_table(schema: pa.Schema, rows: Sequence[Sequence[str]]) -> pa.Table:
    columns = zip(*rows, strict=True) if rows else [()] * len(schema)
    return pa.Table.from_arrays(list(map(strings, columns)), schema=schema)


def typed_batches(
    names: Sequence[str], columns: Iterable[list[Any]], lines: Sequence[int]
) -> Iterator[pa.Table]:
    """At least one table. A column of one type keeps it, and a mixed one becomes text."""
    fields, arrays = zip(*map(_typed, names, columns, strict=True), strict=True)
    table = pa.Table.from_arrays(list(arrays), schema=pa.schema(fields))
    for start in range(0, max(len(table), 1), BATCH_ROWS):
        rows = slice(start, start + BATCH_ROWS)
        yield with_origin(table[rows], lines=runs(lines[rows]))


def _typed(name: str, cells: list[Any]) -> tuple[pa.Field, pa.Array]:
    kinds = set(map(type, cells)) - {type(None)}
    missing = np.array([cell is None for cell in cells], bool)
    if kinds == {date, datetime}:  # a workbook gives midnight as a date
        cells = [datetime.combine(c, time()) if type(c) is date else c for c in cells]
    is_exact = int not in kinds or all(abs(c) <= 2**53 for c in cells if type(c) is int)
    if is_exact and kinds in ({bool}, {int}, {float}, {int, float}):
        values: NDArray[Any] = np.array(
            [0 if c is None else c for c in cells], float if float in kinds else kinds.pop()
        )
        array = _column(np.ma.MaskedArray(values, missing))
    elif kinds in ({date}, {datetime}, {date, datetime}, {time}, {timedelta}):
        array = pa.array(cells)
    else:
        array = strings(list(map(cell_text, cells)), missing)
        if kinds & {int, float}:
            return pa.field(name, array.type, metadata={SPELLED: "cells"}), array
    return pa.field(name, array.type), array


def cell_text(cell: object) -> str:
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    return "" if cell is None else str(cell)


def python_cells(column: pa.ChunkedArray) -> list[Any]:
    if pa.types.is_float32(column.type):  # 1.36, not 1.3600000143
        return [float(cell) if cell else None for cell in as_text(column).to_pylist()]
    return list(column.to_pylist())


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
        text = compute("cast", column, options=CastOptions.safe(pa.string()))
    except pa.ArrowNotImplementedError, pa.ArrowInvalid:  # lists, structs and raw bytes
        return strings(list(map(cell_text, column.to_pylist())))
    text = compute("coalesce", text, strings([""])[0]) if text.null_count else text
    return text.combine_chunks()


def compute(function: str, *arguments: object, options: object = None) -> Any:
    """Call one of Arrow's functions. Importing `pyarrow.compute` would add 40 ms to each start."""
    return call_function(function, arguments, options)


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
