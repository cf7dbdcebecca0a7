"""Telling titles, the header and the data apart at the top of a table."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile

from molgauge.tables.cells import (
    CAS,
    DECIMAL,
    Recogniser,
    is_structure,
    is_substance,
    resembles_structure,
)
from molgauge.tables.column_search import distinct_names, names_structures, names_substances, share

type Row = Sequence[str]
type Test = Callable[[str], bool]

HEAD_ROWS = 60
COMMENT = re.compile(r"# (?!\d+\s*(?:$|[,;|\t]))|##|```")
"""How a comment starts. `#7` and `# 7` are ids, and `#N/A` is a spreadsheet's error."""
_NUMBER = re.compile(r"\s*[-+\u2212]?[\d.,]+(e[-+]?\d+)?\s*", re.IGNORECASE)
_VALUE = re.compile(f"{DECIMAL.pattern}|{CAS.pattern}")


@dataclass(frozen=True)
class Hints:
    """What the caller knows that helps to find the table in a file."""

    column: str | None = None
    sheet: str | None = None
    recognise: Recogniser | None = None


@dataclass(frozen=True)
class Header:
    """The column names, the index of the first row of data, and the titles above the table."""

    names: list[str]
    start: int
    titles: list[str]
    is_written: bool = True
    is_doubtful: bool = False

    def report(self) -> None:
        log = logging.getLogger("molgauge")
        if self.titles:
            more = f" and {len(self.titles) - 1} more" if len(self.titles) > 1 else ""
            log.warning("skipped the title line '%.60s'%s", self.titles[0], more)
        if self.is_doubtful:
            log.warning("took '%.60s' for the header", " ".join(self.names))


def is_blank(row: Row) -> bool:
    return not "".join(row).strip()


def is_full(row: Row, table: Row) -> bool:
    """Whether a line has all the cells of a table's row. With one column, that tells nothing."""
    return len(row) >= len(table) > 1


def find_header(rows: Sequence[Row], hints: Hints, must_be_named: bool = False) -> Header:
    """With `must_be_named`, only a row that names the structure column can be a header.

    Some row must hold text.
    """
    holds: Test = cache(is_structure)
    heads: Test = cache(lambda cell: names_structures(cell, hints.column))
    first, place, fit = _first_substance(rows, holds, heads)
    if fit <= 0.5 and not any(names_structures(c) for row in rows for c in row[place : place + 1]):
        heads = cache(lambda cell: names_structures(cell, hints.column) or names_substances(cell))
        if recognise := hints.recognise:
            holds = cache(lambda cell: is_substance(cell, recognise))
        first, place, fit = _first_substance(rows, holds, heads)
    above = [i for i, row in enumerate(rows) if not is_blank(row) and (first is None or i <= first)]
    table = rows[above[-1]]
    if first is not None and not must_be_named:
        above = _without_preamble(rows, above, place)
    header, is_doubtful = _named_header(rows, above, heads), False
    if header is None:
        header = next((index for index in above if not _is_title(rows[index], table)), above[-1])
        if must_be_named or (first is not None and _is_data(rows[header], place, holds)):
            # A line that starts with # is part of the table if it has all the cells.
            kept = [i for i in above if rows[i][0][:1] not in ("#", "`") or is_full(rows[i], table)]
            start = next(iter(kept), above[-1])
            marked = takewhile(lambda i: _is_marked_header(rows[i], place, holds), kept[:-1])
            header = max(marked, default=None)
            if header is None or (must_be_named and not any(map(heads, rows[header]))):
                names = _invented_names(rows[start:], table)
                return Header(names, start, _text(rows[:start]), False)
        is_doubtful = len(table) == 1 or any(cell.strip().isdigit() for cell in rows[header])
    names = [name.lstrip("# ") if names_structures(name) else name for name in rows[header]]
    return Header(distinct_names(names), header + 1, _text(rows[:header]), True, is_doubtful)


