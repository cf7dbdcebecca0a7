"""Writing an Excel workbook."""

import datetime
import math
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from molgauge.errors import MolgaugeError
from molgauge.progress import progress_bar, working
from molgauge.tables.arrays import python_cells
from molgauge.tables.origins import SEMICOLONS, SPELLED

MAX_ROWS, MAX_COLUMNS, MAX_CHARACTERS = 1_048_576, 16_384, 32_767
_DIGITS = 15  # all that Excel keeps
_TIME_FORMATS = {
    datetime.date: "yyyy-mm-dd",
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}
_NUMBER = r"(?!-0[.,0]*\Z)-?(?:0|[1-9][0-9]{0,14})(?:MARK([0-9]{1,20}))?([eE][-+][0-9]{2})?"
_POINTS, _COMMAS, _WHOLE = (re.compile(_NUMBER.replace("MARK", m)) for m in (r"\.", ",", "(?!)"))
_CODE = r"0\d+"
_SURE_COMMA = r"(-\d+|0),\d+|\d+,\d{4,}"
_NO_LOCANTS = r"(?![1-9]\d?,[1-9]\d?\Z)-?\d+,\d+"
_SURE_POINT = r"(?!-?[1-9]\d{0,2}\.\d{3}\Z)-?\d+\.\d+"


def write_workbook(schema: pa.Schema, batches: Iterable[pa.Table], stream: IO[bytes]) -> None:
    if len(schema) > MAX_COLUMNS:
        raise _too_large(f"{MAX_COLUMNS:,} columns")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "book.xlsx")
        options = {"constant_memory": True, "remove_timezone": True, "use_zip64": True}
        book = Workbook(path, options | {"tmpdir": folder})
        _fill(book, schema, batches)
        try:
            with working(progress_bar, "Saving the workbook"):
                book.close()
        except FileCreateError as error:
            raise error.args[0] from error
        with zipfile.ZipFile(path, "a") as archive:
            archive.comment = _seal(archive)
        with path.open("rb") as written:
            shutil.copyfileobj(written, stream)


def is_sealed(stream: Any) -> bool:
    """Whether a workbook was written here, and has not been changed since."""
    with zipfile.ZipFile(stream) as archive:
        return archive.comment == _seal(archive)


def _seal(archive: zipfile.ZipFile) -> bytes:
    """The archive's comment. A program that saves the workbook drops it, or changes a checksum."""
    parts = sorted((part.filename, part.CRC, part.file_size) for part in archive.infolist())
    return b"molgauge %08x" % zlib.crc32(repr(parts).encode())


def _fill(book: Any, schema: pa.Schema, batches: Iterable[pa.Table]) -> None:
    sheet = book.add_worksheet()
    style = cache(lambda code: book.add_format({"num_format": code}))
    sheet.freeze_panes(1, 0)
    for place, name in enumerate(schema.names):
        sheet.set_column(place, place, min(max(len(name) + 2, 19), 50))
        _write_text(sheet, 0, place, name)
    row, known = 0, {}
    for batch in batches:
        if row + len(batch) >= MAX_ROWS:
            raise _too_large(f"{MAX_ROWS:,} rows")
        columns = list(map(python_cells, batch.columns))
        sources = tuple((field.metadata or {}).get(SPELLED) for field in batch.schema)
        if len(batch) and sources not in known:  # several files may differ in their delimiters
            known[sources] = list(map(_spelling, sources, columns, strict=True))
        for cells in zip(*columns, strict=True):
            row += 1
            for place, (cell, spelling) in enumerate(zip(cells, known[sources], strict=True)):
                if cell is None or cell == "":
                    continue
                if spelling and (number := spelling.fullmatch(cell)):
                    # The format keeps the zero of 1.50, which tells how exact the value is.
                    decimals = 0 if number[2] else len(number[1] or "")
                    shown = style("0." + "0" * decimals) if 0 < decimals < _DIGITS else None
                    sheet.write_number(row, place, float(cell.replace(",", ".")), shown)
                elif isinstance(cell, bool):
                    sheet.write_boolean(row, place, cell)
                elif _is_exact_number(cell):
                    sheet.write_number(row, place, cell)
                elif type(cell) in _TIME_FORMATS and getattr(cell, "year", 1900) >= 1900:
                    sheet.write_datetime(row, place, cell, style(_TIME_FORMATS[type(cell)]))
                else:
                    _write_text(sheet, row, place, str(cell))


def _spelling(source: bytes | None, cells: list[Any]) -> re.Pattern[str] | None:
    """How a column of text spells its numbers. None if it holds codes, such as 007 or 1,10."""
    if source is None or source == b"cells":
        return _POINTS if source else None

    def has(pattern: str) -> bool:
        return any(map(re.compile(pattern).fullmatch, cells))

    if has(_CODE):
        return None
    if has(_SURE_COMMA) or (source == SEMICOLONS and has(_NO_LOCANTS) and not has(_SURE_POINT)):
        return _COMMAS
    if has(r"[\d.]+,[\d,.]+"):
        return None
    if source != SEMICOLONS or has(_SURE_POINT):
        return _POINTS
    return None if has(r"-?\d+\.[\d.]+") else _WHOLE  # among semicolons, 1.250 may be 1250


def _is_exact_number(cell: object) -> bool:
    if isinstance(cell, float):
        return math.isfinite(cell)
    return isinstance(cell, int) and abs(cell) < 10**_DIGITS


def _write_text(sheet: Any, row: int, place: int, text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise _too_large(f"{MAX_CHARACTERS:,} characters in a cell (row {row + 1} has more)")
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for markup
        sheet.write_rich_string(row, place, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, place, text)


def _too_large(limit: str) -> MolgaugeError:
    return MolgaugeError(f"an Excel sheet holds at most {limit}; write CSV or Parquet instead")
