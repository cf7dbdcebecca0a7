"""Reading and writing spreadsheets."""

import datetime
import logging
import math
import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
lazy from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum
lazy from xlsxwriter import Workbook
lazy from xlsxwriter.exceptions import FileCreateError

from molgauge.errors import MolgaugeError, unknown
from molgauge.tables.arrays import BATCH_ROWS, as_text
from molgauge.tables.cells import is_structure
from molgauge.tables.columns import names_structures
from molgauge.tables.headers import HEAD_ROWS, find_header, is_blank

MAX_ROWS, MAX_COLUMNS, MAX_CHARACTERS = 1_048_576, 16_384, 32_767
MAX_UNPACKED_BYTES, MAX_CELLS = 2_000_000_000, 30_000_000  # a workbook is read whole
_LARGEST_EXACT = 10**15  # Excel keeps 15 digits
_DATE_FORMATS = {datetime.date: "yyyy-mm-dd", datetime.datetime: "yyyy-mm-dd hh:mm:ss"}


def read_workbook(stream: IO[bytes], column: str | None, sheet: str | None) -> Iterator[pa.Table]:
    rows = _sheet(stream, column, sheet)
    names, start = find_header(_top(rows), column)
    rows = [row for row in rows[start:] if len(names) == 1 or not is_blank(list(map(_text, row)))]
    columns = [_typed([row[place] for row in rows]) for place in range(len(names))]
    table = pa.Table.from_arrays(columns, names)
    for offset in range(0, max(len(rows), 1), BATCH_ROWS):
        yield table.slice(offset, BATCH_ROWS)


def _sheet(stream: IO[bytes], column: str | None, wanted: str | None) -> list[list[Any]]:
    """The cells of the first visible sheet that has structures, or else anything."""
    _check_archive(stream)
    try:
        book = CalamineWorkbook.from_filelike(stream)
        if wanted is not None and wanted not in book.sheet_names:
            raise unknown("sheet", wanted, book.sheet_names)
        sheets = {
            sheet.name: _rows(book.get_sheet_by_name(sheet.name, load_merged_cells=False))
            for sheet in book.sheets_metadata
            if (sheet.name == wanted if wanted else sheet.visible == SheetVisibleEnum.Visible)
        }
    except CalamineError as error:
        raise _damaged(error) from error
    cells = {name: [cell for row in _top(rows) for cell in row] for name, rows in sheets.items()}
    filled = [name for name in sheets if not is_blank(cells[name])]
    if not filled:
        raise MolgaugeError("it is empty")
    found = [name for name in filled if any(map(is_structure, cells[name]))]
    headed = [name for name in found if any(names_structures(c, column) for c in cells[name])]
    chosen = (headed or found or filled)[0]
    if len(filled) > 1:
        logging.getLogger("molgauge").warning("read only the sheet '%s' of the workbook", chosen)
    return sheets[chosen]


def _check_archive(stream: IO[bytes]) -> None:
    """The reader looks at neither sizes nor checksums, and would give damaged cells as they are."""
    if stream.read(2) == b"PK":  # the old .xls is no zip
        try:
            with zipfile.ZipFile(stream) as archive:
                size = sum(member.file_size for member in archive.infolist())
                damaged = size <= MAX_UNPACKED_BYTES and archive.testzip()
        except Exception as error:  # zipfile meets damage with errors of many kinds
            raise _damaged(error) from error
        if size > MAX_UNPACKED_BYTES:
            raise _too_large_to_read(f"{MAX_UNPACKED_BYTES // 10**6:,} MB, once unpacked")
        if damaged:
            raise _damaged(f"{damaged} fails its checksum")
    stream.seek(0)


def _damaged(cause: object) -> MolgaugeError:
    return MolgaugeError(f"it is not a workbook, or is damaged or locked ({cause})")


