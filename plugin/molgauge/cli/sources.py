"""INPUT on the command line: files, standard input, or structures typed out."""

import itertools
import os
from collections.abc import Iterator, Sequence

lazy import pyarrow as pa

from molgauge.contract import MolgaugeError
from molgauge.inputs import TYPED_COLUMN, is_file_name
from molgauge.tables import read_batches, strings_table


def input_batches(inputs: Sequence[str], column: str | None) -> tuple[pa.Table, Iterator[pa.Table]]:
    """The first batch, to look at, and all the batches."""
    files = [text for text in inputs if _is_file(text)]
    if not files:
        table = strings_table({TYPED_COLUMN: list(inputs)})
        return table, iter([table])
    for folder in filter(os.path.isdir, files):
        raise MolgaugeError(f"{folder} is a folder; only `predict` with -o FOLDER/ takes one")
    streams = [read_batches(name, column) for name in inputs]
    firsts = [next(stream) for stream in streams]
    for name, first in zip(inputs, firsts, strict=True):
        if first.schema != firsts[0].schema:
            raise MolgaugeError(f"{name} and {inputs[0]} have different columns; run them apart")
    rejoined = (itertools.chain([first], rest) for first, rest in zip(firsts, streams, strict=True))
    return firsts[0], (*each for each in rejoined)


def _is_file(text: str) -> bool:
    exists = os.path.exists(text)  # noqa: PTH110  (pathlib raises on a SMILES too long for a name)
    return text == "-" or exists or is_file_name(text)
