"""The file formats: their extensions, how they are recognised, and their readers and writers."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

lazy import pyarrow as pa

from molgauge.errors import MolgaugeError
from molgauge.tables.column_search import structure_column
from molgauge.tables.headers import Hints
lazy from molgauge.tables.delimited import read_delimited
lazy from molgauge.tables.delimited_writer import write_delimited, write_smiles
lazy from molgauge.tables.json_records import read_json, write_json
lazy from molgauge.tables.parquet import read_parquet, write_parquet
lazy from molgauge.tables.sdf import read_sdf, write_sdf
lazy from molgauge.tables.workbooks import read_workbook
lazy from molgauge.tables.xlsx import write_workbook

type _Table = pa.Table  # a class would evaluate its annotations, and so load Arrow

GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"
WORKBOOK = (ZIP, b"\xd0\xcf\x11\xe0")


class Output(NamedTuple):
    """What a writer is given. `first` is the first of the `batches`."""

    batches: Iterator[_Table]
    stream: IO[bytes]
    first: _Table
    wanted: str | None

    def structures(self) -> str:
        top = self.first.slice(0, 50)
        return structure_column(top.column_names, lambda n: top[n].to_pylist(), self.wanted)


class Format(NamedTuple):
    """A format. Its reader and writer are lambdas, so that a library loads only when it is used.

    Attributes:
        suffixes: Its extensions, the usual one first.
        read: Takes a seekable stream if the format has `magic`, and else the lines of the text.
        write: None if it is only read.
        magic: The bytes that a binary file starts with.
        start: A pattern that tells the format from the first four lines of a text.
        place: What messages call the place of a row in the file.
    """

    suffixes: tuple[str, ...]
    read: Callable[[Any, Hints], Iterator[_Table]]
    write: Callable[[Output], None] | None = None
    magic: tuple[bytes, ...] = ()
    start: str = ""
    place: str = "line"


FORMATS = (
    Format(
        (".csv",),
        lambda lines, hints: read_delimited(lines, ".csv", hints),
        lambda out: write_delimited(out.batches, out.stream, ","),
    ),
    Format(
        (".tsv", ".tab"),
        lambda lines, hints: read_delimited(lines, ".tsv", hints),
        lambda out: write_delimited(out.batches, out.stream, "\t"),
    ),
    _TEXT := Format(
        (".txt",),
        lambda lines, hints: read_delimited(lines, ".txt", hints),
        lambda out: write_delimited(out.batches, out.stream, ","),
    ),
    Format(
        (".smi",),
        lambda lines, hints: read_delimited(lines, ".smi", hints),
        lambda out: write_smiles(out.batches, out.stream, out.structures(), out.first),
    ),
    Format(
        (".sdf", ".sd", ".mol"),
        lambda lines, _: read_sdf(lines),
        lambda out: write_sdf(out.batches, out.stream, out.structures()),
        start=r'[^"\n]*\n.*\n.*\n[ \d]+V[23]000\s*\Z',
    ),
    Format(
        (".xlsx",),
        lambda stream, hints: read_workbook(stream, hints),
        lambda out: write_workbook(out.first.schema, out.batches, out.stream),
        magic=WORKBOOK,
        place="row",
    ),
    Format(
        (".xlsm", ".xlsb", ".xls", ".ods"),
        lambda stream, hints: read_workbook(stream, hints),
        magic=WORKBOOK,
        place="row",
    ),
    Format(
        (".parquet", ".pq"),
        lambda stream, _: read_parquet(stream),
        lambda out: write_parquet(out.first.schema, out.batches, out.stream),
        magic=(b"PAR1",),
        place="row",
    ),
    Format(
        (".json",),
        lambda lines, _: read_json("".join(lines)),
        lambda out: write_json(out.batches, out.stream),
        start=r'\s*(\[\s*)?\{\s*"',
        place="row",
    ),
)
TABLE_SUFFIXES = tuple(suffix for each in FORMATS for suffix in each.suffixes)

# As delimited text, each line of these would pass for a row. Each has its extensions and its start.
_NOT_READ = {
    "a list of atoms and coordinates": (
        ".xyz .extxyz .pdb .ent .pdbqt .mol2 .cif .mmcif .gjf .gro",
        r" *\d+ *\n.*\n\s*[A-Z][a-z]?(\s+-?\d*\.\d+){3}"
        r"|(HEADER|COMPND)    \S|(.*\n)*(@<TRIPOS>|(ATOM  |HETATM)[ \d]{5} )",
    ),
    "a file of reactions": (".rdf .rxn", r"\$(RDFILE|RXN)"),
    "JSON Lines": (".jsonl .ndjson", r'\{ *".*\}\s*\n\{ *"'),
    "a drawing or a page in XML": (".cml .cdxml .mrv .xml", r"\s*<(\?xml|!(?i:doctype)|html)"),
}


def format_suffix(path: str | Path) -> str:
    """The extension that names the format: `.csv` for `A.CSV.gz`."""
    return Path(str(path).lower().removesuffix(".gz")).suffix


def named_format(path: str | Path) -> Format:
    """The format of a file's extension; plain text if that is unknown."""
    return next((each for each in FORMATS if format_suffix(path) in each.suffixes), _TEXT)


def binary_format(head: bytes) -> Format | None:
    return next((each for each in FORMATS if head.startswith(each.magic)), None)


def text_format(top: list[str], path: str) -> Format:
    """The format of a text, from its first four lines and its file's name."""
    start = "\n".join(line.rstrip("\r\n") for line in top)
    for what, (suffixes, pattern) in _NOT_READ.items():
        if format_suffix(path) in suffixes.split() or re.match(pattern, start):
            raise MolgaugeError(f"it is {what}, which is not read; save it as CSV or an SD file")
    named = named_format(path)
    found = (each for each in FORMATS if each.start and re.match(each.start, start))
    return named if named.start else next(found, _TEXT if named.magic else named)
