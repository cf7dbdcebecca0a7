"""The shipped table of measured values, which `recipes.measured` builds."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from molgauge import Conditions, Measurements, Molecules, Property

TABLE = Path(__file__).parent / "measured.npz"
"""An array for each column, sorted by property. A column of texts holds positions in NAME_texts."""


def shipped_measurements(properties: Iterable[Property]) -> Iterator[Measurements]:
    """A table for each of these properties that has measured values."""
    with np.load(TABLE) as file:
        columns = dict(file)
    names, smiles, sources = (
        np.array(columns[f"{name}_texts"].tobytes().decode().split("\n"), object)
        for name in ("property", "smiles", "source")
    )
    ends = np.searchsorted(columns["property"], np.arange(len(names) + 1))
    spans = dict(zip(names, map(slice, ends[:-1], ends[1:], strict=True), strict=True))
    for each in properties:
        if rows := spans.get(each.name):
            count = rows.stop - rows.start
            conditions = {name: columns[name][rows] for name in ("temperature", "wavelength")}
            yield Measurements(
                Molecules(smiles[columns["smiles"][rows]].tolist()),
                columns["value"][rows, None],
                (each,),
                Conditions(count, {n: c for n, c in conditions.items() if not np.isnan(c[0])}),
                rows=np.arange(count),
                sources=sources[columns["source"][rows]],
                keys=columns["key"][rows],
            )
