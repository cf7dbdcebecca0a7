"""Writing tables to a file or to standard output."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, redirect_stdout
from itertools import chain
from pathlib import Path
from typing import IO, Any
lazy import gzip

lazy import pyarrow as pa

from molgauge.errors import MolgaugeError
from molgauge.tables.atomic import atomic_path
from molgauge.tables.destinations import check_destination
from molgauge.tables.formats import Output, named_format


def write_batches(
    batches: Iterable[pa.Table], destination: str | Path | None, structures: str | None = None
) -> None:
    """Write tables of one schema in the format of the extension; without one, as CSV.

    Args:
        batches: The tables.
        destination: A path. None and `-` mean standard output.
        structures: The column that SMILES and SD files draw on, if it is known.

    Raises:
        MolgaugeError: If `check_destination` objects, or writing fails. The old file is kept.
    """
    if destination is None or str(destination) in ("-", "/dev/stdout"):
        sys.stdout.flush()
        output = sys.stdout.buffer
        try:
            with redirect_stdout(sys.stderr):  # what a plugin prints must not join the table
                _write(iter(batches), output, "-", structures)
            output.flush()
        except BrokenPipeError:
            raise
        except OSError as error:
            raise MolgaugeError(f"cannot write the output: {error.strerror or error}") from error
        return
    check_destination(destination)
    with atomic_path(destination) as path, ExitStack() as stack:
        stream: Any = stack.enter_context(path.open("wb"))
        if str(destination).lower().endswith(".gz"):
            stream = stack.enter_context(gzip.GzipFile("", "wb", 4, stream, mtime=0))
        _write(iter(batches), stream, destination, structures)


def _write(
    batches: Iterator[pa.Table], stream: IO[bytes], path: str | Path, structures: str | None
) -> None:
    first = next(batches, None)
    if first is None:
        raise MolgaugeError("there is no table to write")
    write = named_format(path).write
    assert write, "the destination was checked"
    write(Output(chain([first], batches), stream, first, structures))
