"""Looking up what has been measured for some substances at their conditions."""

from functools import lru_cache

import numpy as np

from molgauge.contract import TEMPERATURE, Conditions, Measurements, Property
from molgauge.contract.conditions import CONDITIONS
from molgauge.contract.prediction import Objects
from molgauge.registry import Registry
from molgauge_structures import Floats, Hashes, Ints, Molecules

_WIDEST_GAP = 30
"""In K, between two measurements that are interpolated."""


def look_up(
    registry: Registry, target: Property, molecules: Molecules, conditions: Conditions
) -> tuple[Floats, Objects]:
    """For each row a value, or NaN, and its source. The first table that has one gives it."""
    values, sources = np.full(len(molecules), np.nan), np.full(len(molecules), None, object)
    for table in registry.measurements if len(molecules) else ():
        for column in (c for c, each in enumerate(table.properties) if each.is_same(target)):
            rows, entries = _pairs(table, column, molecules.graphs.key)
            fits = np.isnan(values[rows])
            for name in target.relations:
                fits &= ~CONDITIONS[name].differs(
                    table.conditions[name][entries], conditions[name][rows]
                )
            rows, entries = rows[fits], entries[fits]
            gap = table.conditions.celsius[entries] - conditions.celsius[rows]
            gap = gap if target.varies_with_temperature else np.zeros(len(rows))
            rows, below, above, share = _bracketed(rows, entries, gap)
            one, other = table.values[below, column], table.values[above, column]
            between = (
                one * (other / one) ** share if target.logarithmic else one + share * (other - one)
            )
            cited = (
                np.full(len(table), "a plugin's table", object)
                if table.sources is None
                else table.sources
            )
            values[rows] = between
            sources[rows] = [
                cited[a]
                if a == b
                else "interpolated from " + " and ".join(dict.fromkeys(cited[[a, b]]))
                for a, b in zip(below.tolist(), above.tolist(), strict=True)
            ]
    return values, sources


@lru_cache(maxsize=64)
def _index(table: Measurements, column: int) -> tuple[Hashes, Ints]:
    keys = table.molecules.graphs.key if table.keys is None else table.keys
    entries = np.flatnonzero(np.isfinite(table.values[:, column]))
    entries = entries[np.argsort(keys[entries], kind="stable")]
    return keys[entries], entries


def _pairs(table: Measurements, column: int, wanted: Hashes) -> tuple[Ints, Ints]:
    """Each row with each of the table's entries for its molecule."""
    keys, entries = _index(table, column)
    starts, ends = np.searchsorted(keys, wanted), np.searchsorted(keys, wanted, "right")
    rows = np.repeat(np.arange(len(wanted)), ends - starts)
    return rows, entries[np.arange(len(rows)) - np.searchsorted(rows, rows) + starts[rows]]


def _bracketed(rows: Ints, entries: Ints, gap: Floats) -> tuple[Ints, Ints, Ints, Floats]:
    """The rows with a measurement on either side, those two, and how far between them it lies."""
    is_same = np.abs(gap) <= TEMPERATURE.tolerance
    sides = []
    for is_on_side in (is_same | (gap < 0), is_same | (gap > 0)):
        pairs = np.flatnonzero(is_on_side)
        pairs = pairs[np.lexsort((np.abs(gap[pairs]), rows[pairs]))]
        sides.append(pairs[np.unique(rows[pairs], return_index=True)[1]])
    _, first, second = np.intersect1d(rows[sides[0]], rows[sides[1]], return_indices=True)
    below, above = sides[0][first], sides[1][second]
    below, above = (each[gap[above] - gap[below] <= _WIDEST_GAP] for each in (below, above))
    share = -gap[below] / np.where(below == above, np.inf, gap[above] - gap[below])
    return rows[below], entries[below], entries[above], share
