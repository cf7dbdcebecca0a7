"""Target transforms: how each target follows from a liquid, and how its errors are counted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from molgauge import Property
from molgauge_estimators.properties import PROPERTIES
from molgauge_estimators.unrooted.liquid import ROOM_KELVIN, Liquid
from molgauge_structures import Floats

ESTIMATED = "estimated_"
"""Before a target's name, marks computed values of it: they teach its trends, not its level."""
OWN = "own "
"""Starts the names of the outputs of a target without physics."""
_LEAST_KELVIN_WIDTH = 100.0
_MOST_WIDTHS = 2.0


@dataclass(frozen=True)
class Transform:
    value: Callable[[Liquid], Floats]
    family: str
    """Targets of one family rest on much the same molecules, and share a leverage."""
    tolerance: float
    """A small error: the unit in which the loss counts."""
    shift: float | None = 0.0
    """Errors are those of ln |value + shift|, or with None those of the value itself."""
    importance: float = 1.0
    is_curve: bool = False
    """Whether it depends on temperature."""
    steepening: float = 0.0
    """Its error grows toward the critical point as 1 / (Tc - T) to this power."""

    def scaled(self, values: Floats) -> Floats:
        """On the scale of the loss."""
        if self.shift is None:
            return values / self.tolerance
        return np.log(np.abs(values + self.shift)) / self.tolerance


def _physical(name: str, family: str, tolerance: float, **rest: Any) -> tuple[str, Transform]:
    return name, Transform(attrgetter(name), family, tolerance, **rest)


_curve = partial(_physical, is_curve=True)

PHYSICAL = frozendict(
    [
        _curve("refractive_index", "optical", 0.002, shift=None, steepening=0.7),
        _curve("refractive_index_slope", "optical", 0.03),
        _curve("density", "optical", 0.004, importance=0.8, steepening=0.7),
        _physical("molar_refraction", "optical", 0.005, importance=0.05),
        _physical("polarizability", "optical", 0.005, importance=0.05),
        _physical("melting_point", "melting", 0.033),
        _physical("boiling_point", "vapour", 0.0065),
        _curve("vapour_pressure", "vapour", 0.08),
        # The shifts keep the loss finite at the critical point, where these two vanish.
        _curve("vaporization_enthalpy", "vapour", 0.02, shift=5.0, importance=0.7, steepening=0.7),
        _curve("surface_tension", "surface", 0.015, shift=5.0),
        _curve("viscosity", "viscosity", 0.07),
        _physical("critical_temperature", "critical", 0.0065, importance=1.5),
        _physical("critical_pressure", "critical", 0.023, importance=1.5),
        _physical("critical_volume", "critical", 0.015),
        _physical("acentric_factor", "critical", 0.011, shift=1.0, importance=1.5),
    ]
)


class Scale(NamedTuple):
    """Of a target without physics: value = centre + width * output, or its logarithm is."""

    centre: float
    width: float
    logarithmic: bool = False
    kelvin: float = ROOM_KELVIN
    """The middle of the measured temperatures."""
    kelvin_width: float = 0.0
    """Their spread, or 0 if the target is taken as constant."""


def scale_of(
    target: Property, values: Floats, kelvin: Floats, earlier: Sequence[float] | None
) -> Scale | None:
    """None for a target with physics. A model that goes on from another keeps its `earlier` scale.

    A few wild values change neither the centre nor the width.
    """
    if target.name.removeprefix(ESTIMATED) in PHYSICAL and not any(
        each.name == target.name and not each.is_same(target) for each in PROPERTIES
    ):
        return None
    kelvin, values = kelvin[np.isfinite(values)], values[np.isfinite(values)]
    scale = Scale(*earlier) if earlier else None  # type: ignore[arg-type]
    if scale is None or scale.logarithmic != target.logarithmic:
        values = np.log(values) if target.logarithmic else values
        low, centre, high = np.quantile(values, [0.1, 0.5, 0.9])
        width = 1.3 * float(high - low or np.ptp(values)) or 1.0
        scale = Scale(float(centre), width, target.logarithmic)
    if scale.kelvin_width or not target.varies_with_temperature or np.ptp(kelvin) == 0:
        return scale
    width = max(4 * float(kelvin.std()), _LEAST_KELVIN_WIDTH)
    return scale._replace(kelvin=float(np.median(kelvin)), kelvin_width=width)


def transform_of(name: str, scale: Scale | None) -> Transform:
    """A target has a `scale` if it has no physics."""
    if scale:
        return _general(name, scale)
    if name in PHYSICAL:
        return PHYSICAL[name]
    true = PHYSICAL[name.removeprefix(ESTIMATED)]

    def value(liquid: Liquid) -> Floats:
        shift = true.shift or 0
        return np.asarray((true.value(liquid) + shift) * np.exp(liquid.output(name)) - shift)

    return replace(true, value=value, importance=0.2)


def _general(name: str, scale: Scale) -> Transform:
    """A parabola in T, or for a logarithm in 1 / T, which is Arrhenius's law with a bend."""

    def value(liquid: Liquid) -> Floats:
        level = liquid.output(OWN + name)
        if scale.kelvin_width:
            warmth = (liquid.kelvin - scale.kelvin) / scale.kelvin_width
            warmth = warmth * scale.kelvin / liquid.kelvin if scale.logarithmic else warmth
            slope, bend = (liquid.output(f"{each} of {name}") for each in ("slope", "bend"))
            level = level + warmth * (slope + 0.5 * warmth * bend)
        if not scale.logarithmic:
            return scale.centre + scale.width * level
        # A smooth bound, far beyond the data, keeps the exponential from running away.
        level = level / np.sqrt(np.hypot(1, np.square(level / _MOST_WIDTHS)))
        return np.asarray(np.exp(scale.centre + scale.width * level))

    shift = 0.0 if scale.logarithmic else None
    return Transform(value, name, 0.02 * scale.width, shift, 0.4, bool(scale.kelvin_width))
