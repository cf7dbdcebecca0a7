"""Refusing an output that cannot be written, or whose writing would lose data."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path
lazy import gzip

from molgauge.errors import MolgaugeError
from molgauge.tables.atomic import check_writable
from molgauge.tables.formats import FORMATS, GZIP, WORKBOOK, format_suffix
from molgauge.tables.origins import origin
from molgauge.tables.reading import read_batches
lazy from molgauge.tables.xlsx import is_sealed

_WRITTEN = [each.suffixes for each in FORMATS if each.write]


def can_write(path: str | Path) -> bool:
    """Whether a file's name asks for a format that tables can be written in."""
    return format_suffix(path) in {"", *(suffix for each in _WRITTEN for suffix in each)}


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
    if not can_write(path):
        known = ", ".join(suffixes[0] for suffixes in _WRITTEN)
        raise MolgaugeError(f"cannot write {suffix} files; use {known}")
    check_writable(path)
    if not Path(path).is_file():
        return
    sources = [source] if isinstance(source, str | os.PathLike) else source or []
    is_input = any(os.path.isfile(x) and Path(path).samefile(x) for x in sources)  # noqa: PTH113
    if lost := _others_workbook(path) or (is_input and _lost_in_reading(path)):
        raise MolgaugeError(f"{path} {lost}; choose another output file")


def _others_workbook(path: str | Path) -> str | None:
    """A workbook can hold far more than its cells, so only our own are replaced."""
    if not os.access(path, os.R_OK):
        return None
    with Path(path).open("rb") as file:
        stream = gzip.GzipFile(fileobj=file) if file.peek().startswith(GZIP) else file
        try:
            if not stream.read(4).startswith(WORKBOOK) or is_sealed(stream):
                return None
        except Exception:  # zipfile and gzip meet damage with errors of many kinds
            return "is locked or damaged, and what it holds would be lost"
    return "is a workbook that another program has saved, and what it holds would be lost"


def _lost_in_reading(path: str | Path) -> str | None:
    log = logging.getLogger("molgauge")
    log.disabled, was_disabled = True, log.disabled  # the reading proper gives the notices
    try:
        for batch in read_batches(path):
            for text in origin(batch, "skipped", []):
                return f"holds the line '{text[:60]}' outside its table, which would be lost"
            if origin(batch, "encoding_is_guessed", False):
                return "is not UTF-8, and its text might be garbled for good"
    except MolgaugeError:
        return None
    finally:
        log.disabled = was_disabled
    return None
