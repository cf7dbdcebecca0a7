"""Telling titles, the header and the data apart at the top of a table."""

import logging
import re
from collections import Counter
from collections.abc import Sequence

from molgauge.tables.cells import is_structure, resembles_structure
from molgauge.tables.columns import distinct_names, names_structures

type Row = Sequence[str]

HEAD_ROWS = 60
_LOG = logging.getLogger("molgauge")
_DECIMAL = re.compile(r"\s*[-+]?\d+[.,]\d+\s*")


def is_blank(row: Row) -> bool:
    return not "".join(row).strip()


def find_header(
    rows: Sequence[Row], column: str | None, must_be_named: bool = False
) -> tuple[list[str], int]:
    """The column names, and the index of the first row of data. Some row must hold text.

    With `must_be_named`, only a row that names the structure column can be a header.
    """
    filled = [index for index, row in enumerate(rows) if not is_blank(row)]
    first = _first_with_structure(rows, column)
    above = [index for index in filled if first is None or index <= first]
    table = rows[above[-1]]
    if first is not None and not must_be_named:
        above = _without_preamble(rows, above)
    header = _named_header(rows, above, column)
    if header is None:
        header = next((index for index in above if not _is_title(rows[index], table)), above[-1])
        if must_be_named or (first is not None and _is_data(rows[header], table)):
            start = next((i for i in above if not rows[i][0].startswith("#")), above[-1])
            _report_titles(rows[:start])
            return _invented_names(table), start
        if len(table) == 1 or any(cell.strip().isdigit() for cell in rows[header]):
            _LOG.warning("took '%.60s' for the header", " ".join(rows[header]))
    _report_titles(rows[:header])
    return distinct_names(rows[header]), header + 1


def _first_with_structure(rows: Sequence[Row], column: str | None) -> int | None:
    """Initials, and headings such as N, P and CN, are valid SMILES too.

    So a short one counts only in the column of structures, and below its heading if it has one.
    """
    cells = [(i, place, c.strip()) for i, row in enumerate(rows) for place, c in enumerate(row)]
    found = [
        (index, place, cell) for index, place, cell in cells if is_structure(rows[index][place])
    ]
    if not found:
        return None
    [(usual, _)] = Counter(place for _, place, _ in reversed(found)).most_common(1)
    words = ((i, cell) for i, place, cell in cells if place == usual and cell.isalpha())
    heading = next((i for i, word in words if names_structures(word, column)), -1)
    sure = (i for i, place, cell in found if len(cell) > 2 or (place == usual and i > heading))
    return next(sure, found[0][0])


def _without_preamble(rows: Sequence[Row], above: list[int]) -> list[int]:
    """Lines such as `Operator:,Smith` are titles too, if a whole row of headings follows them."""
    table = rows[above[-1]]
    places = [place for place, cell in enumerate(table) if cell.strip()]
    structures = next(place for place in places if is_structure(table[place]))
    for count, index in enumerate(above[:-1]):
        cells = [cell.strip() for cell in rows[index]]
        is_label = cells[0].endswith(":") and not "".join(cells[1:]).endswith(":")
        if not (is_label or len(cells) <= places[-1] or not cells[structures]):
            are_headings = all(re.search(r"[^\W\d]", cells[place]) for place in places)
            return above[count:] if are_headings and not _has_values(cells) else above
    return above


def _named_header(rows: Sequence[Row], above: list[int], column: str | None) -> int | None:
    """The row that names a structure column. Titles and data may mention SMILES too."""
    named = [index for index in above if any(names_structures(c, column) for c in rows[index])]
    named = [index for index in named if index == above[0] or not _has_values(rows[index])]
    wide = [index for index in named if not _is_title(rows[index], rows[above[-1]])]
    brief = [index for index in named if len(" ".join(rows[index]).split()) == 1]
    return next(iter(wide + brief), None)


def _has_values(row: Row) -> bool:
    # Headings such as N, P and CN are valid SMILES.
    return any(_DECIMAL.fullmatch(c) or (len(c.strip()) > 2 and is_structure(c)) for c in row)


def _is_title(row: Row, table: Row) -> bool:
    if row[0].startswith(("# ", "##", "sep=")):
        return True
    margin = next(place for place, cell in enumerate(table) if cell.strip())
    is_narrow = len(row) < len(table) or is_blank(row[margin + 1 :])
    return _filled(row) == 1 and _filled(table) > 1 and is_narrow


def _is_data(row: Row, table: Row) -> bool:
    pairs = zip(row, table, strict=False)
    in_place = any(is_structure(below) and resembles_structure(cell) for cell, below in pairs)
    return in_place or any(map(_DECIMAL.fullmatch, row))


def _invented_names(row: Row) -> list[str]:
    return distinct_names(["smiles" if _is_only_smiles(cell, row) else "" for cell in row])


def _is_only_smiles(cell: str, row: Row) -> bool:
    return [cell] == list(filter(is_structure, row)) and "InChI=" not in cell


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _report_titles(rows: Sequence[Row]) -> None:
    if titles := [" ".join(row).strip() for row in rows if not is_blank(row)]:
        more = f" and {len(titles) - 1} more" if len(titles) > 1 else ""
        _LOG.warning("skipped the title line '%.60s'%s", titles[0], more)
