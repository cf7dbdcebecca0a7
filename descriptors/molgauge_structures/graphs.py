"""The heavy-atom graphs of a batch of molecules, as flat arrays."""

from typing import NamedTuple

import numpy as np

from molgauge_structures.arrays import Hashes, Ints

AROMATIC = 4
"""The `order` of an aromatic bond."""

E, Z, TRANS, CIS, UNLIKE, LIKE = range(6)
"""Relations in `stereo`: across a double bond, across a ring, and along a chain."""


class Graphs(NamedTuple):
    """Atoms are numbered through the whole batch, in the order of the canonical SMILES.

    Molecule m has the atoms `first_atom[m]:first_atom[m + 1]`. Atom a has the bonds
    `first_bond[a]:first_bond[a + 1]`, so every bond appears once from each end.
    A repeat unit has no `*` atoms: its two ends are bonded to each other, and in
    polyethylene (`*C*`) one atom is its own neighbour twice. That bond makes no ring.
    """

    first_atom: Ints
    element: Ints
    hydrogens: Ints
    charge: Ints
    aromatic: Ints
    ring_size: Ints
    """Of the smallest ring through each atom; 0 outside rings."""
    first_bond: Ints
    neighbour: Ints
    order: Ints
    bond_ring_size: Ints
    stereo: Ints
    """Rows of (atom, atom, bonds between them, relation), each pair once.

    The relation is that of the heaviest substituents, so mirror images have the same rows.
    Stereocentres more than four bonds apart are not related.
    """
    environments: Hashes
    """Row r is a hash of each atom with all that lies within r bonds of it, for r = 0, 1, 2."""
    identity: Hashes
    """A hash of each atom's place in its whole molecule, stereochemistry included.

    Symmetric atoms share it, and it does not depend on RDKit's atom order: it breaks ties.
    """
    skeleton_identity: Hashes
    """The same without stereochemistry, so that the atoms of stereoisomers share it."""
    skeleton_key: Hashes
    """A hash of each molecule, shared by its stereoisomers."""
    key: Hashes
    """A hash of each molecule, shared by its mirror image."""

    @property
    def sizes(self) -> Ints:
        """Heavy atoms in each molecule."""
        return np.diff(self.first_atom)

    @property
    def degree(self) -> Ints:
        """Heavy neighbours of each atom."""
        return np.diff(self.first_bond)

    @property
    def molecule(self) -> Ints:
        """The molecule of each atom."""
        return np.repeat(np.arange(len(self.first_atom) - 1), self.sizes)
