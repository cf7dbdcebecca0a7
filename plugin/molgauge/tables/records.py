"""Records as columns whose types do not depend on what the records hold."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray


def record_columns(
    types: Mapping[str, Any], records: Iterable[Mapping[str, Any] | Sequence[Any]] = ()
) -> dict[str, NDArray[Any]]:
    """A column for each of `types`: `str`, `float`, `int` or `bool`, each also with `| None`.

    A record is a mapping, or a tuple in the order of `types`. A missing cell becomes None in text,
    NaN among floats, and masked otherwise.
    """
    rows = [r if isinstance(r, Mapping) else dict(zip(types, r, strict=True)) for r in records]
    return {
        name: _column((get_args(kind) or [kind])[0], [row.get(name) for row in rows])
        for name, kind in types.items()
    }


def _column(kind: type, cells: list[Any]) -> NDArray[Any]:
    if kind is str:
        return np.array([None if cell is None else str(cell) for cell in cells], object)
    if kind is float:
        return np.array([np.nan if cell is None else cell for cell in cells], float)
    missing = np.array([cell is None for cell in cells], bool)
    return np.ma.MaskedArray(np.array([cell or 0 for cell in cells], kind), missing)
