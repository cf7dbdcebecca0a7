"""Showing results: a readable table on a terminal, data anywhere else."""

import csv
import json
import math
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import click
lazy import pyarrow as pa
lazy from rich import box
lazy from rich.console import Console
lazy from rich.table import Table
lazy from rich.text import Text

from molgauge.tables import write_batches

MOST_ROWS_SHOWN = 200

type Records = Sequence[Mapping[str, Any]]


def is_shown(output: str | None) -> bool:
    return output is None and sys.stdout.isatty()


def emit(batches: Iterable[pa.Table], output: str | None, structures: str | None = None) -> None:
    """Write a table where the user asked, or show it."""
    if is_shown(output):
        show(first_records(batches))
    else:
        write_batches(batches, output, structures)


def first_records(batches: Iterable[pa.Table]) -> list[dict[str, Any]]:
    """As many rows as a person would read, with a word on the rest."""
    records: list[dict[str, Any]] = []
    total = 0
    for batch in batches:
        records += batch.slice(0, MOST_ROWS_SHOWN - len(records)).to_pylist()
        total += len(batch)
    say_if_cut(total)
    return records


def say_if_cut(total: int) -> None:
    if total > MOST_ROWS_SHOWN:
        say(f"The first {MOST_ROWS_SHOWN} of {total:,} rows are shown; -o FILE keeps them all.")


def report(records: Records, as_json: bool = False) -> None:
    """Print a few records: as JSON if asked, as a table on a terminal, and otherwise as CSV."""
    if as_json:
        print_json(records)
    elif is_shown(None):
        show(records)
    elif records:
        writer = csv.DictWriter(sys.stdout, _names(records), lineterminator="\n")
        writer.writeheader()
        writer.writerows({name: _text(cell, 7) for name, cell in row.items()} for row in records)


def print_json(value: Any) -> None:
    # JSON has no NaN, so the text is read back with null in its place.
    finite = json.loads(json.dumps(value), parse_constant=lambda _: None)
    click.echo(json.dumps(finite, indent=2, ensure_ascii=False))


def show(records: Records, title: str | None = None) -> None:

    table = Table(box=box.SIMPLE_HEAD, title=title and Text(title), title_justify="left")
    names = _names(records)
    for name in names:
        table.add_column(Text(name), overflow="fold")
    for record in records:
        table.add_row(*(Text(_text(record.get(name), 5)) for name in names))
    Console().print(table)


def say(message: object) -> None:
    click.echo(message, err=True)


def _names(records: Records) -> list[str]:
    return list(dict.fromkeys(name for record in records for name in record))


def _text(cell: Any, digits: int) -> str:
    if isinstance(cell, float):
        return "" if math.isnan(cell) else f"{cell:.{digits}g}"
    if isinstance(cell, list | tuple):
        return ", ".join(_text(item, digits) for item in cell)
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return "" if cell is None else str(cell)
