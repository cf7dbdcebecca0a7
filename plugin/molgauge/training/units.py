"""Noticing when measurements are not in the unit that they are said to be in."""

from dataclasses import replace

import numpy as np

from molgauge.contract import ZERO_CELSIUS, Measurements, MolgaugeError, Property
from molgauge.registry import Registry
from molgauge.training.baseline import Baseline, known_values
from molgauge.training.scale import Scale
from molgauge.training.targets import Target
from molgauge_structures import Bools, Floats

_SAMPLE = 400
_MUCH_CLOSER = 3
_FAR_OFF = 2
"""In tolerances, which are about two standard deviations each."""
_FEWEST_MIXED, _LEAST_MIXED_SHARE = 2, 0.04
_FEWEST_TO_FIND_GROUPS = 20
_FACTORS = (4.184, 10, 100, 133.3, 760, 1000, 1e5, 1e6)


def check_unit(target: Target, data: Measurements, registry: Registry, may_be_mixed: bool) -> None:
    """Stop if a column is in another unit than it is said to be, as a whole or in part.

    It is judged by what is known of the same molecules: 250 is a fine boiling point in K for
    butane, and in °C for tetradecane.
    """
    if len(data) > _SAMPLE:  # at random, since every third row may differ
        data = data.take(np.sort(np.random.default_rng(0).choice(len(data), _SAMPLE, False)))
    own, (factor, offset) = target.property, target.conversion()
    written = (data.values[:, 0] - offset) / factor
    misses = _misses(own, written, data, registry)
    stated = _stated_unit(target)
    mixture = _mixed_units(misses, stated, data) if misses else None
    if not misses and (groups := two_groups(written, data)):
        mixture = f"{_some(groups[0], len(data), data)} are {groups[1]}"
    if mixture and not may_be_mixed:
        raise MolgaugeError(
            f"column '{target.column}' mixes units: {mixture}. Put all its rows in one unit; "
            "an audit lists the suspect ones"
        )
    if not mixture and (advice := _wrong_unit(target, written, misses, data, registry)):
        in_unit = f" in {stated}" if stated else ""
        raise MolgaugeError(
            f"column '{target.column}' has a median of {np.median(written):g}, which is "
            f"implausible for {own.name}{in_unit} of these molecules; {advice}"
        )


def _stated_unit(target: Target) -> str:
    own = target.property
    return next(unit for unit, each in _units(own).items() if each == target.conversion())


def _units(target: Property) -> dict[str, tuple[float, float]]:
    return {target.unit: (1.0, 0.0), **target.other_units}


def _misses(
    target: Property, written: Floats, data: Measurements, registry: Registry
) -> dict[str, Floats]:
    """For each unit, how many tolerances each number lies from its known value, if any has one."""
    known, tolerance = known_values(replace(data, properties=(target,)), registry)
    if np.isnan(known).all():
        return {}
    scale = Scale.of(target)
    return {
        unit: np.abs(scale(written * factor + offset) - scale(known)) / tolerance
        for unit, (factor, offset) in _units(target).items()
    }


def _median(misses: Floats) -> float:
    return float(np.median(misses[~np.isnan(misses)])) if np.isfinite(misses).any() else np.inf


def _is_group(rows: Bools, count: int) -> bool:
    return bool(rows.sum() >= max(_FEWEST_MIXED, _LEAST_MIXED_SHARE * count))


def _mixed_units(misses: dict[str, Floats], stated: str, data: Measurements) -> str | None:
    """Some rows fit the stated unit and not another, and with others it is the reverse."""
    own, count = misses[stated], np.isfinite(misses[stated]).sum()
    strays = {
        unit: (each < 1) & (own > _FAR_OFF) & (own > 5 * each)
        for unit, each in misses.items()
        if _is_group((own < 1) & (each > _FAR_OFF), count) and _median(np.fmin(own, each)) < 1
    }
    unit = min(strays, key=lambda u: float(np.nansum(misses[u][strays[u]] - 2)), default=None)
    if unit is None or not _is_group(strays[unit], count):
        return None
    return f"{_some(strays[unit], count, data)} look like {unit}, and others like {stated}"


def two_groups(written: Floats, data: Measurements) -> tuple[Bools, str] | None:
    """With nothing known: the lower values, if converting them makes all follow from structure."""
    if data.molecule.max() < _FEWEST_TO_FIND_GROUPS:
        return None
    baseline = Baseline(data)
    slips = [(written, ZERO_CELSIUS, "about 273 too low, like °C among kelvin")]
    if written.min() > 0:
        slips += [(np.log(written), np.log(f), f"about {f:,.4g} times too small") for f in _FACTORS]
    best, found = 1 / _MUCH_CLOSER, None
    for values, step, text in slips:
        before = np.abs(values - baseline.held_out(values)).mean()
        for share in (0.05, 0.2, 0.35, 0.5, 0.65, 0.8, 0.95):
            is_low = values < np.quantile(values, share)
            for _ in range(6):
                expected = baseline.held_out(values + step * is_low)
                is_low = values + step / 2 < expected
            errors, groups = values + step * is_low - expected, (is_low, ~is_low)
            after = np.abs(errors).mean()
            if after < best * before and all(_is_group(each, len(data)) for each in groups):
                is_exact = np.ptp([np.median(errors[each]) for each in groups]) < after
                best, found = (after / before, (is_low, text)) if is_exact else (best, found)
    return found


def _some(rows: Bools, count: int, data: Measurements) -> str:
    examples = ", ".join(str(row + 1) for row in data.rows[rows][:3])
    return f"{rows.sum():,} of the {count:,} rows checked (such as {examples})"


def _wrong_unit(
    target: Target,
    written: Floats,
    misses: dict[str, Floats],
    data: Measurements,
    registry: Registry,
) -> str | None:
    """Advice, if the column as a whole is not what it is said to be."""
    own, (lowest, highest) = target.property, target.property.typical
    median, stated = float(np.median(written)), _stated_unit(target)
    typical = [u for u, (f, o) in _units(own).items() if lowest <= median * f + o <= highest]
    medians = {unit: _median(each) for unit, each in misses.items()}
    miss, least = medians.get(stated, np.nan), min(medians.values(), default=np.nan)
    if miss <= 1 or (not misses and stated in typical):
        return None
    likely = [u for u in sorted(medians, key=medians.__getitem__) if medians[u] < least + 0.25]
    is_closer = _MUCH_CLOSER * least < miss
    if not (is_closer and least <= 1) and miss > _FAR_OFF:
        for other in registry.properties.values() if len(data) > 2 else ():
            as_other = {} if other.logarithmic else _misses(other, written, data, registry)
            for unit in (u for u, each in as_other.items() if _median(each) < 0.5):
                in_unit = f" in {unit}" if unit else ""
                return f"it looks like {other.name}{in_unit}: give that as the property"
    if is_closer or (not misses and typical):
        return f"it looks like {' or '.join(likely or typical)}: give that as the unit"
    if stated in typical or miss <= 2 * _FAR_OFF:
        return None
    return "give its unit, or train it as a property of your own"
