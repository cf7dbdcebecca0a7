"""Finding the compositions at which two liquids reach a refractive index."""

from collections.abc import Iterator

import numpy as np

from molgauge.contract import Blends, Prediction
from molgauge.prediction import PureComponents
from molgauge.registry import DEFAULT_PROPERTY
from molgauge.relations.miscibility import mixing_doubts
from molgauge_structures import Floats, Ints, Kind

DECIMALS = 4
_OVERSHOOT = 0.015
"""Water with an alcohol shrinks so much that its index passes those of both."""
_GRID = np.linspace(0, 1, 5)
_STEPS = 3
_PAIRS_AT_ONCE = 5000
_SMALLEST_SHARE = 0.005


def binary_blends(liquids: PureComponents, pairs: Ints, share: Floats) -> Blends:
    """`pairs` has two positions a row, and `share` is the first one's mass fraction."""
    components, fractions = liquids.take(pairs.ravel()), np.column_stack([share, 1 - share])
    blend = np.arange(pairs.size) // 2
    return Blends(
        components, components.best_known(DEFAULT_PROPERTY), blend, fractions.ravel(), "mass"
    )


def matching_pairs(liquids: PureComponents, target: float) -> tuple[Ints, Floats]:
    """Miscible pairs, the one of lower index first, with the mass fraction of that one."""
    index = liquids.best_known(DEFAULT_PROPERTY).values
    molecules = np.flatnonzero(liquids.molecules.kinds == Kind.MOLECULE)
    molecules = molecules[np.argsort(index[molecules], kind="stable")]
    pairs = molecules[np.column_stack(np.triu_indices(len(molecules), 1))]
    pairs = pairs[(index[pairs[:, 0]] < target) & (target < index[pairs[:, 1]] + _OVERSHOOT)]
    found: list[tuple[Ints, Floats]] = [(np.zeros((0, 2), int), np.zeros(0))]
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        found += _solved(liquids, pairs[start : start + _PAIRS_AT_ONCE], target)
    pairs, share = map(np.concatenate, zip(*found, strict=True))
    is_blend = np.minimum(share, 1 - share) >= _SMALLEST_SHARE
    return pairs[is_blend], share[is_blend].round(DECIMALS)


def _solved(liquids: PureComponents, pairs: Ints, target: float) -> Iterator[tuple[Ints, Floats]]:
    """By false position, in each step of a grid over which the index crosses the target."""
    rule = liquids.registry.property(DEFAULT_PROPERTY).mixing
    assert rule

    def miss(pairs: Ints, share: Floats) -> Floats:
        result = rule(binary_blends(liquids, pairs, share))
        return (result.values if isinstance(result, Prediction) else result) - target

    doubts = mixing_doubts(binary_blends(liquids, pairs, np.full(len(pairs), 0.5)))
    pairs = np.delete(pairs, [*flag.rows for flag in doubts], axis=0)
    if not len(pairs):
        return
    first, second = liquids.best_known(DEFAULT_PROPERTY).values[pairs.T] - target
    inner = (miss(pairs, np.full(len(pairs), share)) for share in _GRID[1:-1])
    misses = np.column_stack([second, *inner, first])
    pair, step = np.nonzero((misses[:, :-1] > 0) != (misses[:, 1:] > 0))
    if not len(pair):
        return
    pairs, (a, b) = pairs[pair], _GRID[[step, step + 1]]
    at_a, at_b = misses[pair, step], misses[pair, step + 1]
    for _ in range(_STEPS):
        share = a - at_a * (b - a) / (at_b - at_a)
        here = miss(pairs, share)
        # Anderson and Björck's weight, without which the far end of a curved step never moves.
        crossed = (here > 0) != (at_b > 0)
        weight = 1 - np.divide(here, at_b, out=np.ones(len(here)), where=at_b != 0)
        a, at_a = np.where(crossed, [b, at_b], [a, at_a * np.where(weight > 0, weight, 0.5)])
        b, at_b = share, here
    yield pairs, a - at_a * (b - a) / (at_b - at_a)
