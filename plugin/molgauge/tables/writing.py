"""Writing tables to a file or to standard output."""

import gzip
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, redirect_stdout
from itertools import chain
from pathlib import Path
from typing import IO, Any

import numpy as np
from rdkit import rdBase
lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from molgauge.errors import MolgaugeError
from molgauge.tables.arrays import as_text, strings
from molgauge.tables.atomic import atomic_path
from molgauge.tables.cells import is_structure
from molgauge.tables.columns import MOL_BLOCK, UNDERSTOOD, distinct_names, share, structure_column
from molgauge.tables.destinations import check_destination
from molgauge.tables.reading import PARQUET_SUFFIXES, SDF_SUFFIXES, format_suffix
lazy from molgauge.tables.json_records import write_json
lazy from molgauge.tables.notations import as_smiles
lazy from molgauge.tables.parquet import write_parquet
lazy from molgauge.tables.sdf import write_sdf
lazy from molgauge.tables.xlsx import write_workbook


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
                _write(iter(batches), output, ".csv", structures)
            output.flush()
        except BrokenPipeError:
            raise
        except OSError as error:
            raise MolgaugeError(f"cannot write the output: {error.strerror or error}") from error
        return
    suffix = format_suffix(destination)
    check_destination(destination)
    with atomic_path(destination) as path, ExitStack() as stack:
        stream: Any = stack.enter_context(path.open("wb"))
        if str(destination).lower().endswith(".gz"):
            stream = stack.enter_context(gzip.GzipFile("", "wb", 4, stream, mtime=0))
        _write(iter(batches), stream, suffix, structures)


def _write(
    batches: Iterator[pa.Table], stream: IO[bytes], suffix: str, structures: str | None
) -> None:
    first = next(batches, None)
    if first is None:
        raise MolgaugeError("there is no table to write")
    batches = chain([first], batches)
    if suffix in PARQUET_SUFFIXES:
        write_parquet(first.schema, batches, stream)
    elif suffix == ".xlsx":
        write_workbook(first.schema, batches, stream)
    elif suffix == ".json":
        write_json(batches, stream)
    elif suffix in (".smi", *SDF_SUFFIXES):
        top = first.slice(0, 50)
        name = structure_column(top.column_names, lambda n: top[n].to_pylist(), structures)
        if suffix == ".smi":
            if UNDERSTOOD in top.column_names and share(top[name].to_pylist(), is_structure) < 0.5:
                name = UNDERSTOOD  # the user gave names
            _write_delimited((_smiles_first(batch, name) for batch in batches), stream, "\t")
        else:
            write_sdf(batches, stream, name)
    else:
        _write_delimited(batches, stream, "\t" if suffix in (".tsv", ".tab") else ",")


def _write_delimited(batches: Iterable[pa.Table], stream: IO[bytes], delimiter: str) -> None:
    for number, batch in enumerate(batches):
        if number == 0:
            stream.write(_lines([strings([name]) for name in batch.column_names], delimiter))
        if len(batch):
            stream.write(_lines([as_text(column) for column in batch.columns], delimiter))


def _lines(columns: list[pa.Array], delimiter: str) -> bytes:
    """Arrow's own CSV writer quotes either every text or none."""
    separator, quote, newline, nothing = strings([delimiter, '"', "\n", ""])
    special = f'{delimiter}"\r\n'
    is_alone = len(columns) == 1  # then an empty cell would be an empty line
    cells: list[pa.Array] = []
    for column in columns:
        content = _content(column)
        # Without quotes, a line that starts with one of these could pass for a comment.
        is_first = not cells and (b"#" in content or b"`" in content)
        if is_alone or is_first or any(character in content for character in special.encode()):
            pattern = f"[{special}]" + "|^[#`]" * is_first + r"|^\s*$" * is_alone
            needs_quotes = pc.match_substring_regex(column, pattern)
            escaped = pc.replace_substring(column, '"', '""')
            quoted = pc.binary_join_element_wise(quote, escaped, quote, nothing)
            column = pc.if_else(needs_quotes, quoted, column)
        cells.append(column)
    cells[-1] = pc.binary_join_element_wise(cells[-1], newline, nothing)
    return _content(pc.binary_join_element_wise(*cells, separator))


def _content(column: pa.Array) -> bytes:
    """The cells of a text column, end to end."""
    _, offsets, data = column.buffers()
    ends = np.frombuffer(offsets, np.int32, len(column) + 1, 4 * column.offset)
    return bytes(memoryview(data)[ends[0] : ends[-1]]) if data else b""


def _smiles_first(batch: pa.Table, structures: str) -> pa.Table:
    """A SMILES file has a line for each molecule, which starts with the SMILES."""
    others = [name for name in batch.column_names if name != structures]
    with rdBase.BlockLogs():
        smiles = strings(list(map(as_smiles, as_text(batch[structures]).to_pylist())))
    columns = [smiles, *(as_text(batch[name]) for name in others)]
    columns = [
        pc.replace_substring_regex(each, r"[\r\n\t]+", " ")
        if any(character in _content(each) for character in b"\r\n\t")
        else each
        for each in columns
    ]
    names = ["smiles" if structures.endswith(MOL_BLOCK) else structures, *others]
    return pa.Table.from_arrays(columns, distinct_names(names))
