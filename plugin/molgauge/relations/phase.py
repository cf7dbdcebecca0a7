"""Whether a substance is liquid, by its melting and boiling points: measured, or else predicted."""

from collections.abc import Iterator

import numpy as np

from molgauge.contract import Components, Flag, Prediction, Verdict
from molgauge_structures import Bools, Floats, Kind

# In K beyond a predicted point. Melting points are the less certain: on held-out molecules, 20 K
# calls 4 % of the liquids solid, and passes 2.5 % of the solids.
_PROBABLY_SOLID, _CLEARLY_SOLID, _CLEARLY_GAS = 20, 50, 15
_NEARLY_SUBLIMES = 0.85
"""Tm / Tb. By Trouton's rule, the solid then reaches a sixth of the pressure before it melts."""
_HIGH_MELTING = 373
"""In K. Round molecules such as neopentane melt lower, and do boil just after."""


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
    melting = components.best_known("melting_point").values
    closeness = melting / boiling.values
    reason = "it probably sublimes or decomposes, since it would boil {} its melting point"
    yield Flag(closeness > 1, Verdict.OUTSIDE, reason.format("below"))
    is_near = (closeness > _NEARLY_SUBLIMES) & (closeness <= 1) & (melting > _HIGH_MELTING)
    yield Flag(is_near, Verdict.BORDERLINE, reason.format("soon after"))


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
