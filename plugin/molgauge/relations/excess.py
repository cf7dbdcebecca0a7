"""How far a blend shrinks or swells on mixing.

With φ the volume fractions, the density and the Lorentz-Lorenz ratio are their ideal values times

    1 + Σ φi φj [A + B (φi - φj) + C (t - 25 °C) / 25 K]

over every two components, which is Redlich and Kister's series. A, B and C of a pair come from
Gaussian process regression on the measured pairs: like pairs of molecules behave alike.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from molgauge.contract import Blends
from molgauge.relations.atom_types import TYPES, type_volumes
from molgauge.relations.coefficients import Coefficients
from molgauge.relations.miscibility import keys_of, pair_keys
from molgauge_structures import Bools, Floats, Hashes, Ints, Molecules
from molgauge_structures.hashing import find

DENSITY, INDEX = range(2)
COLDEST, WARMEST = 0, 85
"""In °C: the range of the measurements."""
_WATER = 2.5
"""Pairs with water stray further from ideal than any others, so its similarities count more."""
_FAMILIES = np.transpose(
    [
        np.isin(TYPES, names)
        for names in (
            ("water", "hydroxyl", "acid OH", "amide NH", "amine NH"),
            ("nitro O", "oxide O", "amide O", "lactone O", "ester O", "ketone O", "nitrile N"),
            ("ether", "ring ether", "amine NH", "amine N", "aromatic N", "amide O", "oxide O"),
            ("methyl", "methylene", "ring C", "branch C"),
            ("aromatic C", "unsaturated C", "Cl", "Br", "I", "S"),
        )
    ]
)
"""Types that behave alike: hydrogen donors, dipoles, bases, saturated and polarizable atoms."""


def descriptors(molecules: Molecules) -> Floats:
    """The root of each type's and family's share of the volume, and that volume's logarithm."""
    volumes = type_volumes(molecules)
    size = volumes.sum(axis=1, keepdims=True)
    return np.hstack(
        [np.sqrt(volumes / size), np.sqrt(volumes @ _FAMILIES / size), np.log(size) / 4]
    )


def amplitudes(described: Floats) -> Floats:
    return np.where(described[:, TYPES.index("water")] > 0, _WATER, 1)


def distances(one: Floats, other: Floats, scales: Floats) -> Floats:
    one, other = one * scales, other * scales
    squared = np.vecdot(one, one)[:, None] + np.vecdot(other, other) - 2 * one @ other.T
    return np.asarray(np.sqrt(np.maximum(squared, 0)))


def matern(distance: Floats) -> Floats:
    return np.asarray((1 + distance) * np.exp(-distance))


def series(blends: Blends, volume_fractions: Floats) -> Floats:
    """What A, B and C are multiplied by, of shape (pairs, 3)."""
    first, second = blends.pairs
    one, other = volume_fractions[first], volume_fractions[second]
    celsius = np.clip(blends.components.conditions.celsius[first], COLDEST, WARMEST)
    terms = np.column_stack([np.ones(len(one)), one - other, (celsius - 25) / 25])
    return np.asarray((one * other)[:, None] * terms)


class Departure(NamedTuple):
    """From ideal mixing, for each blend."""

    share: Floats
    """Of the ideal value."""
    covariates: Floats
    """Squares with which its error grows, of shape (blends, margins)."""


@dataclass(frozen=True)
class Excess(Coefficients):
    """The regression, which `recipes.blends` fits. A first axis of 2 is `DENSITY` and `INDEX`."""

    file = "excess.npz"

    scales: Floats
    liquids: Floats
    """The descriptors of the components of the measured blends."""
    members: Ints
    """The two `liquids` of each measured pair, that of the lower key first."""
    keys: Hashes
    """Of the measured pairs, in order."""
    weights: Floats
    """Shape (2, 3, pairs): of each measured pair in A, B and C of any pair."""
    own: Floats
    """Like `weights`: what a measured pair adds to its own A, B and C."""
    is_charted: Bools
    """Whether a pair was measured beyond dilute solutions."""
    margins: Floats
    """Shape (2, covariates): what each adds to the square of the 95 % limit."""

    def departure(self, blends: Blends, volume_fractions: Floats, which: int) -> Departure:
        molecules, (first, second) = blends.components.molecules, blends.pairs
        _, once, place = np.unique(keys_of(molecules), return_index=True, return_inverse=True)
        described, i, j = descriptors(molecules)[once], place[first], place[second]
        likeness = matern(distances(described, self.liquids, self.scales))
        coefficients = self._shared(likeness * amplitudes(described)[:, None], i, j, which)
        position, is_measured = find(self.keys, pair_keys(molecules, first, second))
        own = self.own[which].T[position] * is_measured[:, None]
        own[:, 1] *= np.sign(j - i)
        multipliers = series(blends, volume_fractions)
        shares = np.vecdot(coefficients + own, multipliers)

        is_new, squares = ~(is_measured & self.is_charted[position]), multipliers[:, 0] ** 2
        has_water = (amplitudes(described)[[i, j]] > 1).any(axis=0)
        unlike = 1 - matern(np.linalg.norm((described[i] - described[j]) * self.scales, axis=1))
        novelty = (1 - likeness.max(axis=1))[[i, j]].sum(axis=0)
        by_pair = [
            squares * ~is_new * has_water,
            squares * ~is_new * ~has_water,
            squares * is_new * has_water,
            squares * is_new * unlike,
            squares * is_new * novelty,
            squares * is_new,
            shares**2 * is_new,
        ]
        sums = [np.bincount(blends.blend[first], each, len(blends)) for each in (shares, *by_pair)]
        # The series has no term for three components together, which would go as Σ φi φj φk.
        triples = (1 - blends.total(3 * volume_fractions**2 - 2 * volume_fractions**3)) / 6
        return Departure(sums[0], np.column_stack([np.ones(len(blends)), triples**2, *sums[1:]]))

    def _shared(self, likeness: Floats, i: Ints, j: Ints, which: int) -> Floats:
        """A, B and C of some pairs. A and C vanish between like molecules, and B changes sign."""
        similar = likeness * amplitudes(self.liquids)
        products, other = similar @ self._forms[which], similar[j]
        alone = np.vecdot(products, similar)  # 0 for B
        together = np.array([np.vecdot(each[i], other) for each in products])
        return np.asarray(alone[:, i] + alone[:, j] - 2 * together).T

    @cached_property
    def _forms(self) -> Floats:
        """The weights as matrices over `liquids`, so that a molecule is worked on once."""
        forms, (i, j) = np.zeros((len(self.liquids),) * 2 + (2, 3)), self.members.T
        weights = self.weights.transpose(2, 0, 1)
        forms[i, j], forms[j, i] = weights * [-1, -0.5, -1], weights * [-1, 0.5, -1]
        for each in (i, j):
            np.add.at(forms, (each, each), weights * [1, 0, 1])
        return np.ascontiguousarray(forms.transpose(2, 3, 0, 1))
