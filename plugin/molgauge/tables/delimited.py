"""Reading CSV, TSV and SMILES files."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

import pyarrow as pa

from molgauge.errors import MolgaugeError
from molgauge.tables.arrays import in_batches
from molgauge.tables.cells import resembles_structure
from molgauge.tables.columns import names_structures
from molgauge.tables.decimal_commas import with_decimal_points
from molgauge.tables.headers import HEAD_ROWS, find_header, is_blank

type NumberedRows = Iterator[tuple[int, list[str]]]

_DELIMITERS = "\t;,|"
_ONE_COLUMN = "\x1f"
_SPACES = " "
_HEAD_LINES = 500
_LONGEST_CELL = 2**24
_STRUCTURE_AND_REST = re.compile(r"(\S*(?: +\|[^|]*\|(?!\S))?)\s*(.*)", re.DOTALL)
# Where a comma is part of an InChI without quotes, or a bar part of CXSMILES.
_INSIDE_STRUCTURE = {
    ",": re.compile(r'(?<!")InChI=[^",\s]*,\d+[-H,)]'),
    "|": re.compile(r"\S \|[^|\s]+\|(?:$|[\s,;])"),
}


def read_delimited(lines: Iterator[str], suffix: str, column: str | None) -> Iterator[pa.Table]:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    head = list(islice(lines, _HEAD_LINES))
    delimiter = _delimiter(head, suffix, column)
    lines = chain(head, lines)
    rows = _spaced_rows(lines, column) if delimiter == _SPACES else _rows(lines, head, delimiter)
    top = list(islice(rows, HEAD_ROWS))
    if all(is_blank(row) for _, row in top):
        raise MolgaugeError("it is empty" if len(top) < HEAD_ROWS else "it starts with no text")
    names, start = find_header([row for _, row in top], column, suffix == ".smi")
    if delimiter == _SPACES and names == ["smiles", "column_2"]:
        names[1] = "name"
    data = [row for _, row in top[start:] if not is_blank(row)]
    while data and names[-1] == f"column_{len(names)}" and max(map(len, data)) < len(names):
        names.pop()  # only the header ends in a delimiter
    body: NumberedRows = chain(top[start:], rows)
    if data and all(len(row) == len(names) + 1 and not row[-1] for row in data):
        body = ((line, row[:-1] if row[len(names) :] == [""] else row) for line, row in body)
    batches = in_batches(names, _checked(body, len(names)))
    return with_decimal_points(batches) if delimiter == ";" else batches


def _delimiter(head: list[str], suffix: str, column: str | None) -> str:
    """The delimiter that leaves the structures whole, and then the rows most alike.

    Counting characters, as `csv.Sniffer` does, would cut InChIs and decimal commas in two.
    """
    lines = [line.strip() for line in head if line.strip()] or [""]
    if _is_one_column(lines, column):
        return _ONE_COLUMN
    cutting = [mark for mark, inside in _INSIDE_STRUCTURE.items() if any(map(inside.search, lines))]
    scores = {mark: _score(head, mark) for mark in _DELIMITERS if mark not in cutting}
    best = max(scores, key=scores.__getitem__)
    spaced = [_split_structure(line) for line in lines[:HEAD_ROWS]]
    names = [name for structure, name in spaced if resembles_structure(structure)]
    if suffix not in (".csv", ".tsv") and any(names):
        whole, alike = scores[best]
        lacks_some_names = suffix == ".smi" and alike < 1 and lines[0].count("\t") < 2
        if len(names) / len(spaced) > 2 * whole or lacks_some_names:
            return _SPACES
    if scores[best] > (0, 0):
        return best
    first = next((mark for mark in _DELIMITERS if mark in lines[0]), _ONE_COLUMN)
    if resembles_structure(lines[0]):
        return _ONE_COLUMN
    is_heading = any(names_structures(cell, column) for cell in lines[0].split(first))
    return first if is_heading or first in cutting else _ONE_COLUMN


def _is_one_column(lines: list[str], column: str | None) -> bool:
    if not re.fullmatch(r"[\w-]+", lines[0]):
        # A semicolon and a number could pass for the end of an InChI.
        return all(resembles_structure(x) and not re.search(r";[\d.,]+$", x) for x in lines)
    return names_structures(lines[0], column) or all(map(resembles_structure, lines[1:]))


def _score(head: list[str], delimiter: str) -> tuple[float, float]:
    """The shares of the rows that have a structure in a cell, and that have the usual width."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        reader = csv.reader(head, delimiter=delimiter, skipinitialspace=True)
        rows.extend(islice((row for row in reader if not is_blank(row)), HEAD_ROWS))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths or (2 * widths.total() < len(rows) and len(rows[-1]) == 1):
        return 0, 0
    whole = sum(any(map(resembles_structure, row)) for row in rows)
    return whole / len(rows), max(widths.values()) / len(rows)


def _rows(lines: Iterable[str], head: list[str], delimiter: str) -> NumberedRows:
    split = [line for line in head if delimiter in line]
    is_padded = bool(split) and all(f"{delimiter} " in line for line in split)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=is_padded, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, [cell.strip() for cell in row] if is_padded else row
            line = reader.line_num + 1
    except csv.Error as error:
        raise MolgaugeError(
            f"line {line} has a quotation mark that is misplaced or never closed ({error})"
        ) from error


def _spaced_rows(lines: Iterable[str], column: str | None) -> NumberedRows:
    """A structure and then its name, spaces and all, unless a header names more columns."""
    is_wide = None
    for number, line in enumerate(lines, 1):
        structure, rest = _split_structure(line)
        if not structure or structure.startswith("#"):
            continue
        if is_wide is None:
            is_wide = names_structures(structure, column) and len(rest.split()) > 1
        yield number, [structure, *rest.split()] if is_wide else [structure, rest]


def _split_structure(line: str) -> tuple[str, str]:
    match = _STRUCTURE_AND_REST.fullmatch(line.strip())
    assert match
    return match[1], match[2]


def _checked(rows: Iterable[tuple[int, list[str]]], width: int) -> Iterator[list[str]]:
    """Rows of the right width. In a single column, an empty line between two rows is a gap."""
    gaps = 0
    for line, row in rows:
        if width == 1 and not row:
            gaps += 1
        elif width == 1 or not is_blank(row):
            if len(row) != width:
                raise _ragged(line, row, width)
            if gaps:
                yield from [[""]] * gaps
                gaps = 0
            yield row


def _ragged(line: int, row: list[str], width: int) -> MolgaugeError:
    cells = f"1 cell ('{row[0][:30]}')" if len(row) == 1 else f"{len(row)} cells"
    hint = "is it a note, or cut short?" if len(row) < width else "does a cell need quotes?"
    return MolgaugeError(f"line {line} has {cells}, not {width}; {hint}")
