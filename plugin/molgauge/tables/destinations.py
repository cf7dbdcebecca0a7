"""Refusing an output that cannot be written, or whose writing would lose data."""

import logging
import os
import re
from collections.abc import Iterable
from pathlib import Path
lazy import zipfile

from molgauge.errors import MolgaugeError
from molgauge.tables.atomic import check_writable
from molgauge.tables.origins import origin
from molgauge.tables.reading import (
    OLD_EXCEL,
    TABLE_SUFFIXES,
    TEXT_SUFFIXES,
    WORKBOOK_SUFFIXES,
    ZIP,
    format_suffix,
    read_batches,
)

# A pattern of the parts of a workbook, one of their content, and what the two reveal.
_MORE_THAN_A_TABLE = (
    (r"xl/workbook\.xml", rb"(?s)[<:]sheet\s.*[<:]sheet\s", "other sheets"),
    (r"xl/worksheets/[^/]*", rb"<(\w+:)?f[\s>/]", "formulas"),
    (r"xl/(drawings|media|charts|embeddings)/.*|.*omments.*", rb"", "pictures or comments"),
    (r"xl/worksheets/[^/]*", rb"[<:](hyperlink|dataValidation)\s", "links or drop-down lists"),
    (r"xl/styles\.xml", rb'patternType="solid"|[<:]strike\s*/>', "coloured or struck-out cells"),
)


def can_write(path: str | Path) -> bool:
    """Whether a file's name asks for a format that tables can be written in."""
    return format_suffix(path) in {"", *TABLE_SUFFIXES} - {*WORKBOOK_SUFFIXES[1:]}


def check_destination(
    path: str | Path | None, source: str | Path | Iterable[str | Path] | None = None
) -> None:
    """Refuse an output before any work is done.

    Args:
        path: Where a table is to go. None and `-` mean standard output.
        source: The file or files that the table comes from.

    Raises:
        MolgaugeError: If the format is unknown, the file cannot be written, or it holds more than
            the table that would replace it.

    >>> check_destination("results.xlsx", "docs/sample.csv")
    """
    if path is None or str(path) == "-":
        return
    suffix = format_suffix(path)
    if suffix in (".html", ".htm"):
        raise MolgaugeError(f"a table cannot be written as HTML; `--report {path}` makes a page")
    if suffix in WORKBOOK_SUFFIXES[1:]:
        raise MolgaugeError(f"cannot write {suffix} files; use .xlsx")
    if not can_write(path):
        known = ".csv, .tsv, .smi, .sdf, .xlsx, .parquet or .json"
        raise MolgaugeError(f"cannot write {suffix} files; use {known}")
    check_writable(path)
    if not Path(path).is_file():
        return
    sources = [source] if isinstance(source, str | os.PathLike) else source or []
    is_input = any(os.path.isfile(x) and Path(path).samefile(x) for x in sources)  # noqa: PTH113
    lost = _beyond_a_table(path) if suffix == ".xlsx" else None
    if not lost and (suffix == ".xlsx" or (is_input and suffix in TEXT_SUFFIXES)):
        lost = _skipped_text(path)
    if lost:
        raise MolgaugeError(f"{path} holds {lost}, which would be lost; choose another output file")


def _beyond_a_table(path: str | Path) -> str | None:
    with Path(path).open("rb") as file:
        if file.read(4) not in (ZIP, OLD_EXCEL):
            return None
    try:
        with zipfile.ZipFile(path) as book:
            found = (
                what
                for part, content, what in _MORE_THAN_A_TABLE
                for name in book.namelist()
                if re.fullmatch(part, name) and re.search(content, book.read(name))
            )
            return " and ".join(dict.fromkeys(found))
    except Exception:  # zipfile meets damage with errors of many kinds
        return "a locked or damaged workbook"


def _skipped_text(path: str | Path) -> str | None:
    log = logging.getLogger("molgauge")
    log.disabled, was_disabled = True, log.disabled  # the reading proper gives the notices
    try:
        skipped = (text for batch in read_batches(path) for text in origin(batch, "skipped", []))
        return next((f"the line '{text[:60]}' outside its table" for text in skipped), None)
    except MolgaugeError:
        return None
    finally:
        log.disabled = was_disabled
