"""Opening a file or standard input, and choosing its reader."""

import io
import logging
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any
lazy import gzip
lazy import shutil
lazy import tempfile
lazy import zipfile

lazy import chardet
lazy import pyarrow as pa

from molgauge.errors import MolgaugeError, unknown
from molgauge.tables.cells import Recogniser
from molgauge.tables.formats import (
    GZIP,
    TABLE_SUFFIXES,
    WORKBOOK,
    ZIP,
    binary_format,
    format_suffix,
    text_format,
)
from molgauge.tables.headers import Hints
from molgauge.tables.origins import joined, with_origin

_HEAD_BYTES = 2**20
_MOST_WRAPPINGS = 4
# With more code pages to choose from, `g/cm³` passes for Polish and `à sec` for Russian.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_ADVICE = "save it as CSV UTF-8"
_LOG = logging.getLogger("molgauge")


def read_batches(
    source: str | Path,
    column: str | None = None,
    *,
    sheet: str | None = None,
    recognise: Recogniser | None = None,
) -> Iterator[pa.Table]:
    """A file as one or more Arrow tables of one schema. The format is known by its content.

    Args:
        source: A path, or `-` for standard input.
        column: The name of the structure column, which helps to find the header below a title.
        sheet: A workbook's sheet, by name or by number from 1, or a file in a zip archive.
        recognise: Tells whether a text is a name or a CAS number. It is asked only if no column
            holds structures.

    Raises:
        MolgaugeError: If the file is missing, damaged or no table.

    >>> [batch.column_names for batch in read_batches("docs/sample.csv")]
    [['name', 'smiles']]
    """
    label = "standard input" if source == "-" else source
    try:
        with ExitStack() as stack:
            stream = sys.stdin.buffer if source == "-" else stack.enter_context(_open(source))
            for batch in _read(stream, str(source), Hints(column, sheet, recognise), stack):
                yield with_origin(batch, source=Path(label).name)
    except FileNotFoundError as error:
        raise MolgaugeError(f"no such file: {source}") from error
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
        raise MolgaugeError(f"cannot read {label}: it is damaged or cut short") from error
    except (OSError, MolgaugeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise MolgaugeError(f"cannot read {label}: {cause}") from error


def read_table(
    source: str | Path,
    column: str | None = None,
    *,
    sheet: str | None = None,
    recognise: Recogniser | None = None,
) -> pa.Table:
    """Like `read_batches`, but whole."""
    return joined(list(read_batches(source, column, sheet=sheet, recognise=recognise)))


def _open(path: str | Path) -> IO[bytes]:
    return Path(path).open("rb")


def _read(stream: Any, name: str, hints: Hints, stack: ExitStack) -> Iterator[pa.Table]:
    for wrappings in range(_MOST_WRAPPINGS):
        head = stream.read(_HEAD_BYTES + 1)
        whole = io.BufferedReader(_Rewound(head, stream), 2**16)
        if head.startswith(GZIP):
            stream = gzip.GzipFile(fileobj=whole)
            continue
        if hints.sheet and not head.startswith(WORKBOOK):
            _LOG.warning("%s has no sheets, so it is read whole", Path(name).name)
        if not (binary := binary_format(head)):
            return _read_text(whole, head, name, hints)
        if wrappings or not stream.seekable():
            stream = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            shutil.copyfileobj(whole, stream)
        if not (head.startswith(ZIP) and (member := _zipped_table(stream, hints.sheet))):
            return binary.read(stream, hints)
        stream, name = stack.enter_context(member), member.name
        hints = Hints(hints.column, None if hints.sheet == name else hints.sheet, hints.recognise)
    raise MolgaugeError("it is packed too many times over")


def _zipped_table(stream: IO[bytes], wanted: str | None) -> IO[bytes] | None:
    """The one table of an archive. None for a workbook, which is an archive too."""
    try:
        archive = zipfile.ZipFile(stream)
        names = archive.namelist()
        if any(name.startswith(("xl/", "META-INF/", "[Content_Types]")) for name in names):
            return None
        tables = [name for name in names if format_suffix(name) in TABLE_SUFFIXES]
        tables = [n for n in tables if not re.search(r"(?i)(^|/)(\.|read.?me|licen[cs]e)", n)]
        if wanted in names or len(tables) == 1:
            return archive.open(wanted if wanted in names else tables[0])
    except (RuntimeError, ValueError) as error:  # a password, or a method that Python lacks
        raise MolgaugeError("it is damaged or locked; unpack it first") from error
    if wanted:
        raise unknown("zipped table", wanted, tables)
    choice = f"; choose one as the sheet: {', '.join(tables[:15])}" if tables else ""
    raise MolgaugeError(f"the archive holds {len(tables) or 'no'} tables{choice}")


def _read_text(stream: IO[bytes], head: bytes, name: str, hints: Hints) -> Iterator[pa.Table]:
    found = chardet.detect(
        head, max_bytes=_HEAD_BYTES, include_encodings=_ENCODINGS, compat_names=False
    )
    if not (encoding := found["encoding"]):
        raise MolgaugeError(f"it is not a table in a known format or encoding; {_ADVICE}")
    if is_guessed := encoding == "cp1252":
        notice = "the file is not UTF-8; read it as Windows-1252. If that garbles its text, %s"
        _LOG.warning(notice, _ADVICE)
    # ASCII at the top is the start of UTF-8.
    lines = io.TextIOWrapper(stream, encoding.replace("ascii", "utf-8"), newline="")
    try:
        top = list(islice(lines, 4))
        for batch in text_format(top, name).read(chain(top, lines), hints):
            yield with_origin(batch, encoding_is_guessed=is_guessed)
    except UnicodeDecodeError as error:
        near = error.object[max(error.start - 30, 0) : error.end + 10].decode(errors="replace")
        raise MolgaugeError(f"{near!r} is not {lines.encoding} text; {_ADVICE}") from error


class _Rewound(io.RawIOBase):
    """A stream with its first bytes put back, since a pipe cannot seek."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._head.readinto(buffer) or self._rest.readinto(buffer)  # type: ignore[attr-defined]
