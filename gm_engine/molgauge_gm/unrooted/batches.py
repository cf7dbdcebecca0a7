"""Molecules as a network takes them: atoms with the same surroundings are computed once."""

from typing import NamedTuple

import numpy as np

from molgauge_gm.unrooted.atom_features import atom_facts, bond_kinds, enolising, features_of
from molgauge_gm.unrooted.shape_features import shape_features
from molgauge_structures import Bools, Floats, Graphs, Hashes, Ints, kernel
from molgauge_structures.hashing import widened

_ODD = np.uint64(0x9E3779B97F4A7C15)


class Level(NamedTuple):
    """The distinct surroundings within some number of bonds, each a row of the network's arrays."""

    examples: Ints
    """An atom for each row."""
    row: Ints
    """The row of each atom; undefined for atoms outside the batch."""


class Bonds(NamedTuple):
    first: Ints
    neighbour: Ints
    kind: Ints


class Batch(NamedTuple):
    features: Floats
    """Of the rows of the first level."""
    levels: list[Level]
    bonds: Bonds
    atoms: Ints
    """Molecule by molecule."""
    sizes: Ints
    is_polymer: Bools
    shapes: Floats
    """The shape features of each molecule."""


class Featurised:
    """A set of molecules, ready to be cut into batches for networks of so many rounds."""

    def __init__(self, graphs: Graphs, is_polymer: Bools, rounds: int) -> None:
        self.first_atom, self.sizes, self.is_polymer = graphs.first_atom, graphs.sizes, is_polymer
        self.bonds = Bonds(graphs.first_bond, graphs.neighbour, bond_kinds(graphs))
        self.skeletons, self.has_stereo = graphs.skeleton_key, graphs.key != graphs.skeleton_key
        self.shapes = shape_features(graphs, is_polymer)
        facts = atom_facts(graphs)
        self.enolising = enolising(facts, graphs.first_atom)
        hashes = np.zeros(len(facts), np.uint64)
        for word in facts.view(np.uint64).T:
            hashes = (hashes ^ hashes >> np.uint64(32) ^ word) * _ODD
        self.types = _level(np.arange(len(facts), dtype=np.int32), hashes)
        self.features = features_of(facts[self.types.examples])
        self.hashes = [hashes]
        once = np.ones(len(self), np.int32)
        for _ in range(rounds):
            self.hashes.append(widened(self.hashes[-1], self.first_atom, *self.bonds, once))

    def __len__(self) -> int:
        return len(self.sizes)

    def batch(self, molecules: Ints) -> Batch:
        sizes = self.sizes[molecules]
        shift = self.first_atom[molecules] - (np.cumsum(sizes) - sizes)
        atoms = (np.repeat(shift, sizes) + np.arange(sizes.sum())).astype(np.int32)
        levels = [_level(atoms, hashes) for hashes in self.hashes]
        features = self.features[self.types.row[levels[0].examples]]
        whole = sizes, self.is_polymer[molecules], self.shapes[molecules]
        return Batch(features, levels, self.bonds, atoms, *whole)

    def batches(self, molecules: Ints | None = None, atoms: int = 8_000) -> list[Batch]:
        """The molecules (all, by default) in order, about so many atoms at a time.

        Larger arrays would be fetched from the system afresh for each batch, which is slow.
        """
        molecules = np.arange(len(self)) if molecules is None else molecules
        parts = 1 + self.sizes[molecules].sum() // atoms
        return [self.batch(part) for part in np.array_split(molecules, parts)]


def _level(atoms: Ints, hashes: Hashes) -> Level:
    examples, row = np.empty_like(atoms), np.empty(len(hashes), np.int32)
    slots = np.full(2 << len(atoms).bit_length(), -1, np.int32)
    return Level(examples[: _number(atoms, hashes.view(np.int64), slots, examples, row)], row)


@kernel
def _number(atoms: Ints, hashes: Ints, slots: Ints, examples: Ints, row: Ints) -> int:
    """Numbers the distinct hashes through an open-addressed table, ten times as fast as a sort."""
    count, last = 0, len(slots) - 1
    for atom in atoms:
        slot = hashes[atom] >> 32 & last
        while slots[slot] >= 0 and hashes[examples[slots[slot]]] != hashes[atom]:
            slot = slot + 1 & last
        if slots[slot] < 0:
            slots[slot], examples[count] = count, atom
            count += 1
        row[atom] = slots[slot]
    return count
