"""What the training set held, and how new a molecule is beside it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from molgauge.contract import TEMPERATURE, Flag, Verdict
from molgauge.uncertainty.groups import rows_by_group
from molgauge_structures import Bools, Floats, Hashes, Ints, Molecules
from molgauge_structures.hashing import find

RARE = 3
"""A kind of atom is rare if fewer training molecules than this hold it."""
_NEAR_KELVIN = 10
_ADVICE = {
    Verdict.BORDERLINE: "check it against a similar measured compound",
    Verdict.OUTSIDE: "measure it, or train a model on similar compounds",
}


class Novelty(NamedTuple):
    support: Ints
    """Shape (3, atoms): the training molecules that hold each atom's environment, by radius."""
    scores: Floats
    """Shape (molecules, 5), larger for what is newer: three radii, the size, being a polymer."""


@dataclass(frozen=True)
class Domain:
    """Hashes and counts of the training structures, from which none of them can be read back."""

    environments: Hashes
    support: Ints
    keys: Hashes
    sizes: Ints
    """Heavy atoms of each training molecule, in order; repeat units have no size."""
    lowest: float
    highest: float
    celsius: Sequence[float] | None = None
    """The lowest and the highest temperature, if the property depends on it."""
    reproduced: Bools | None = None
    """For each of `keys`, whether the model reproduces its measurements, if the estimator said."""

    @classmethod
    def of(cls, molecules: Molecules, values: Floats, celsius: Sequence[float] | None) -> Domain:
        graphs = molecules.graphs
        _, skeleton = np.unique(graphs.skeleton_key, return_inverse=True)
        environments, environment = np.unique(graphs.environments.ravel(), return_inverse=True)
        held = np.unique(np.tile(skeleton[graphs.molecule], 3) * len(environments) + environment)
        return cls(
            environments=environments,
            support=np.bincount(held % len(environments)).astype(np.int32),
            keys=np.unique(graphs.key),
            sizes=np.sort(graphs.sizes[~molecules.is_polymer]),
            lowest=float(values.min()),
            highest=float(values.max()),
            celsius=celsius,
        )

    def joined(self, other: Domain) -> Domain:
        """What a model knows that went on from another."""
        both = np.r_[self.environments, other.environments]
        environments, position = np.unique(both, return_inverse=True)
        temperatures = [*(self.celsius or ()), *(other.celsius or ())]
        keys = np.union1d(self.keys, other.keys)
        known = [
            each.keys[each.reproduced] for each in (self, other) if each.reproduced is not None
        ]
        return Domain(
            environments,
            np.bincount(position, np.r_[self.support, other.support]).astype(np.int32),
            keys,
            np.sort(np.r_[self.sizes, other.sizes]),
            min(self.lowest, other.lowest),
            max(self.highest, other.highest),
            (min(temperatures), max(temperatures)) if temperatures else None,
            np.isin(keys, np.concatenate(known)) if known else None,
        )

    @property
    def only_celsius(self) -> float | None:
        """The temperature of the measurements, if they all share one."""
        if self.celsius and self.celsius[1] - self.celsius[0] <= 2 * TEMPERATURE.tolerance:
            return (self.celsius[0] + self.celsius[1]) / 2
        return None

    def temperature_flags(self, celsius: Floats) -> Iterator[Flag]:
        if self.celsius:
            coldest, hottest = self.celsius
            beyond = np.maximum(coldest - celsius, celsius - hottest) - TEMPERATURE.tolerance
            is_far = beyond > min(_NEAR_KELVIN, hottest - coldest)
            reason = f"the model's measurements run from {coldest:.4g} to {hottest:.4g} °C"
            yield Flag(is_far, Verdict.OUTSIDE, reason)
            yield Flag((beyond > 0) & ~is_far, Verdict.BORDERLINE, reason)

    def holds(self, molecules: Molecules) -> Bools:
        return find(self.keys, molecules.graphs.key)[1]

    def knows(self, molecules: Molecules) -> Bools:
        """Whether each is a training molecule whose measurements the model reproduces."""
        position, found = find(self.keys, molecules.graphs.key)
        return found & (self.reproduced is not None and self.reproduced[position])

    def knowing(self, molecules: Molecules, is_reproduced: Bools) -> Domain:
        """The same, told which of some training molecules the model reproduces."""
        reproduced = np.zeros(len(self.keys), bool) | (
            self.reproduced is not None and self.reproduced
        )
        reproduced[find(self.keys, molecules.graphs.key)[0]] = is_reproduced
        return replace(self, reproduced=reproduced)

    def novelty(self, molecules: Molecules, leave_out: bool = False) -> Novelty:
        """With `leave_out`, each of the training molecules is judged by the others alone."""
        graphs = molecules.graphs
        position, found = find(self.environments, graphs.environments)
        support = np.where(found, self.support[position] - leave_out, 0)
        rarity = 1 / np.sqrt(1.0 + support)
        starts = graphs.first_atom[:-1]
        rarest_kind = np.maximum.reduceat(rarity[0], starts)
        surroundings = np.add.reduceat(rarity[1:], starts, axis=1) / graphs.sizes
        as_small = np.searchsorted(self.sizes, graphs.sizes, "right")
        as_large = len(self.sizes) - np.searchsorted(self.sizes, graphs.sizes, "left")
        as_extreme = np.maximum(np.minimum(as_small, as_large) - leave_out, 0)
        size = np.where(molecules.is_polymer, 0, 1 / np.sqrt(1.0 + as_extreme))
        scores = np.column_stack([rarest_kind, *surroundings, size, molecules.is_polymer])
        return Novelty(support, scores)

    def flags(self, molecules: Molecules, novelty: Novelty) -> Iterator[Flag]:
        """What is unfamiliar in each structure, and then once what to do about it."""
        worst = np.zeros(len(molecules), int)
        for flag in self._doubts(molecules, novelty):
            worst[flag.rows] = np.maximum(worst[flag.rows], flag.verdict)
            yield flag
        for verdict, advice in _ADVICE.items():
            yield Flag(worst == verdict, Verdict.INSIDE, advice)

    def _doubts(self, molecules: Molecules, novelty: Novelty) -> Iterator[Flag]:
        graphs = molecules.graphs
        # That few others resemble a molecule does not matter if the model knows it.
        kind, surroundings, _ = novelty.support + RARE * self.knows(molecules)[graphs.molecule]
        is_new = (kind >= RARE) & (surroundings == 0)
        is_named = np.zeros(len(molecules), bool)  # its neighbours are new only because of it
        for atoms, verdict, reason in (
            (kind == 0, Verdict.OUTSIDE, "no training molecule has {}"),
            ((kind > 0) & (kind < RARE), Verdict.BORDERLINE, "few training molecules have {}"),
            (is_new, Verdict.BORDERLINE, "no training molecule has {} in this setting"),
        ):
            groups = rows_by_group(graphs, atoms & ~np.repeat(is_named, graphs.sizes))
            for name, rows in groups.items():
                is_named[rows] = True
                yield Flag(np.array(rows), verdict, reason.format(name))
        unseen = np.add.reduceat(surroundings == 0, graphs.first_atom[:-1], dtype=int)
        reason = "over a third of the structure is new to the model"
        yield Flag((unseen > 1) & (3 * unseen > graphs.sizes), Verdict.OUTSIDE, reason)
        if len(self.sizes):
            smallest, largest = self.sizes[[0, -1]]
            reason = f"the training molecules have {smallest} to {largest} non-hydrogen atoms"
            for word, rows_beyond in (
                ("small", graphs.sizes < smallest),
                ("large", graphs.sizes > largest),
            ):
                beyond = rows_beyond & ~molecules.is_polymer
                yield Flag(beyond, Verdict.OUTSIDE, f"{reason}, so it is too {word}")

    def value_flags(self, values: Floats, unit: str) -> Iterator[Flag]:
        measured = f"{self.lowest:.4g} to {self.highest:.4g} {unit}".rstrip()
        reason = f"the value lies beyond the measured range of {measured}"
        yield Flag((values < self.lowest) | (values > self.highest), Verdict.BORDERLINE, reason)
