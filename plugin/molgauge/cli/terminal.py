"""Showing results: a readable table on a terminal, data anywhere else."""

import csv
import json
import math
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import click
lazy import pyarrow as pa
lazy from rich import box
lazy from rich.cells import cell_len
lazy from rich.console import Console
lazy from rich.table import Column, Table
lazy from rich.text import Text

from molgauge.tables import write_batches

MOST_ROWS_SHOWN = 200
_MOST_ROWS_TURNED = 3
_LONGEST_UNFOLDED = 18
_GAP = 2
_NUMBER = re.compile(r"-?[\d.]+(e[-+]?\d+)?( %)?")
_COLOURS = {"inside": "green", "borderline": "yellow", "outside": "red", "refused": "bold red"}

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
    """As a table. One that is too wide is turned on its side, or cut into several."""
    if title:
        heading(title)
    columns = {
        printable(name): [printable(_text(record.get(name), 5)) for record in records]
        for name in _names(records)
    }
    room = Console().width
    if len(_blocks(columns, room)) > 1 and len(records) <= _MOST_ROWS_TURNED:
        first, *others = columns
        turned = [[columns[name][row] for name in others] for row in range(len(records))]
        _print([(first, others), *zip(columns[first], turned, strict=True)])
    else:
        for names in _blocks(columns, room):
            _print([(name, columns[name]) for name in names])


def heading(text: str) -> None:
    Console().print(Text(printable(text), "bold"))


def paragraphs(texts: Mapping[str, Sequence[str]]) -> None:
    """Running text, each lot beside its label."""
    grid = Table.grid(Column(style="dim"), Column(), Column(overflow="fold"), padding=(0, 1))
    for label, lot in texts.items():
        for position, text in enumerate(lot):
            grid.add_row(Text("" if position else label), "-", Text(printable(text)))
    if grid.rows:
        Console().print(grid, "")


def printable(text: str) -> str:
    """A user's cell must not move the cursor or change the colours."""
    return "".join(each if each.isprintable() else " " for each in text)


def _blocks(columns: Mapping[str, Sequence[str]], room: int) -> list[list[str]]:
    """The columns in lots that fit. The first, which names the row, is in each."""
    widths = {name: _least_width(name, cells) + _GAP for name, cells in columns.items()}
    blocks = [list(columns)[:2]] if columns else []
    for name in list(columns)[2:]:
        if sum(widths[each] for each in (*blocks[-1], name)) - _GAP > room:
            blocks.append(blocks[0][:1])
        blocks[-1].append(name)
    return blocks


def _least_width(name: str, cells: Sequence[str]) -> int:
    """Long cells may be folded, and a heading between its words."""
    longest = max(map(len, cells), default=0)
    return max(min(longest, _LONGEST_UNFOLDED), *map(len, name.split()), 1)


def _print(columns: Sequence[tuple[str, Sequence[str]]]) -> None:
    console = Console()
    widths = [max(map(cell_len, [name, *cells])) for name, cells in columns]
    least = [_least_width(*each) for each in columns]
    spare, gaps = console.width - sum(widths), len(widths) - 1
    gap = 1 if gaps <= spare < _GAP * gaps else _GAP  # close up rather than fold
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, gap - 1, 0, 0))
    words = [max(map(len, " ".join(cells).split()), default=0) for _, cells in columns]
    unbroken = list(map(max, least, words, strict=True))
    for floors in (unbroken, least, [1] * len(least)):  # words break last
        while sum(widths) + gap * gaps > console.width:
            excess = [width - floor for width, floor in zip(widths, floors, strict=True)]
            if max(excess) <= 0:
                break
            widths[excess.index(max(excess))] -= 1
    for (name, cells), width in zip(columns, widths, strict=True):
        are_numbers = all(_NUMBER.fullmatch(cell) for cell in cells if cell)
        justify: Any = "right" if are_numbers else "left"
        table.add_column(Text(name), justify=justify, overflow="fold", width=width or 1)
    for row in zip(*(cells for _, cells in columns), strict=True):
        table.add_row(*(Text(cell, _COLOURS.get(cell, "")) for cell in row))
    console.print(table, "")


def say(message: object) -> None:
    click.echo(wrapped(str(message)), err=True)


def wrapped(message: str, indent: int = 0) -> str:
    """Broken between words if standard error is a terminal. `indent` columns are already taken."""
    if not sys.stderr.isatty():
        return message
    wrapper = textwrap.TextWrapper(
        shutil.get_terminal_size().columns - indent, break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(wrapper.fill(printable(line)) for line in message.split("\n"))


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
