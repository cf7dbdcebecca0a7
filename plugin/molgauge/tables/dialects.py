"""How the lines of a text file divide into cells."""

import csv
import re
from collections import Counter
from collections.abc import Sequence

from molgauge.tables.cells import is_structure, resembles_structure
from molgauge.tables.column_search import names_structures
from molgauge.tables.headers import COMMENT, Hints, find_header, is_blank

SPACES = " "
ONE_COLUMN = "\x1f"

_DELIMITERS = "\t;,|"  # in order of preference: a comma may be a decimal mark
_MARKS = re.compile(f"[{_DELIMITERS}]")
# Chemical text is full of commas, semicolons and bars, and is often saved without quotes.
_ONE_CELL = re.compile(
    r'"[^"]*"'
    r'|InChI=[^\s"]*?(?=[,;](?:[A-Za-z]{2}|\d+\.\d)|;[\d,]+\s*$|[\s"]|$)'
    r"|(?<=\S) \|[^|\s]+\|"  # CXSMILES
    r"|(?<![\w.])(?:(?:\d\d?[RSEZ]?|[NO])'*,){1,20}(?:\d\d?[RSEZ]?|[NO])'*\)?-(?=[A-Za-z(])"
)
_FIRST_CELL = re.compile(r"(\S*(?: \+ \S+)*(?: +\|[^|]*\|(?!\S))?)\s*(.*)", re.DOTALL)
_HEADING = re.compile(r"\S+(?: +[(\[]\S*[)\]](?!\S))?")  # T (K) is one
_SPACED_COMMENT = re.compile(r"#(?!\d+\s)")
_LONGEST_LINE = 20_000


def find_dialect(lines: Sequence[str], suffix: str, hints: Hints) -> tuple[str, bool]:
    """The delimiter, and whether a space follows it. `lines` are the first of the file."""
    bare = [_ONE_CELL.sub(_without_marks, x[:_LONGEST_LINE]).replace("'", "") for x in lines]
    bare = [line.strip("\r\n ") for line in bare if not is_blank(_MARKS.split(line))] or ["x"]
    bare = [line for line in bare if not COMMENT.match(line)] or bare  # prose has commas too
    rows = [_MARKS.split(line) for line in bare]
    header = find_header(rows, Hints(hints.column))
    top, *below = bare[header.start - header.is_written :]
    is_table = any(resembles_structure(cell) for row in rows if row[1:] for cell in row)
    is_table = suffix in (".csv", ".tsv") or "\t" in top or (is_table and bool(_MARKS.search(top)))
    if not is_table and spaced_width(lines, hints):
        return SPACES, False
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_DELIMITERS)
    try:  # rows may be short or long, so the header has the say, and one row only settles a tie
        dialect = sniffer.sniff("\n".join([top, *below[:1], *[top] * 28]), _DELIMITERS)
    except csv.Error:
        return ONE_COLUMN, False
    return dialect.delimiter, bool(dialect.skipinitialspace)


def spaced_row(line: str, width: int, header: str | None) -> list[str]:
    """The cells of any line of a SMILES file. A comment is one cell."""
    if line == header:
        return _headings(line)
    return [line.rstrip("\r\n")] if _SPACED_COMMENT.match(line) else _spaced_cells(line, width)


def spaced_header(lines: Sequence[str], hints: Hints) -> str | None:
    """The line that names the columns of a SMILES file. After a #, it must name them all."""
    lines = [line for line in lines if line.strip()]
    rows = [line for line in lines if not _SPACED_COMMENT.match(line)]
    if not rows:
        return None
    widths = Counter(len(_spaced_cells(row[:_LONGEST_LINE], 100)) for row in rows)
    [(usual, _)] = widths.most_common(1)
    marked = [line for line in lines[: lines.index(rows[0])] if len(_headings(line)) == usual]
    for line in [rows[0], *reversed(marked)]:
        if any(names_structures(cell, hints.column) for cell in _headings(line)[:2]):
            return line
    return None


def _headings(line: str) -> list[str]:
    return _HEADING.findall(line.lstrip("# "))


def _spaced_cells(line: str, most: int) -> list[str]:
    """A SMILES file's line, as at most so many cells: the last keeps its spaces."""
    cells: list[str] = []
    rest = line.strip()
    while rest and len(cells) < most - 1 and (match := _FIRST_CELL.fullmatch(rest)):
        cell, rest = match.groups()
        cells.append(cell)
    return [*cells, rest] if rest else cells


def spaced_width(lines: Sequence[str], hints: Hints) -> int:
    """The cells in a line of a SMILES file: perhaps an id, a structure and a name. 0 for others."""
    rows = [_spaced_cells(x, 3) for x in lines if x.strip() and not _SPACED_COMMENT.match(x)]
    first = [row for row in rows if resembles_structure(row[0])]
    second = [r for r in rows if r[1:] and re.fullmatch(r"[\w./#-]+", r[0]) and is_structure(r[1])]
    has_ids = len(second) > sum(is_structure(row[0]) for row in first)
    has_ids = has_ids and any(len(r[1]) > 2 or not r[0].isalpha() for r in second)  # not vitamin C
    found = second if has_ids else first
    if 2 * len(found) < len(rows) or (widest := max(map(len, found), default=0)) < 2:
        return 0
    header = spaced_header(lines, hints)
    return max(len(_headings(header)), 2) if header else min(widest, 2 + has_ids)


def _without_marks(cell: re.Match[str]) -> str:
    return _MARKS.sub("", cell[0]).strip('"')
