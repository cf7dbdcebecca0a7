"""Reading and writing SD files. Records are handled as text, so a bad one stays a row."""

import json
import re
import tempfile
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import IO

import pyarrow as pa
from rdkit import Chem, rdBase

from molgauge.errors import MolgaugeError
from molgauge.tables.arrays import as_text, in_batches
from molgauge.tables.columns import MOL_BLOCK, distinct_names
from molgauge.tables.notations import as_mol_block, one_line

TITLE = "title"

_FIELD = re.compile(r">[^<]*<(.*)>|>\s*(DT\d+)")


def read_sdf(lines: Iterable[str]) -> Iterator[pa.Table]:
    """The title, the data fields and the MOL block of each record."""
    # The last record may bring a new field, so the rows wait on disk until all are known.
    with tempfile.TemporaryFile("w+", encoding="ascii") as waiting:
        places: dict[tuple[str, int], int] = {}
        for record in _records(lines):
            block, fields = _split(record)
            values = {places.setdefault(key, len(places)): text for key, text in fields.items()}
            print(json.dumps([record[0], block, values]), file=waiting)
        if not waiting.tell():
            raise MolgaugeError("it is empty")
        waiting.seek(0)
        names = distinct_names([name for name, _ in places])
        title, block = (f"sdf_{name}" if name in names else name for name in (TITLE, MOL_BLOCK))
        keys = [str(place) for place in places.values()]
        rows = (
            [first, *(values.get(key, "") for key in keys), text]
            for first, text, values in map(json.loads, waiting)
        )
        yield from in_batches(distinct_names([title, *names, block]), rows)


def _records(lines: Iterable[str]) -> Iterator[list[str]]:
    record: list[str] = []
    start = 1
    for line in lines:
        if line.rstrip() == "$$$$":
            if any(map(str.strip, record)):
                yield _single(record, start)
            start += len(record) + 1
            record = []
        else:
            record.append(line.rstrip("\r\n"))
    if any(map(str.strip, record)):
        is_mol_file = "\n".join(record).rstrip().endswith("M  END")
        if not is_mol_file and (record[-1].strip() or "M  END" not in map(str.rstrip, record)):
            raise MolgaugeError(f"the record at line {start} has no closing $$$$; is it cut short?")
        yield _single(record, start)


def _single(record: list[str], start: int) -> list[str]:
    """RDKit would read the first of two MOL blocks, and ignore the other."""
    block = takewhile(lambda line: not line.startswith(">"), record[1:])
    if sum(line.startswith("M  END") for line in block) > 1:
        raise MolgaugeError(f"the molecules from line {start} on have no $$$$ between them")
    return record


def _split(record: list[str]) -> tuple[str, dict[tuple[str, int], str]]:
    """The MOL block, and each field under its name and the count of namesakes before it."""
    end = next((i for i, line in enumerate(record) if i and _FIELD.match(line)), len(record))
    fields: dict[tuple[str, int], list[str]] = {}
    value: list[str] = []
    for line in record[end:]:
        if (match := _FIELD.match(line)) and (not value or not value[-1].strip()):
            name = match[1] or match[2] or ""
            copy = next(copy for copy in range(len(record)) if (name, copy) not in fields)
            value = fields[name, copy] = []
        else:
            value.append(line)
    block = "\n".join(record[:end]).rstrip() + "\n"
    return block, {key: "\n".join(value).rstrip() for key, value in fields.items()}


def write_sdf(batches: Iterable[pa.Table], stream: IO[bytes], structures: str) -> None:
    empty = Chem.MolToMolBlock(Chem.Mol())
    for batch in batches:
        columns = [as_text(column).to_pylist() for column in batch.columns]
        records = []
        with rdBase.BlockLogs():
            for cells in zip(*columns, strict=True):
                fields = dict(zip(batch.column_names, cells, strict=True))
                records.append(_record(fields, structures, empty))
        stream.write("".join(records).encode())


def _record(fields: dict[str, str], structures: str, empty: str) -> str:
    block = as_mol_block(fields[structures]) or empty
    if block == fields[structures]:
        del fields[structures]
    title, _, body = block.partition("\n")
    if TITLE in fields and fields[TITLE] == one_line(fields[TITLE]):
        title = fields.pop(TITLE)
    data = (f">  <{one_line(name)}>\n{_guarded(value)}\n\n" for name, value in fields.items())
    return f"{_guarded(title)}\n{body.rstrip()}\n{''.join(data)}$$$$\n"


def _guarded(value: str) -> str:
    """An empty line would end the field, and `$$$$` the record: a space goes before each."""
    if "\n" not in value and "\r" not in value and "$$$$" not in value:
        return value
    lines = re.split(r"\r\n?|\n", value)
    return "\n".join(f" {x}" if not x or x.startswith(("$$$$", ">")) else x for x in lines)
