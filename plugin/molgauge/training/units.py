"""Bringing measurements to their property's unit, and noticing when they are not in it."""

import re
import unicodedata

import numpy as np

from molgauge.contract import MolgaugeError, Property
from molgauge.prediction import Predictor, Rows
from molgauge.registry import Registry
from molgauge_structures import Floats, Molecules

_SAMPLE = 200
_MUCH_CLOSER = 3
_FAR_OFF = 0.25


def conversion(target: Property, unit: str) -> tuple[float, float] | None:
    """(factor, offset) from a unit, however it is typed, if it is one of the property's."""
    known = {target.unit: (1.0, 0.0), **target.other_units}
    return next((each for name, each in known.items() if _plain(name) == _plain(unit)), None)


def check_plausible(
    target: Property, column: str, molecules: Molecules, values: Floats, registry: Registry
) -> None:
    """Stop if the values, as a whole, cannot be in the property's unit."""
    median = float(np.median(values))
    is_unusual = not target.typical[0] <= median <= target.typical[1]
    likely = None
    if is_unusual or target.other_units:
        sample = np.unique(np.linspace(0, len(values) - 1, _SAMPLE).astype(int))
        expected = _expected(target, Molecules([molecules.smiles[row] for row in sample]), registry)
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


def _expected(target: Property, molecules: Molecules, registry: Registry) -> Floats:
    """What the default model says: 250 is a fine boiling point in K for butane, not for decane."""
    try:
        predictor = Predictor(target.name, registry=registry)
    except MolgaugeError:
        return np.full(len(molecules), np.nan)
    return predictor.assess(Rows.of(molecules))[0].values


def _plain(unit: str) -> str:
    plain = unicodedata.normalize("NFKD", unit).lower()
    plain = re.sub(r"[^a-z0-9/]|deg(rees?)?", "", plain)
    return {"celsius": "c", "kelvin": "k", "fahrenheit": "f", "g/cc": "g/cm3"}.get(plain, plain)
