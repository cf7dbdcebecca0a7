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


def with_doubts_of(before: Prediction, after: Prediction) -> Prediction:
    """A relation gives new numbers, and may add doubts. It cannot take any away."""
    verdicts, reasons = np.maximum(before.verdicts, after.verdicts), after.reasons.copy()
    was_refused = before.refused
    for row in np.flatnonzero(was_refused | (before.verdicts > after.verdicts)).tolist():
        added = () if was_refused[row] else after.reasons[row]
        reasons[row] = tuple(dict.fromkeys(before.reasons[row] + added))
    numbers = after.converted(np.where(verdicts == REFUSED, np.nan, 1))
    return replace(
        before,
        values=numbers.values,
        low=numbers.low,
        high=numbers.high,
        verdicts=verdicts,
        reasons=reasons,
    )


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
    for each in (result.values, *vars(result).values(), *result.details.values()):
        if each is not result.details and np.shape(each) != (len(rows),):
            raise ValueError(f"it returned {np.size(each)} values, not {len(rows)}")
    return result
