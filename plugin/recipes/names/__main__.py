"""Rebuild the table of names from the `chemicals` package. Needs the `opsin` extra and Java."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping
from compression import zstd

from rdkit import rdBase

from molgauge_estimators.names import opsin
from molgauge_estimators.names.spelling import name_key
from molgauge_estimators.names.table import AMBIGUOUS, TABLE
from recipes.names.cleaning import Cleaner
from recipes.names.records import Record, handbook_names, read_records

_MOST_CANDIDATES = 6


def entries(
    records: list[Record], handbook: Mapping[str, str], readings: Mapping[str, opsin.Reading]
) -> dict[bytes, str]:
    """The answer for each key. Where two kinds of evidence give one, the later holds."""
    cleaner = Cleaner(records, handbook, readings)
    return (
        _undisputed(cleaner.trivial_names(from_handbook=False))
        | _refused(cleaner.disputed_names(from_handbook=False))
        | _refused(cleaner.ambiguous_names())
        | _undisputed(cleaner.trivial_names(from_handbook=True))
        | _undisputed(cleaner.systematic_names())
        | _refused(cleaner.disputed_names(from_handbook=True))
        | _undisputed(cleaner.cas_numbers())
    )


def _refused(names: Iterable[tuple[str, list[str]]]) -> dict[bytes, str]:
    return {
        name_key(name): AMBIGUOUS + "; ".join(candidates[:_MOST_CANDIDATES])
        for name, candidates in names
    }


def _undisputed(pairs: Iterable[tuple[str, str]]) -> dict[bytes, str]:
    structures = defaultdict(set)
    for name, smiles in pairs:
        structures[name_key(name)].add(smiles)
    return {key: found.pop() for key, found in structures.items() if len(found) == 1}


def write(table: Mapping[bytes, str]) -> None:
    lines = sorted(key + b"\t" + answer.encode() for key, answer in table.items())
    TABLE.write_bytes(zstd.compress(b"\n".join([b"", *lines, b""]), level=19))
    print(f"{len(lines):,} entries, {TABLE.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    if reason := opsin.why_unavailable():
        sys.exit(reason)
    records, handbook = read_records(), handbook_names()
    names = sorted({*handbook.values(), *(name for each in records for name in each.names)})
    with rdBase.BlockLogs():
        write(entries(records, handbook, dict(zip(names, opsin.read_names(names), strict=True))))
