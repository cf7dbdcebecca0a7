"""The large table of names and CAS numbers, which `recipes.names` cuts from PubChem's."""

from bisect import bisect_left
from functools import cache
from pathlib import Path
lazy from compression import zstd

TABLE = Path(__file__).parent / "data" / "names.tsv.zst"
"""Sorted lines: a `name_key`, a tab, and a SMILES or else `AMBIGUOUS` and some candidates."""
AMBIGUOUS = "?"


def look_up(key: bytes) -> str | None:
    lines, start = _lines(), key + b"\t"
    line = lines[bisect_left(lines, start, hi=len(lines) - 1)]
    return line[len(start) :].decode() if line.startswith(start) else None


def has_right_check_digit(cas: str) -> bool:
    """Whether a CAS number's last digit fits the others.

    >>> has_right_check_digit("64-17-5"), has_right_check_digit("64-17-6")
    (True, False)
    """
    check, *digits = map(int, reversed(cas.replace("-", "")))
    return sum(place * digit for place, digit in enumerate(digits, 1)) % 10 == check


@cache
def _lines() -> list[bytes]:
    # Searching sorted lines saves the time of making a dictionary, which is most of the load.
    return zstd.decompress(TABLE.read_bytes()).split(b"\n")
