"""The large table of names and CAS numbers, which `recipes.names` cuts from PubChem's."""

from bisect import bisect_right
from functools import cache
from pathlib import Path
lazy from compression import zstd

TABLE = Path(__file__).parent / "data" / "names.tsv.zst"
"""Sorted lines: a `name_key`, a tab, and a SMILES or else `AMBIGUOUS` and some candidates."""
AMBIGUOUS = "?"
_PAGE = 4096


def look_up(key: bytes) -> str | None:
    text, firsts, starts = _pages()
    wanted = b"\n" + key + b"\t"
    page = max(bisect_right(firsts, wanted), 1)
    found = text.find(wanted, starts[page - 1], starts[page])
    if found < 0:
        return None
    return text[found + len(wanted) : text.index(b"\n", found + 1)].decode()


def has_right_check_digit(cas: str) -> bool:
    """Whether a CAS number's last digit fits the others.

    >>> has_right_check_digit("64-17-5"), has_right_check_digit("64-17-6")
    (True, False)
    """
    check, *digits = map(int, reversed(cas.replace("-", "")))
    return sum(place * digit for place, digit in enumerate(digits, 1)) % 10 == check


@cache
def _pages() -> tuple[bytes, list[bytes], list[int]]:
    """The text, each page's first key and where it starts. A dictionary would take too long."""
    text = zstd.decompress(TABLE.read_bytes())
    starts = [text.index(b"\n", at) for at in range(0, len(text) - _PAGE, _PAGE)]
    firsts = [text[start : text.index(b"\t", start) + 1] for start in starts]
    return text, firsts, [*starts, len(text)]
