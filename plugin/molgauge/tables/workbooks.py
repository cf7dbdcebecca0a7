"""Reading spreadsheets."""

import logging
import zipfile
from collections.abc import Iterator, Sequence
from typing import IO, Any

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from molgauge.errors import MolgaugeError, unknown
from molgauge.tables.arrays import cell_text, typed_batches
from molgauge.tables.cells import is_structure
from molgauge.tables.column_search import folded, names_structures, names_substances
from molgauge.tables.headers import HEAD_ROWS, Hints, find_header, is_blank

MAX_UNPACKED_BYTES, MAX_CELLS = 2_000_000_000, 30_000_000  # a workbook is read whole
_LARGEST_EXACT = 10**15  # Excel keeps 15 digits


def read_workbook(stream: IO[bytes], hints: Hints) -> Iterator[pa.Table]:
    _check_archive(stream)
    try:
        sheet = _sheet(CalamineWorkbook.from_filelike(stream), hints)
        rows = sheet.to_python(preserve_errors=True)
    except CalamineError as error:
        raise _damaged(error) from error
    header = find_header(_top(rows), hints)
    header.report()
    body = {
        sheet.start[0] + index + 1: row
        for index, row in enumerate(rows)
        if index >= header.start and (len(row) == 1 or any(str(cell).strip() for cell in row))
    }
    columns = [[_cell(row[place]) for row in body.values()] for place in range(len(header.names))]
    yield from typed_batches(header.names, columns, list(body))


def _sheet(book: CalamineWorkbook, hints: Hints) -> Any:
    """The sheet asked for; or else the first visible one that has structures, names or anything."""
    names = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
    if hints.sheet is not None:
        known = {str(number): name for number, name in enumerate(names, 1)}
        known |= {folded(name): name for name in book.sheet_names}
        if folded(hints.sheet) not in known:
            raise unknown("sheet", hints.sheet, book.sheet_names)
        names = [hints.sheet if hints.sheet in book.sheet_names else known[folded(hints.sheet)]]
    sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in names}
    ranks = {name: rank for name in names if any(rank := _rank(sheets[name], hints.column))}
    if not ranks:
        raise MolgaugeError(f"the sheet '{names[0]}' is empty" if hints.sheet else "it is empty")
    chosen = max(ranks, key=ranks.__getitem__)
    if len(ranks) > 1:
        notice = "read only the sheet '%s' of the workbook; --sheet chooses another"
        logging.getLogger("molgauge").warning(notice, chosen)
    return sheets[chosen]


def _rank(sheet: Any, column: str | None) -> tuple[bool, ...]:
    if sheet.height * sheet.width > MAX_CELLS:
        size = f"{sheet.height:,} rows by {sheet.width:,} columns"
        raise _too_large(f"{MAX_CELLS:,} cells (the sheet '{sheet.name}' spans {size})")
    cells = [cell for row in _top(sheet.to_python(nrows=HEAD_ROWS)) for cell in row]
    has_structures = any(len(cell) > 2 and is_structure(cell) for cell in cells)
    is_headed = any(names_structures(cell, column) for cell in cells if len(cell.split()) < 4)
    has_names = is_headed or any(map(names_substances, cells))
    return has_structures and is_headed, has_structures, has_names, not is_blank(cells)


def _check_archive(stream: IO[bytes]) -> None:
    """The reader looks at neither sizes nor checksums, and would give damaged cells as they are."""
    stream.seek(0)
    if stream.read(2) == b"PK":  # the old .xls is no zip
        try:
            with zipfile.ZipFile(stream) as archive:
                size = sum(member.file_size for member in archive.infolist())
                damaged = size <= MAX_UNPACKED_BYTES and archive.testzip()
        except Exception as error:  # zipfile meets damage with errors of many kinds
            raise _damaged(error) from error
        if size > MAX_UNPACKED_BYTES:
            raise _too_large(f"{MAX_UNPACKED_BYTES // 10**6:,} MB, once unpacked")
        if damaged:
            raise _damaged(f"{damaged} fails its checksum")
    stream.seek(0)


def _damaged(cause: object) -> MolgaugeError:
    return MolgaugeError(f"it is not a workbook, or is damaged or locked ({cause})")


def _too_large(limit: str) -> MolgaugeError:
    return MolgaugeError(f"it is over a workbook's limit of {limit}; save the table as CSV")


def _top(rows: Sequence[Sequence[object]]) -> list[list[str]]:
    return [[cell_text(_cell(cell)) for cell in row] for row in rows[:HEAD_ROWS]]


def _cell(cell: Any) -> Any:
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() and abs(cell) < _LARGEST_EXACT else cell
    return None if cell == "" else getattr(cell, "value", cell)  # an error's value is `#N/A`
