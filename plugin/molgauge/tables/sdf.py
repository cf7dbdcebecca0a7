"""Reading and writing SD files. Records are handled as text, so a bad one stays a row."""

import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import batched, chain
from typing import IO

import pyarrow as pa
from rdkit import Chem, rdBase

from molgauge.errors import MolgaugeError
from molgauge.tables.arrays import BATCH_ROWS, as_text, spelled_schema, spelled_table
from molgauge.tables.column_search import MOL_BLOCK, UNDERSTOOD, distinct_names
from molgauge.tables.notations import as_mol_block, one_line
from molgauge.tables.origins import runs, with_faults, with_origin

TITLE = "title"

_FIELD = re.compile(r">[^<]*<(.*)>|>\s*(DT\d+)")
_SURE_FIELD = re.compile(r"> +<[^<>]+>\s*(\(\w+\)\s*)?")  # even with no blank line above it
_GUARDED = re.compile(r" *(\$\$\$\$|>[^<]*<|>\s*DT|$)")
_MAY_NEED_GUARDS = re.compile(r"[\r\n$>]")
_DOUBLE = "two molecules have no $$$$ between them"


def read_sdf(lines: Iterable[str]) -> Iterator[pa.Table]:
    """The title, the data fields and the MOL block of each record."""
    # The last record may bring a new field, so the rows wait on disk until all are known.
    with tempfile.TemporaryFile("w+", encoding="ascii") as waiting:
        places: dict[tuple[str, int], int] = {}
        for line, record in _records(lines):
            block, fields, is_double = _split(record)
            values = {places.setdefault(key, len(places)): text for key, text in fields.items()}
            print(json.dumps([line, is_double, record[0], block, values]), file=waiting)
        if not waiting.tell():
            raise MolgaugeError("it is empty")
        waiting.seek(0)
        names = distinct_names([name for name, _ in places])
        title, block = (f"sdf_{name}" if name in names else name for name in (TITLE, MOL_BLOCK))
        schema = spelled_schema(distinct_names([title, *names, block]))
        keys = [str(place) for place in places.values()]
        for batch in batched(map(json.loads, waiting), BATCH_ROWS, strict=False):
            rows = [[a, *(values.get(key, "") for key in keys), b] for _, _, a, b, values in batch]
            faults = {row: _DOUBLE for row, record in enumerate(batch) if record[1]}
            starts = runs(record[0] for record in batch)
            yield with_faults(with_origin(spelled_table(schema, rows), lines=starts), faults)


def _records(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line number, and its lines. The last may lack its `$$$$`."""
    record: list[str] = []
    for number, line in enumerate(chain(lines, ["$$$$"]), 1):
        if line.rstrip() == "$$$$":
            if any(map(str.strip, record)):
                yield number - len(record), record
            record = []
        else:
            record.append(line.rstrip("\r\n"))


def _split(record: list[str]) -> tuple[str, dict[tuple[str, int], str], bool]:
    """The MOL block, the fields, and whether a second molecule follows with no `$$$$` before it.

    A field goes under its name and the count of namesakes before it.
    """
    end = next((i for i, line in enumerate(record) if i and _FIELD.match(line)), len(record))
    fields: dict[tuple[str, int], list[str]] = {}
    copies: Counter[str] = Counter()
    value: list[str] = []
    for line in record[end:]:
        is_due = not value or not value[-1].strip() or _SURE_FIELD.fullmatch(line)
        if is_due and (match := _FIELD.match(line)):
            name = match[1] or match[2] or ""
            value = fields[name, copies[name]] = []
            copies[name] += 1
        else:
            value.append(line)
    block = "\n".join(record[:end]).rstrip() + "\n"
    strays = (value[value.index("", 1) :] for value in fields.values() if "" in value[1:])
    is_double = block.count("\nM  END") > 1 or any("M  END" in lines for lines in strays)
    return block, {key: _unguarded(value) for key, value in fields.items()}, is_double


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
    block = as_mol_block(fields[structures]) or as_mol_block(fields.get(UNDERSTOOD, "")) or empty
    if block == fields[structures]:
        del fields[structures]
    title, _, body = block.partition("\n")
    key = f"sdf_{TITLE}" if f"sdf_{TITLE}" in fields else TITLE
    name = fields.get(key, "\n")
    if name == one_line(name) and name.strip() != "$$$$" and title.strip() in ("", name.strip()):
        title = fields.pop(key)
    data = (f">  <{one_line(name)}>\n{_guarded(value)}\n\n" for name, value in fields.items())
    return f"{title}\n{body.rstrip()}\n{''.join(data)}$$$$\n"


def _guarded(value: str) -> str:
    """A line that would end the field or the record, or start another, gets a space before it."""
    if not _MAY_NEED_GUARDS.search(value):
        return value
    return "\n".join(f" {x}" if _GUARDED.match(x) else x for x in re.split(r"\r\n?|\n", value))


def _unguarded(lines: list[str]) -> str:
    while lines and not lines[-1].strip():
        lines.pop()
    return "\n".join(x.removeprefix(" ") if _GUARDED.match(x) else x for x in lines)
