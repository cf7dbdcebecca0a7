"""Telling files from substances that are typed out, and opening the files."""

import itertools
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

lazy import pyarrow as pa

from molgauge.contract import MolgaugeError
from molgauge.inputs.resolving import recogniser
from molgauge.progress import no_progress, progress_bar, working
from molgauge.registry import Registry
from molgauge.tables import TABLE_SUFFIXES, read_batches, strings_table

TYPED_COLUMN = "smiles"
"""The column name of structures that came without a table."""
TABLE_ENDINGS = (*TABLE_SUFFIXES, ".gz", ".zip")
# Outside brackets no SMILES holds these letters, so with a dot or a slash they make a path.
_PATH = re.compile(r"(?!\s*InChI=|.*(?:[\[|\n]| \+ ))(?=.*[./\\]).*[ad-kmqt-z_]", re.DOTALL)


def input_tables(
    inputs: Sequence[str | Path],
    column: str | None = None,
    *,
    sheet: str | None = None,
    registry: Registry | None = None,
) -> Iterator[pa.Table]:
    """The rows of some files in batches, or of substances typed out, for `Calculator.run`.

    Args:
        inputs: Files with the same columns, `-` for standard input; or structures and names.
        column: The structure column, which helps to find the header below a title.
        sheet: The sheet of a workbook.
        registry: The plugins whose resolvers know a column of names; by default, those installed.

    Raises:
        MolgaugeError: A file is missing or unreadable, or the files differ in their columns.
    """
    texts = list(map(str, inputs))
    # Not pathlib, which raises on a SMILES that is too long for a file's name.
    if not any(t == "-" or os.path.exists(t) or is_file_name(t, registry) for t in texts):  # noqa: PTH110
        return iter([strings_table({TYPED_COLUMN: texts})])
    for folder in filter(os.path.isdir, texts):
        raise MolgaugeError(f"{folder} is a folder; only `predict` with -o FOLDER/ takes one")
    streams = [read_batches(t, column, sheet=sheet, recognise=recogniser(registry)) for t in texts]
    with working(no_progress if "-" in texts else progress_bar, "Reading"):  # a person may type
        firsts = [next(stream) for stream in streams]
    for name, first in zip(texts, firsts, strict=True):
        if first.schema != firsts[0].schema:
            raise MolgaugeError(f"{name} and {texts[0]} have different columns; run them apart")
    return (*itertools.chain([first], rest) for first, rest in zip(firsts, streams, strict=True))


def is_file_name(text: str, registry: Registry | None = None) -> bool:
    """Whether a text names a file, perhaps a missing one, and not a substance."""
    if text.lower().endswith(TABLE_ENDINGS):
        return True
    return len(text) < 5000 and bool(_PATH.match(text)) and not recogniser(registry)(text)
