"""Columns to append to a table. Their types never depend on the data."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from molgauge_structures import Floats

type Columns = dict[str, NDArray[Any]]
"""By name: floats with NaN, text objects with None, and masked booleans or integers."""

_DIGITS = 7


def free_prefix(prefixes: Sequence[str], suffixes: Iterable[str], taken: Collection[Any]) -> str:
    """The first prefix that makes no name already taken; the last one is numbered if need be."""
    numbered = (f"{prefixes[-1]}_{number}" for number in range(2, len(taken) + 3))
    return next(
        prefix
        for prefix in (*prefixes, *numbered)
        if not any(prefix + suffix in taken for suffix in suffixes)
    )


def prefixed(prefixes: Sequence[str], by_suffix: Columns, taken: Collection[Any]) -> Columns:
    """Columns under the first prefix that overwrites nothing."""
    prefix = free_prefix(prefixes, by_suffix, taken)
    return {prefix + suffix: cells for suffix, cells in by_suffix.items()}


def concatenated(pieces: Sequence[Columns]) -> Columns:
    """The rows of several sets of the same columns, one after another."""
    return {
        name: (np.ma if np.ma.isMaskedArray(first) else np).concatenate([p[name] for p in pieces])
        for name, first in pieces[0].items()
    }


def rounded(values: Floats) -> Floats:
    """To what single precision carries; further digits would differ from machine to machine."""
    with np.errstate(all="ignore"):
        scale = 10.0 ** np.clip(_DIGITS - 1 - np.floor(np.log10(np.abs(values))), 0, 300)
    return np.asarray(np.round(values * scale) / scale)
