"""Properties at other pressures than 1 atm."""

from dataclasses import replace

import numpy as np

from molgauge.contract import ZERO_CELSIUS, Components, Flag, Prediction, Verdict
from molgauge.contract.conditions import PRESSURE
from molgauge.contract.units import PASCALS

_MOST_BAR = 10
"""This changes the density of an organic liquid by about 0.1 %, and its n by 0.0005."""
_STEPS = 6
_TROUTON = 10.6
"""The usual entropy of vaporization over R, which is -d ln p / d ln(1/T) at the boiling point."""


def incompressible(prediction: Prediction, components: Components) -> Prediction:
    """A liquid's property is the same at any low pressure, and is refused at a high one."""
    is_high = components.conditions[PRESSURE.name] > _MOST_BAR
    reason = f"the effect of a pressure above {_MOST_BAR} bar is not predicted"
    return prediction.flagged([Flag(is_high, Verdict.REFUSED, reason)])


def boiling_under_pressure(normal: Prediction, components: Components) -> Prediction:
    """The temperature at which the default vapour-pressure curve reaches the row's pressure.

    It is scaled so that the curve passes through the normal boiling point that is given.
    """
    bar, standard = components.conditions[PRESSURE.name], components.at(pressure=None)
    boiling, critical, critical_bar = (
        standard.predicted(name).values
        for name in ("boiling_point", "critical_temperature", "critical_pressure")
    )
    # The secant method, on ln p against Tb / T, which is nearly a straight line.
    x, slope = np.ones(len(bar)), np.full(len(bar), -_TROUTON)
    miss = np.log(PRESSURE.reference / bar)
    for _ in range(_STEPS):
        step = np.maximum(x - miss / slope, boiling / critical * 1.0001) - x
        curve = standard.at(temperature=boiling / (x + step) - ZERO_CELSIUS).predicted(
            "vapour_pressure"
        )
        change = np.log(curve.values / PASCALS["bar"] / bar) - miss
        slope = np.where(np.abs(step) > 1e-5, change / step, slope)
        x, miss = x + step, miss + change
    result = normal.converted(1 / x)
    # The curve's own interval, in ln p, as one in temperature.
    half_width = np.log(curve.high / curve.low) / 2 / -slope * result.values / x
    low = np.minimum(result.low, result.values - np.nan_to_num(half_width))
    high = np.maximum(result.high, result.values + np.nan_to_num(half_width))
    is_critical = bar >= critical_bar
    flags = [
        Flag(is_critical, Verdict.REFUSED, "nothing boils above its critical pressure"),
        Flag(~(np.abs(miss) < 0.01), Verdict.REFUSED, "its vapour pressure is not known so far"),
        Flag(
            curve.verdicts > normal.verdicts, Verdict.BORDERLINE, "its vapour pressure is uncertain"
        ),
    ]
    return replace(result, low=low, high=high).flagged(flags)
