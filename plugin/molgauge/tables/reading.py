"""Opening a file or standard input, and choosing its reader."""

import gzip
import io
import logging
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

lazy import pyarrow as pa
lazy from charset_normalizer import from_bytes

from molgauge.errors import MolgaugeError
from molgauge.tables.cells import Recogniser
from molgauge.tables.origins import joined, with_source
lazy from molgauge.tables.delimited import read_delimited
lazy from molgauge.tables.parquet import read_parquet
lazy from molgauge.tables.sdf import read_sdf
lazy from molgauge.tables.workbooks import read_workbook

SDF_SUFFIXES = (".sdf", ".sd", ".mol")
PARQUET_SUFFIXES = (".parquet", ".pq")

_HEAD_BYTES = 2**20
_CODECS = {"utf_8": "utf-8-sig", "utf_16": "utf-16", "cp1252": "cp1252"}
_GZIP, _PARQUET, _WORKBOOKS = b"\x1f\x8b", b"PAR1", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_batches(
    source: str | Path,
    column: str | None = None,
    *,
    sheet: str | None = None,
    recognise: Recogniser | None = None,
) -> Iterator[pa.Table]:
    """A file, or `-` for standard input, as one or more tables of one schema.

    `column`, the name of the structure column, helps to find the header below a title.
    """
    label = "standard input" if source == "-" else source
    try:
        with ExitStack() as stack:
            stream = sys.stdin.buffer if source == "-" else stack.enter_context(_open(source))
            for batch in _read(stream, format_suffix(source), column, sheet, stack):
                yield with_source(batch, Path(label).name)
    except FileNotFoundError as error:
        raise MolgaugeError(f"no such file: {source}") from error
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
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


def format_suffix(path: str | Path) -> str:
    """The extension that names the format: `.csv` for `A.CSV.gz`."""
    return Path(str(path).lower().removesuffix(".gz")).suffix


def _open(path: str | Path) -> IO[bytes]:
    return Path(path).open("rb")


def _read(
    stream: Any, suffix: str, column: str | None, sheet: str | None, stack: ExitStack
) -> Iterator[pa.Table]:
    # Ending on a whole line leaves no character cut in two.
    head = stream.read(_HEAD_BYTES) + stream.readline(_HEAD_BYTES)
    whole = io.BufferedReader(_Rewound(head, stream))
    if head.startswith(_GZIP):
        return _read(gzip.GzipFile(fileobj=whole), suffix, column, sheet, stack)
    if not head.startswith((_PARQUET, *_WORKBOOKS)):
        return _read_text(_lines(whole, head), suffix, column)
    if isinstance(stream, gzip.GzipFile) or not stream.seekable():
        stream = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(whole, stream)
    stream.seek(0)
    if head.startswith(_PARQUET):
        return read_parquet(stream)

    return read_workbook(stream, column, sheet)


def _read_text(lines: Iterator[str], suffix: str, column: str | None) -> Iterator[pa.Table]:

    top = list(islice(lines, 4))
    has_counts_line = len(top) == 4 and re.fullmatch(r"[ \d]+V[23]000\s*", top[3])
    if suffix in SDF_SUFFIXES or (has_counts_line and '"' not in top[0]):
        return read_sdf(chain(top, lines))
    return read_delimited(chain(top, lines), suffix, column)


def _lines(stream: IO[bytes], head: bytes) -> Iterator[str]:

    advice = "save it as CSV UTF-8"
    even = head + b"\n" * (len(head) % 2)  # as UTF-16 needs
    matches = from_bytes(even, cp_isolation=[*_CODECS], threshold=1e9, preemptive_behaviour=False)
    # The library's own ranking puts cp1252 before UTF-8 for some Chinese text.
    possible = {name for match in matches for name in match.could_be_from_charset}
    encoding = next((codec for name, codec in _CODECS.items() if name in possible), None)
    if encoding is None or head[:400].decode(encoding, "ignore").count("\0") > 2:
        raise MolgaugeError(f"it is not a table in a known format or encoding; {advice}")
    if encoding == "cp1252":
        logging.getLogger("molgauge").warning("the file is not UTF-8; read it as Windows-1252")
    count = 0
    try:
        for line in io.TextIOWrapper(stream, encoding, newline=""):
            count += 1
            yield line
    except UnicodeDecodeError as error:
        number = count + 1 + error.object[: error.start].count(b"\n")
        raise MolgaugeError(f"line {number} is not {error.encoding} text; {advice}") from error


class _Rewound(io.RawIOBase):
    """A stream with its first bytes put back, since a pipe cannot seek."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
