"""A batch of valid structures, whose derived forms are made once and shared."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from enum import IntEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rdkit import Chem
lazy from rdkit.Chem import rdMolDescriptors

from molgauge_structures.arrays import Bools, Floats, Ints
from molgauge_structures.graph_reader import read_graphs
from molgauge_structures.graphs import Graphs
from molgauge_structures.substances import canonical_smiles

_TABLE = Chem.GetPeriodicTable()
_ATOMIC_MASS = np.array([_TABLE.GetAtomicWeight(element) for element in range(119)])


class Kind(IntEnum):
    """What a pure substance is."""

    MOLECULE = 0
    POLYMER = 1
    SALT = 2


def molar_mass(smiles: str) -> float:
    """In g/mol, of a canonical SMILES that may hold deuterium, as `Structure.labelled` does.

    >>> round(molar_mass("[2H]O[2H]"), 2)
    20.03
    """
    return float(rdMolDescriptors._CalcMolWt(Chem.MolFromSmiles(smiles)))


class Molecules:
    """Neutral molecules, repeat units and salts, each known by its canonical SMILES.

    Everything derives from that text, so nothing computed from a batch can depend on
    how a structure was written. Iterating gives RDKit molecules, which must not be changed.
    """

    def __init__(self, smiles: list[str]) -> None:
        self.smiles = smiles
        self._columns: dict[Hashable, NDArray[Any]] = {}
        self._taken_from: tuple[Molecules, NDArray[Any]] | None = None

    @classmethod
    def parse(cls, structures: Iterable[object]) -> Molecules:
        """From SMILES or any other accepted form; raises `BadStructure` at the first bad one."""
        return cls([canonical_smiles(structure) for structure in structures])

    def __len__(self) -> int:
        return len(self.smiles)

    def __iter__(self) -> Iterator[Chem.Mol]:
        return iter(self.mols)

    def __getstate__(self) -> dict[str, Any]:
        return {name: vars(self)[name] for name in ("smiles", "_columns", "_taken_from")}

    @cached_property
    def mols(self) -> list[Chem.Mol]:
        """RDKit molecules without hydrogen atoms. A repeat unit keeps its two `*`."""
        return [Chem.MolFromSmiles(smiles) for smiles in self.smiles]

    @cached_property
    def graphs(self) -> Graphs:
        return read_graphs(self.smiles)

    @cached_property
    def kinds(self) -> Ints:
        """The `Kind` of each."""
        return np.array([("*" in smiles) + 2 * ("." in smiles) for smiles in self.smiles], int)

    @cached_property
    def is_polymer(self) -> Bools:
        return np.equal(self.kinds, Kind.POLYMER)

    @cached_property
    def atom_masses(self) -> Floats:
        """In g/mol, of each atom of `graphs` with its hydrogens."""
        graphs = self.graphs
        return np.asarray(_ATOMIC_MASS[graphs.element] + _ATOMIC_MASS[1] * graphs.hydrogens)

    @cached_property
    def molar_mass(self) -> Floats:
        """In g/mol, of the molecule or the repeat unit."""
        return np.bincount(self.graphs.molecule, self.atom_masses, len(self)).astype(float)

    def take(self, rows: ArrayLike) -> Molecules:
        """The molecules at some positions, or under a mask."""
        positions = np.arange(len(self))[np.asarray(rows)] if np.size(rows) else np.arange(0)
        if np.array_equal(positions, np.arange(len(self))):
            return self
        taken = Molecules([self.smiles[position] for position in positions])
        taken._taken_from = (self, positions)
        return taken

    def cached(self, key: Hashable, compute: Callable[[Molecules], NDArray[Any]]) -> NDArray[Any]:
        """`compute(molecules)`, an array with a row for each molecule, worked out only once.

        A batch made by `take` shares the work with the whole, as the folds of a validation do.
        """
        if self._taken_from:
            whole, positions = self._taken_from
            return np.take(whole.cached(key, compute), positions, axis=0)
        if key not in self._columns:
            self._columns[key] = compute(self)
        return self._columns[key]