def _rows(sheet: Any) -> list[list[Any]]:
    if sheet.height * sheet.width > MAX_CELLS:
        size = f"{sheet.height:,} rows by {sheet.width:,} columns"
        raise _too_large_to_read(f"{MAX_CELLS:,} cells (the sheet '{sheet.name}' spans {size})")
    return list(sheet.to_python(preserve_errors=True))


def _too_large_to_read(limit: str) -> MolgaugeError:
    return MolgaugeError(f"it is over a workbook's limit of {limit}; save the table as CSV")


def _top(rows: Sequence[Sequence[object]]) -> list[list[str]]:
    return [list(map(_text, row)) for row in rows[:HEAD_ROWS]]


def _typed(cells: list[Any]) -> pa.Array:
    """A column of one type keeps it; a mixed one becomes text."""
    cells = [None if cell == "" else _whole(cell) for cell in cells]
    kinds = {type(cell) for cell in cells if cell is not None}
    if kinds == {int, float}:
        return pa.array(cells, pa.float64())
    if len(kinds) == 1 and kinds <= {int, float, bool, datetime.time, *_DATE_FORMATS}:
        return pa.array(cells)
    return pa.array([None if cell is None else _text(cell) for cell in cells], pa.string())


def _whole(cell: Any) -> Any:
    is_whole = isinstance(cell, float) and cell.is_integer() and abs(cell) < _LARGEST_EXACT
    return int(cell) if is_whole else cell


def _text(cell: Any) -> str:
    return str(getattr(cell, "value", _whole(cell)))  # an error cell's value is `#N/A` or the like


def write_workbook(schema: pa.Schema, batches: Iterable[pa.Table], stream: IO[bytes]) -> None:

    if len(schema) > MAX_COLUMNS:
        raise _too_large(f"{MAX_COLUMNS:,} columns")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "book.xlsx")
        options = {"constant_memory": True, "remove_timezone": True, "use_zip64": True}
        book = Workbook(path, options | {"tmpdir": folder})
        _fill(book, schema.names, batches)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from error
        with path.open("rb") as written:
            shutil.copyfileobj(written, stream)


def _fill(book: Any, names: list[str], batches: Iterable[pa.Table]) -> None:
    sheet = book.add_worksheet()
    formats = {kind: book.add_format({"num_format": code}) for kind, code in _DATE_FORMATS.items()}
    sheet.freeze_panes(1, 0)
    for place, name in enumerate(names):
        sheet.set_column(place, place, min(max(len(name) + 2, 19), 50))
        _write_text(sheet, 0, place, name)
    row = 0
    for batch in batches:
        if row + len(batch) >= MAX_ROWS:
            raise _too_large(f"{MAX_ROWS:,} rows")
        for cells in zip(*map(_cells, batch.columns), strict=True):
            row += 1
            for place, cell in enumerate(cells):
                if isinstance(cell, bool):
                    sheet.write_boolean(row, place, cell)
                elif _is_exact_number(cell):
                    sheet.write_number(row, place, cell)
                elif type(cell) in formats and cell.year >= 1900:
                    sheet.write_datetime(row, place, cell, formats[type(cell)])
                elif cell is not None and cell != "":
                    _write_text(sheet, row, place, str(cell))


def _cells(column: pa.ChunkedArray) -> list[Any]:
    if pa.types.is_float32(column.type):  # 1.36, not 1.3600000143
        return [float(cell) if cell else None for cell in as_text(column).to_pylist()]
    return list(column.to_pylist())


def _is_exact_number(cell: object) -> bool:
    if isinstance(cell, float):
        return math.isfinite(cell)
    return isinstance(cell, int) and abs(cell) < _LARGEST_EXACT


def _write_text(sheet: Any, row: int, place: int, text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise _too_large(f"{MAX_CHARACTERS:,} characters in a cell (row {row + 1} has more)")
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for markup
        sheet.write_rich_string(row, place, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, place, text)


def _too_large(limit: str) -> MolgaugeError:
    return MolgaugeError(f"an Excel sheet holds at most {limit}; write CSV or Parquet instead")
