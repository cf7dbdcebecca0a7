"""The short lists: abbreviations, polymers, refrigerants, ions, and what is never one thing."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from molgauge_estimators.names.spelling import name_key

DATA = Path(__file__).parent / "data"

_REFRIGERANT = re.compile(rb"(?:r|h?c?f[co]|pfc|hc|freon)([ce]?\d.*)")
_IONS_IN_BRACKETS = re.compile(rb"\((.+?)\)(?:\((.+)\)|(.+))")
_SHORTEST_TO_CORRECT, _LONGEST_TO_CORRECT = 6, 40


def rows(name: str) -> Iterator[list[str]]:
    """The cells of each line of a list: an answer, and then the names that get it."""
    for line in (DATA / f"{name}.tsv").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            yield line.split("\t")


@cache
def answers(name: str) -> dict[bytes, str]:
    return {name_key(each): answer for answer, *names in rows(name) for each in names}


@cache
def usual_names() -> dict[str, str]:
    """By SMILES as the list writes them, which are canonical for small molecules."""
    return {smiles: name for smiles, name, *_ in reversed(list(rows("common")))}


def refrigerant(key: bytes) -> str | None:
    number = _REFRIGERANT.fullmatch(key)
    return answers("refrigerants").get(number[1]) if number else None


def ionic_liquid(key: bytes) -> str | None:
    """Any listed cation with any listed anion, as in [BMIM][BF4], BMIM-BF4 or their full names."""
    cations, anions = answers("cations"), answers("anions")
    if ions := _IONS_IN_BRACKETS.fullmatch(key):
        splits = [(ions[1], ions[2] or ions[3])]
    else:
        # Two letters, such as choline's Ch, would match the start of too many words.
        splits = [(key[:at], key[at:]) for at in range(4, min(len(key), _LONGEST_TO_CORRECT))]
    for cation, anion in splits:
        if cation in cations and anion in anions:
            return f"{cations[cation]}.{anions[anion]}"
    return None


def misspelt(key: bytes) -> str | None:
    """A common name that differs by one letter, to suggest but never to use."""
    if not _SHORTEST_TO_CORRECT <= len(key) <= _LONGEST_TO_CORRECT:
        return None
    return next(filter(None, map(_near_misses().get, _with_a_letter_less(key))), None)


@cache
def _near_misses() -> dict[bytes, str]:
    names = [name for _, *names in rows("common") for name in names]
    return {variant: name for name in names for variant in _with_a_letter_less(name_key(name))}


def _with_a_letter_less(key: bytes) -> list[bytes]:
    return [
        key,
        *(key[:at] + key[at + 1 :] for at in range(len(key)) if key[at : at + 1].isalpha()),
    ]
