"""Telling titles, the header and the data apart at the top of a table."""

import logging
import re
from collections.abc import Sequence

from molgauge.tables.columns import (
    distinct_names,
    is_structure,
    names_structures,
    resembles_structure,
)

Row = Sequence[str]

HEAD_ROWS = 60
_DECIMAL = re.compile(r"\s*[-+]?\d+[.,]\d+\s*")


def is_blank(row: Row) -> bool:
    return not "".join(row).strip()


def find_header(rows: Sequence[Row], column: str | None) -> tuple[list[str], int]:
    """The column names, and the index of the first row of data. Some row must hold text."""
    filled = [index for index, row in enumerate(rows) if not is_blank(row)]
    first = next((index for index in filled if any(map(is_structure, rows[index]))), None)
    above = [index for index in filled if first is None or index <= first]
    header = _named_header(rows, above, column)
    if header is None:
        table = rows[filled[-1] if first is None else first]
        header = next((index for index in above if not _is_title(rows[index], table)), above[-1])
        if first is not None and _is_data(rows[header], table):
            start = next(index for index in above if not rows[index][0].startswith("#"))
            _report_titles(rows[:start])
            return _invented_names(table), start
    _report_titles(rows[:header])
    return distinct_names(rows[header]), header + 1


def _named_header(rows: Sequence[Row], above: list[int], column: str | None) -> int | None:
    """The row that names a structure column. A title may mention SMILES too, but is narrower."""
    last = rows[above[-1]]
    named = [
        index
        for index in above
        if any(names_structures(cell, column) for cell in rows[index])
        and not (_is_title(rows[index], last) and len(rows[index][0].split()) > 2)
    ]
    # "molecule" may also be a cell of the first row of data.
    if len(above) > 1 and named == above[-1:] and _is_data(last, last):
        return None if any(len(cell.strip()) > 2 for cell in filter(is_structure, last)) else named[0]
    widths = [min(_filled(rows[index]), 2) for index in named]
    return named[widths.index(max(widths))] if named else None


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
        logging.getLogger("molgauge").warning("skipped the title line '%.60s'%s", titles[0], more)
