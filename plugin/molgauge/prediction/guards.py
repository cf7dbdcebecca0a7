"""Keeping what a relation or a mixing rule gets wrong out of the results."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from molgauge.contract import Flag, Prediction, Property, Verdict
from molgauge.contract.faults import by_halves
from molgauge_structures import Ints

REFUSED = Verdict.REFUSED


def guarded(compute: Callable[[Ints], Prediction], count: int, what: str) -> Prediction:
    """`compute` of all the rows. Those on which it raises, or miscounts, are refused."""
    pieces, faults = by_halves(partial(_counted, compute), count)
    flags = [Flag([row], REFUSED, f"{what} failed: {fault}") for row, fault in faults.items()]
    whole = Prediction.assembled(count, pieces)
    return whole.flagged(flags) if flags else whole


def possible(target: Property, result: Prediction) -> Prediction:
    """With what lies beyond the property's limits withheld."""
    lowest, highest = target.possible
    is_possible = (lowest < result.values) & (result.values < highest)
    result = replace(
        result, low=np.maximum(result.low, lowest), high=np.minimum(result.high, highest)
    )
    return result.flagged([Flag(~is_possible, REFUSED, f"no possible {target.title} follows")])


def _counted(compute: Callable[[Ints], Prediction], rows: Ints) -> Prediction:
    result = compute(rows)
    if {np.shape(each) for each in (result.values, result.low, result.high)} != {(len(rows),)}:
        raise ValueError(f"it returned {np.size(result.values)} values, not {len(rows)}")
    return result
