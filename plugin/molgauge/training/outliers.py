"""Keeping gross outliers, and repeats that disagree, out of a fit."""

from dataclasses import replace

import numpy as np

from molgauge.contract import Measurements
from molgauge.errors import counted
from molgauge.registry import Registry
from molgauge.training.baseline import Baseline, bulk, known_values, spread
from molgauge.training.scale import Scale
from molgauge_structures import Bools, Floats

_FEWEST_MOLECULES = 8
_DEVIATIONS, _SPREADS = 8, 3
"""A gross error exceeds this many of the baseline's deviations, and of the values' own."""
_REPEAT_DEVIATIONS, _REPEAT_SPREADS = 2, 0.5
_SPREADS_UNAIDED, _LOG_SPREADS, _ABSURD = 5, 2.2, 4
_MOST_NAMED = 20


def without_outliers(data: Measurements, registry: Registry) -> Measurements:
    """The same, less the values that would spoil a model. The remarks name each."""
    values, remarks = data.values.copy(), []
    for column, target in enumerate(data.properties):
        entries = np.flatnonzero(np.isfinite(values[:, column]))
        known = data.of(target.name)
        for why, found in _faults(known, registry).items():
            values[entries[list(found)], column] = np.nan
            named = [
                f"row {known.rows[entry] + 1} ({known.values[entry, 0]:.5g}, {instead})"
                for entry, instead in sorted(found.items())[:_MOST_NAMED]
            ]
            if named:
                more = ", and others" * (len(found) > len(named))
                remarks.append(
                    f"{target.label}: left out {counted(len(found))} {why}: "
                    f"{', '.join(named)}{more}"
                )
    if not remarks:
        return data
    kept = replace(data, values=values).take(np.isfinite(values).any(axis=1))
    return replace(kept, unused=data.unused, remarks=(*data.remarks, *remarks))


def _faults(data: Measurements, registry: Registry) -> dict[str, dict[int, str]]:
    """For each kind of fault its entries, each with the value that speaks against it."""
    if not len(data):
        return {}
    scale, baseline = Scale.of(data.properties[0]), Baseline(data)
    values = scale(data.values[:, 0])
    expected, deviation = baseline.robust(values)
    width = spread(values)
    is_gross = np.abs(values - expected) > np.maximum(_DEVIATIONS * deviation, _SPREADS * width)
    is_gross &= bool(width > 0 and data.molecule.max() + 1 >= _FEWEST_MOLECULES)
    if len(entries := np.flatnonzero(is_gross)):
        known, tolerance = known_values(data.take(entries), registry)
        is_contradicted = np.abs(values[entries] - scale(known)) > 2 * np.maximum(tolerance, width)
        is_doubtful = _is_beyond_nature(values, expected, baseline.is_novel, scale)
        is_gross[entries] = np.where(np.isnan(known), is_doubtful[entries], is_contradicted)
        expected[entries] = np.where(np.isnan(known), expected[entries], scale(known))
    shown = 10**expected if scale.logarithmic else expected
    outliers = {int(e): f"where about {shown[e]:.3g} is expected" for e in np.flatnonzero(is_gross)}
    limit = max(_REPEAT_DEVIATIONS * float(np.median(deviation)), _REPEAT_SPREADS * width)
    return {
        "with a gross error": outliers,
        "that a repeat disagrees with": _disagreeing(data, values, expected, ~is_gross, limit),
    }


def _is_beyond_nature(values: Floats, expected: Floats, is_novel: Bools, scale: Scale) -> Bools:
    """Where nothing is known of a molecule, an extreme value may be real, so more is asked.

    Bromoform among alcohols is no misprint: a novel molecule's value must be absurd.
    """
    (low, high), error = bulk(values), np.abs(values - expected)
    is_far = ~is_novel & (error > _SPREADS_UNAIDED * spread(values))
    if scale.logarithmic:
        return np.asarray(is_far | (values < low - _ABSURD) | (values > high + _ABSURD))
    is_far |= np.abs(values) > _ABSURD * max(abs(low), abs(high))
    is_far |= (high < 2 * low) & (values < low / _ABSURD)
    if low > 0:  # a skewed property has a long tail
        logs, expected_logs = (np.log(np.maximum(each, 1e-9 * low)) for each in (values, expected))
        is_far &= np.abs(logs - expected_logs) > _LOG_SPREADS * spread(logs)
    return np.asarray(is_far)


def _disagreeing(
    data: Measurements, values: Floats, expected: Floats, among: Bools, limit: float
) -> dict[int, str]:
    """The repeats beyond `limit` of their median; of two middle ones, the more plausible counts."""
    entries = np.flatnonzero(among)
    repeat = data.repeats if data.properties[0].varies_with_temperature else data.molecule
    entries = entries[np.lexsort((values[entries], repeat[entries]))]
    _, first, group, counts = np.unique(repeat[entries], True, True, True)
    lower, upper = entries[first + (counts - 1) // 2], entries[first + counts // 2]
    # A repeat's expected value leans towards the others, so only their mean is impartial.
    mean = np.bincount(group, expected[entries]) / counts
    middle = np.where(values[upper] - mean < mean - values[lower], upper, lower)[group]
    is_far = (np.abs(values[entries] - values[middle]) > limit) & (limit > 0)
    return {
        int(entry): f"against {data.values[other, 0]:.5g} in row {data.rows[other] + 1}"
        for entry, other in zip(entries[is_far], middle[is_far], strict=True)
    }
