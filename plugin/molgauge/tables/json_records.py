"""Reading and writing JSON: a list that holds an object for each row."""

import json
import math
from collections.abc import Iterable, Iterator
from typing import IO

import pyarrow as pa

from molgauge.errors import MolgaugeError
from molgauge.tables.arrays import python_cells, typed_batches
from molgauge.tables.column_search import distinct_names


def read_json(text: str) -> Iterator[pa.Table]:
    try:
        rows = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise MolgaugeError(f"it is not valid JSON: {error}") from error
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise MolgaugeError('it must be a list of rows, such as [{"smiles": "CCO"}]')
    names = list(dict.fromkeys(name for row in rows for name in row))
    if not names:
        raise MolgaugeError("it is empty")
    columns = [[row.get(name) for row in rows] for name in names]
    names = [name.encode(errors="replace").decode() for name in names]
    return typed_batches(distinct_names(names), columns, range(1, len(rows) + 1))


def write_json(batches: Iterable[pa.Table], stream: IO[bytes]) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, default=str).encode
    separator = "\n"
    stream.write(b"[")
    for batch in filter(len, batches):
        rows = zip(*map(_cells, batch.columns), strict=True)
        names = batch.column_names
        lines = (encode(dict(zip(names, row, strict=True))) for row in rows)
        stream.write((separator + ",\n".join(lines)).encode())
        separator = ",\n"
    stream.write(b"\n]\n")


def _cells(column: pa.ChunkedArray) -> list[object]:
    cells = python_cells(column)
    if pa.types.is_floating(column.type):  # JSON has no NaN and no infinity
        return [cell if cell is not None and math.isfinite(cell) else None for cell in cells]
    return cells
