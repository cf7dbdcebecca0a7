"""The columns that a prediction appends, by the ends of their names."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from molgauge.contract import Verdict
from molgauge.prediction.assessment import Assessment
from molgauge_structures import Bools, Floats

type Columns = dict[str, NDArray[Any]]
"""Floats with NaN, text objects with None, and masked booleans: types never depend on the data."""

_VERDICT_NAMES = np.array([verdict.name.lower() for verdict in Verdict], object)
_DIGITS = 7


def prediction_columns(result: Assessment, estimator_ids: NDArray[Any], trained: Bools) -> Columns:
    notes = np.full(len(result.values), None, object)
    notes[list(result.reasons)] = ["; ".join(reasons) for reasons in result.reasons.values()]
    values, low, high = rounded(np.stack([result.values, result.low, result.high]))
    return {
        "_pred": values,
        "_low": low,
        "_high": high,
        "_domain": _VERDICT_NAMES[result.verdicts],
        "_model": estimator_ids,
        "_in_training": np.ma.MaskedArray(result.in_training, ~trained),
        "_note": notes,
    }


def neighbour_columns(smiles: NDArray[Any], measured: Floats, similarity: Floats) -> Columns:
    """From arrays of shape (rows, neighbours)."""
    columns: Columns = {}
    for rank in range(smiles.shape[1]):
        columns[f"_neighbour{rank + 1}"] = smiles[:, rank]
        columns[f"_neighbour{rank + 1}_measured"] = rounded(measured[:, rank])
        columns[f"_neighbour{rank + 1}_similarity"] = similarity[:, rank].round(3)
    return columns


def concatenated(pieces: list[Columns]) -> Columns:
    return {
        name: (np.ma if np.ma.isMaskedArray(first) else np).concatenate([p[name] for p in pieces])
        for name, first in pieces[0].items()
    }


def rounded(values: Floats) -> Floats:
    """To what single precision carries; further digits would differ from machine to machine."""
    with np.errstate(all="ignore"):
        scale = 10.0 ** np.clip(_DIGITS - 1 - np.floor(np.log10(np.abs(values))), 0, 300)
    return np.asarray(np.round(values * scale) / scale)
