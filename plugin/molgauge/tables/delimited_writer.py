"""Writing CSV, TSV and SMILES files."""

from collections.abc import Iterable
from typing import IO

import numpy as np
import pyarrow as pa
from pyarrow._compute import MatchSubstringOptions, ReplaceSubstringOptions
from rdkit import rdBase

from molgauge.tables.arrays import as_text, compute, strings
from molgauge.tables.cells import is_structure
from molgauge.tables.column_search import MOL_BLOCK, UNDERSTOOD, distinct_names, share
lazy from molgauge.tables.notations import as_smiles


def write_smiles(
    batches: Iterable[pa.Table], stream: IO[bytes], structures: str, first: pa.Table
) -> None:
    top = first[structures][:50].to_pylist()
    if UNDERSTOOD in first.column_names and share(top, is_structure) < 0.5:
        structures = UNDERSTOOD  # the user gave names
    write_delimited((_smiles_first(batch, structures) for batch in batches), stream, "\t")


def write_delimited(batches: Iterable[pa.Table], stream: IO[bytes], delimiter: str) -> None:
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
            needs_quotes = compute(
                "match_substring_regex", column, options=MatchSubstringOptions(pattern)
            )
            escaped = compute(
                "replace_substring", column, options=ReplaceSubstringOptions('"', '""')
            )
            quoted = _joined(quote, escaped, quote, nothing)
            column = compute("if_else", needs_quotes, quoted, column)
        cells.append(column)
    cells[-1] = _joined(cells[-1], newline, nothing)
    return _content(_joined(*cells, separator))


def _joined(*columns_and_separator: pa.Array | pa.Scalar) -> pa.Array:
    return compute("binary_join_element_wise", *columns_and_separator)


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
        compute("replace_substring_regex", each, options=ReplaceSubstringOptions(r"[\r\n\t]+", " "))
        if any(character in _content(each) for character in b"\r\n\t")
        else each
        for each in columns
    ]
    names = ["smiles" if structures.endswith(MOL_BLOCK) else structures, *others]
    return pa.Table.from_arrays(columns, distinct_names(names))
