"""Whether a substance is liquid, by its melting and boiling points: measured, or else predicted."""

from collections.abc import Iterator

import numpy as np

from molgauge.contract import Components, Flag, Prediction, Verdict
from molgauge_structures import Bools, Floats, Kind

# In K beyond a predicted point. Melting points are the less certain.
_PROBABLY_SOLID, _CLEARLY_SOLID, _CLEARLY_GAS = 15, 50, 15


def check_liquid(_: Prediction, components: Components) -> Iterator[Flag]:
    """The check of a liquid's property: a solid or a gas is never inside."""
    kinds, kelvin = components.molecules.kinds, components.conditions.kelvin
    melting, boiling = (components.best_known(name) for name in ("melting_point", "boiling_point"))
    yield from _beyond("solid", melting, melting.values - kelvin, _PROBABLY_SOLID, _CLEARLY_SOLID)
    yield from _beyond("gas", boiling, kelvin - boiling.values, 0, _CLEARLY_GAS)
    is_unknown = (kinds == Kind.MOLECULE) & np.isnan(melting.values + boiling.values)
    yield Flag(is_unknown, Verdict.BORDERLINE, "whether it is liquid could not be checked")
    yield Flag(kinds == Kind.SALT, Verdict.INSIDE, "the salt is assumed to be liquid")


def is_solid(components: Components) -> Bools:
    """Which of them `check_liquid` calls solid, or probably solid."""
    melting = components.best_known("melting_point")
    margin = np.where(np.isfinite(melting.measured), 0, _PROBABLY_SOLID)
    return np.asarray(melting.values - components.conditions.kelvin > margin)


def check_boils(boiling: Prediction, components: Components) -> Iterator[Flag]:
    """The check of a boiling point: it must lie above the melting point."""
    never_melts = components.best_known("melting_point").values > boiling.values
    reason = "it probably sublimes or decomposes, since it would boil below its melting point"
    yield Flag(never_melts, Verdict.OUTSIDE, reason)


def _beyond(
    phase: str, point: Prediction, beyond: Floats, probably: float, clearly: float
) -> Iterator[Flag]:
    reason = f"a {phase} at these conditions; the value is that of the liquid"
    is_measured, is_clear = np.isfinite(point.measured), beyond > clearly
    for rows, words in (
        (is_measured & (beyond > 0), reason),
        (~is_measured & (beyond > probably), f"probably {reason}"),
    ):
        yield Flag(rows & ~is_clear, Verdict.BORDERLINE, words)
        yield Flag(rows & is_clear, Verdict.OUTSIDE, words)
