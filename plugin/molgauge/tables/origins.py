"""Where a table's rows came from. It travels in the Arrow metadata, not in a column."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

lazy import pyarrow as pa

SPELLED, SEMICOLONS = b"molgauge.spelled", b"semicolons"
"""Marks a text column that may hold numbers, with `text` or `semicolons` if it is from a text file,
and `cells` if it had mixed types. The mark stays with the column wherever that goes."""


def row_faults(table: pa.Table) -> dict[int, str]:
    """The rows, counted from 0, that could not be read as they stand, each with the reason.

    In a table that was sliced, filtered or sorted since, such a row is known by its cells.
    """
    rows, faults = origin(table, "faults", (0, []))
    if not faults:
        return {}
    as_read = {field.name for field in table.schema if SPELLED in (field.metadata or ())}
    table = table.select([name for name in faults[0][2] if name in as_read])
    found = [(row, why, tuple(map(cells.get, table.column_names))) for row, why, cells in faults]
    if len(table) == rows and all(_cells(table, row) == cells for row, _, cells in found):
        return {row: reason for row, reason, _ in found}
    reasons = {cells: reason for _, reason, cells in found}
    every = zip(*table.to_pydict().values(), strict=True)
    return {row: reasons[cells] for row, cells in enumerate(every) if cells in reasons}


def with_faults(table: pa.Table, reasons: dict[int, str]) -> pa.Table:
    names = table.column_names
    faults = [
        (row, reason, dict(zip(names, _cells(table, row), strict=True)))
        for row, reason in reasons.items()
    ]
    return with_origin(table, faults=(len(table), faults))


def _cells(table: pa.Table, row: int) -> tuple[str, ...]:
    return tuple(column[row].as_py() for column in table.columns)


def line_numbers(table: pa.Table) -> list[int]:
    """Each row's line, sheet row or record in its file. Rows from no file are counted from 1."""
    lines = [line for run in origin(table, "lines", []) for line in range(*run)]
    return lines if len(lines) == len(table) else list(range(1, len(table) + 1))


def source_name(table: pa.Table) -> str | None:
    """The name of the file that the table was read from, without its folder; else None."""
    return origin(table, "source", "") or None


def has_decimal_commas(table: pa.Table) -> bool:
    """Whether the table's file has semicolons between its cells, so that `1,361` is a decimal."""
    fields = table.schema if hasattr(table, "column_names") else ()  # a frame has no marks
    return any((field.metadata or {}).get(SPELLED) == SEMICOLONS for field in fields)


def origin(table: pa.Table, fact: str, default: Any) -> Any:
    metadata = getattr(getattr(table, "schema", None), "metadata", None) or {}  # a frame has none
    return json.loads(metadata.get(f"molgauge.{fact}".encode(), "null")) or default


def with_origin(table: pa.Table, **facts: object) -> pa.Table:
    """`lines` holds ranges, and `skipped` the first title or comment that was left out."""
    added = {f"molgauge.{fact}".encode(): json.dumps(value) for fact, value in facts.items()}
    return table.replace_schema_metadata((table.schema.metadata or {}) | added)


def runs(lines: Iterable[int]) -> list[tuple[int, int]]:
    return [(line, line + 1) for line in lines]


def without_origin(schema: pa.Schema) -> pa.Schema:
    kept = {k: v for k, v in (schema.metadata or {}).items() if not k.startswith(b"molgauge.")}
    fields = [
        each.remove_metadata() if SPELLED in (each.metadata or ()) else each for each in schema
    ]
    return pa.schema(fields, kept or None)


def joined(batches: Sequence[pa.Table]) -> pa.Table:
    """One table, with the lines and faults of all the batches."""
    faults: dict[int, str] = {}
    start = 0
    for batch in batches:
        faults |= {start + row: reason for row, reason in row_faults(batch).items()}
        start += len(batch)
    lines = [run for batch in batches for run in origin(batch, "lines", [])]
    return with_faults(with_origin(pa.concat_tables(batches), lines=lines), faults)
