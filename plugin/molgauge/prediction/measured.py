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
_STEEP_TOLERANCE = 0.05
"""In K. A vapour pressure or a viscosity can change by a tenth in one kelvin."""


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
                measured_at, wanted = table.conditions[name][entries], conditions[name][rows]
                fits &= ~CONDITIONS[name].differs(measured_at, wanted)
            rows, entries = rows[fits], entries[fits]
            gap = _gaps(target, table.conditions.kelvin[entries], conditions.kelvin[rows])
            rows, below, above = _bracketed(rows, entries, gap)
            values[rows] = _interpolated(table, column, below, above, conditions.kelvin[rows])
            sources[rows] = _citations(table, below, above)
    return values, sources


def nearest(
    registry: Registry, target: Property, molecules: Molecules, celsius: Floats
) -> tuple[Floats, Floats]:
    """For each row the value measured nearest to its temperature, and at which; or NaN.

    The other conditions are at their reference. The first table that has a value gives it.
    """
    values, measured_at = np.full((2, len(molecules)), np.nan)
    for table in registry.measurements if len(molecules) else ():
        for column in (c for c, each in enumerate(table.properties) if each.is_same(target)):
            rows, entries = _pairs(table, column, molecules.graphs.key)
            conditions = table.conditions.take(entries)
            gap = np.abs(conditions.celsius - celsius[rows])
            fits = np.isnan(values[rows]) & np.isfinite(gap)
            for name in target.relations:
                fits &= ~conditions.off_reference(name)
            order = np.flatnonzero(fits)[np.lexsort((gap[fits], rows[fits]))]
            best = order[np.unique(rows[order], return_index=True)[1]]
            values[rows[best]] = table.values[entries[best], column]
            measured_at[rows[best]] = conditions.celsius[best]
    return values, measured_at


@lru_cache(maxsize=64)
def _index(table: Measurements, column: int) -> tuple[Hashes, Ints]:
    keys = table.molecules.graphs.key if table.keys is None else table.keys
    entries = np.flatnonzero(np.isfinite(table.values[:, column]))
    # Where the temperature hardly matters, the one nearest to the reference is shown.
    off_reference = np.abs(table.conditions.celsius[entries] - TEMPERATURE.reference)
    entries = entries[np.lexsort((off_reference, keys[entries]))]
    return keys[entries], entries


def _pairs(table: Measurements, column: int, wanted: Hashes) -> tuple[Ints, Ints]:
    """Each row with each of the table's entries for its molecule."""
    keys, entries = _index(table, column)
    starts, ends = np.searchsorted(keys, wanted), np.searchsorted(keys, wanted, "right")
    rows = np.repeat(np.arange(len(wanted)), ends - starts)
    return rows, entries[np.arange(len(rows)) - np.searchsorted(rows, rows) + starts[rows]]


def _gaps(target: Property, measured_at: Floats, wanted: Floats) -> Floats:
    """How much warmer each measurement was, in K; 0 where that makes no difference."""
    if not target.varies_with_temperature:
        return np.zeros(len(wanted))
    gap = measured_at - wanted
    tolerance = _STEEP_TOLERANCE if target.logarithmic else TEMPERATURE.tolerance
    return np.where(np.abs(gap) <= tolerance, 0, gap)


def _bracketed(rows: Ints, entries: Ints, gap: Floats) -> tuple[Ints, Ints, Ints]:
    """The rows with a measurement on either side, and those two. An exact one is both."""
    sides = []
    for is_on_side in (gap <= 0, gap >= 0):
        pairs = np.flatnonzero(is_on_side)
        pairs = pairs[np.lexsort((np.abs(gap[pairs]), rows[pairs]))]
        sides.append(pairs[np.unique(rows[pairs], return_index=True)[1]])
    _, first, second = np.intersect1d(rows[sides[0]], rows[sides[1]], return_indices=True)
    below, above = sides[0][first], sides[1][second]
    is_near = gap[above] - gap[below] <= _WIDEST_GAP + TEMPERATURE.tolerance
    return rows[below[is_near]], entries[below[is_near]], entries[above[is_near]]


def _interpolated(
    table: Measurements, column: int, below: Ints, above: Ints, kelvin: Floats
) -> Floats:
    """Linear in T. What spans decades is taken as a logarithm that is linear in 1/T."""
    one, other = table.values[below, column], table.values[above, column]
    cold, warm = table.conditions.kelvin[below], table.conditions.kelvin[above]
    share = np.divide(kelvin - cold, warm - cold, out=np.zeros(len(one)), where=below != above)
    if table.properties[column].logarithmic:
        return np.asarray(one * (other / one) ** np.where(share > 0, share * warm / kelvin, 0))
    return np.asarray(one + share * (other - one))


def _citations(table: Measurements, below: Ints, above: Ints) -> Objects:
    cited = (
        np.full(len(table), "a plugin's table", object) if table.sources is None else table.sources
    )
    citations, celsius = cited[below], table.conditions.celsius
    for row in np.flatnonzero(below != above).tolist():
        one, other = below[row], above[row]
        span = f"{celsius[one]:.4g} and {celsius[other]:.4g} °C"
        both = "; ".join(dict.fromkeys((cited[one], cited[other])))
        citations[row] = f"interpolated between {span}: {both}"
    return citations