def _first_substance(
    rows: Sequence[Row], holds: Test, heads: Test
) -> tuple[int | None, int, float]:
    """The row and the column of the first substance, and the share of that column that fits.

    Initials, and headings such as N, CN and CCC, are valid SMILES too. So a column of numbers is
    passed over, and a short structure counts only below its column's heading, if there is one.
    """
    columns: dict[int, dict[int, str]] = {}
    for index, row in enumerate(rows):
        for place, cell in enumerate(row):
            if cell.strip():
                columns.setdefault(place, {})[index] = cell
    found = {
        place: [index for index, cell in cells.items() if holds(cell)]
        for place, cells in columns.items()
        if len(cells) == 1 or not all(map(_NUMBER.fullmatch, [*cells.values()][1:]))
    }
    weights = {p: sum(min(len(rows[i][p]), 3) for i in hits) for p, hits in found.items() if hits}
    if not weights:
        return None, 0, 0
    place = max(weights, key=weights.__getitem__)
    cells, hits = columns[place], found[place]
    heading = next((i for i, cell in cells.items() if cell.strip().isalpha() and heads(cell)), -1)
    first = next((i for i in hits if len(cells[i].strip()) > 2 or i > heading), hits[0])
    below = [cell for index, cell in cells.items() if index >= min(first, max(heading + 1, 1))]
    return first, place, share(below, holds) * any(len(cells[i].strip()) > 2 for i in hits)


def _without_preamble(rows: Sequence[Row], above: list[int], structures: int) -> list[int]:
    """Lines such as `Operator:,Smith` are titles too, if a whole row of headings follows them."""
    places = [place for place, cell in enumerate(rows[above[-1]]) if cell.strip()]
    needed = [structures, *(p for p in places if DECIMAL.fullmatch(rows[above[-1]][p]))]
    for count, index in enumerate(above[:-1]):
        cells = [cell.strip() for cell in rows[index]]
        is_label = cells[0].endswith(":") and not "".join(cells[1:]).endswith(":")
        if not (is_label or len(cells) <= places[-1] or not all(cells[p] for p in needed)):
            are_headings = all(re.search(r"[^\W\d]", cells[place]) for place in places)
            return above[count:] if are_headings and not _has_values(cells) else above
    return above


def _named_header(rows: Sequence[Row], above: list[int], heads: Test) -> int | None:
    """The row that names a structure column. Titles and data may mention SMILES too."""
    named = [index for index in above if any(map(heads, rows[index]))]
    named = [index for index in named if index == above[0] or not _has_values(rows[index])]
    wide = [index for index in named if not _is_title(rows[index], rows[above[-1]])]
    full = [index for index in named if is_full(rows[index], rows[above[-1]])]
    marked = [
        i for i in full if any(heads(c) and _is_word(c) for c in rows[i]) and rows[i][0][:1] == "#"
    ]
    brief = [index for index in named if _is_word(" ".join(rows[index]))]
    return next(iter(wide + marked + brief), None)


def _is_word(text: str) -> bool:
    return len(text.lstrip("# ").split()) == 1


def _is_marked_header(row: Row, place: int, holds: Test) -> bool:
    """Such as `# id,compound`, which NumPy writes."""
    return bool(COMMENT.match(row[0]) and row[place].strip()) and not _is_data(row, place, holds)


def _has_values(row: Row) -> bool:
    return any(_VALUE.fullmatch(c) or (len(c.strip()) > 2 and is_structure(c)) for c in row)


def _is_title(row: Row, table: Row) -> bool:
    if COMMENT.match(row[0]) or row[0].startswith("sep="):
        return True
    margin = next(place for place, cell in enumerate(table) if cell.strip())
    is_narrow = len(row) < len(table) or is_blank(row[margin + 1 :])
    filled, usual = (sum(bool(cell.strip()) for cell in cells) for cells in (row, table))
    return filled == 1 and usual > 1 and is_narrow


def _is_data(row: Row, place: int, holds: Test) -> bool:
    in_place = any(resembles_structure(cell) or holds(cell) for cell in row[place : place + 1])
    return in_place or any(map(_VALUE.fullmatch, row)) or bool(re.fullmatch(r"# ?\d+", row[0]))


def _invented_names(rows: Sequence[Row], table: Row) -> list[str]:
    widths = Counter(len(row) for row in rows if not is_blank(row))
    names = [""] * max(widths, key=lambda width: (widths[width], width))
    places = [place for place, cell in enumerate(table[: len(names)]) if is_structure(cell)]
    if len(places) == 1 and "InChI=" not in table[places[0]]:
        names[places[0]] = "smiles"
    return distinct_names(names)


def _text(rows: Sequence[Row]) -> list[str]:
    return [" ".join(row).strip() for row in rows if not is_blank(row)]
