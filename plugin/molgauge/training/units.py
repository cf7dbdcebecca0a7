"""Noticing when measurements are not in the unit that they are said to be in."""

from contextlib import suppress

import numpy as np

from molgauge.contract import Measurements, MolgaugeError
from molgauge.prediction import Predictor
from molgauge.registry import Registry
from molgauge_structures import Floats, Molecules

_SAMPLE = 200
_MUCH_CLOSER = 3
_FAR_OFF = 0.25


def check_plausible(column: str, data: Measurements, registry: Registry) -> None:
    """Stop if the values, as a whole, cannot be in the property's unit."""
    [target], values = data.properties, data.values[:, 0]
    median = float(np.median(values))
    is_unusual = not target.typical[0] <= median <= target.typical[1]
    likely = None
    if is_unusual or target.other_units:
        sample = np.unique(np.linspace(0, len(values) - 1, _SAMPLE).astype(int))
        expected = _expected(data.take(sample), registry)
        known = np.isfinite(expected)
        if known.any():
            measured, expected = values[sample][known], expected[known]
            error = np.median(np.abs(measured - expected))
            errors = {
                name: np.median(np.abs(measured * factor + offset - expected))
                for name, (factor, offset) in target.other_units.items()
            }
            closest = min(errors, key=errors.__getitem__, default=None)
            likely = closest if closest and errors[closest] * _MUCH_CLOSER < error else None
            is_unusual &= bool(error > _FAR_OFF * np.median(np.abs(expected)))
    if likely or is_unusual:
        advice = (
            f"it looks like {likely}: give that as the unit"
            if likely
            else ("give its unit, or train it as a property of your own")
        )
        in_unit = f" in {target.unit}" if target.unit else ""
        raise MolgaugeError(
            f"column '{column}' has a median of {median:g}, which is implausible for "
            f"{target.name}{in_unit} of these molecules; {advice}"
        )


def _expected(data: Measurements, registry: Registry) -> Floats:
    """What the default model says: 250 is a fine boiling point in K for butane, not for decane."""
    with suppress(MolgaugeError):
        predictor = Predictor(data.names, registry=registry)
        if predictor.targets[0].is_same(data.properties[0]):
            molecules = Molecules(data.molecules.smiles)
            return predictor.assess(molecules, data.conditions, check=False).values
    return np.full(len(data), np.nan)
