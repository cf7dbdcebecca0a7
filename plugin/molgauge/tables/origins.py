"""Where a table's rows came from. It travels in the Arrow metadata, not in a column."""

import json
from collections.abc import Mapping, Sequence

import numpy as np
lazy import pyarrow as pa

_NAME, _LINES, _FAULTS = b"molgauge.source", b"molgauge.lines", b"molgauge.faults"


def row_faults(table: pa.Table) -> dict[int, str]:
    """The rows, counted from 0, that could not be read as they stand, each with the reason.

    Ask this of the table as it was read: a slice or a filter no longer matches its metadata.
    """
    faults = json.loads(_metadata(table).get(_FAULTS, "{}"))
    return {int(row): reason for row, reason in faults.items()}


def line_numbers(table: pa.Table) -> list[int]:
    """Each row's line, sheet row or record in its file. Rows from no file are counted from 1."""
    lines = np.frombuffer(_metadata(table).get(_LINES, b""), np.int64)
    return lines.tolist() if len(lines) == len(table) else list(range(1, len(table) + 1))


def source_name(table: pa.Table) -> str | None:
    """The name of the file that the table was read from, without its folder; else None."""
    name = _metadata(table).get(_NAME)
    return name.decode() if name else None


def with_lines(
    table: pa.Table, lines: Sequence[int], faults: Mapping[int, str] | None = None
) -> pa.Table:
    added = {_LINES: np.asarray(lines, np.int64).tobytes(), _FAULTS: json.dumps(faults or {})}
    return table.replace_schema_metadata(_metadata(table) | added)


def with_source(table: pa.Table, name: str) -> pa.Table:
    return table.replace_schema_metadata(_metadata(table) | {_NAME: name.encode(errors="replace")})


def without_origin(table: pa.Table) -> pa.Table:
    kept = {k: v for k, v in _metadata(table).items() if k not in (_NAME, _LINES, _FAULTS)}
    return table.replace_schema_metadata(kept or None)


def joined(batches: Sequence[pa.Table]) -> pa.Table:
    """One table, with the lines and faults of all the batches."""
    lines: list[int] = []
    faults: dict[int, str] = {}
    for batch in batches:
        faults |= {len(lines) + row: reason for row, reason in row_faults(batch).items()}
        lines += line_numbers(batch)
    return with_lines(pa.concat_tables(batches), lines, faults)


def _metadata(table: pa.Table) -> dict[bytes, bytes]:
    # Frames and dictionaries stand in for tables, and have no origin.
    return getattr(getattr(table, "schema", None), "metadata", None) or {}
