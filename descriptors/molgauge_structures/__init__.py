"""Structures: parsing, normalising, repeat units, and batches of molecules with their graphs."""

from molgauge_structures.arrays import Bools, Floats, Hashes, Ints
from molgauge_structures.compiled import kernel, stop_interpreting
from molgauge_structures.errors import BadStructure, NotAStructure
from molgauge_structures.graphs import Graphs
from molgauge_structures.limits import MAX_HEAVY_ATOMS
from molgauge_structures.molecules import Kind, Molecules, molar_mass
from molgauge_structures.numbering import atom_numbers
from molgauge_structures.substances import (
    Structure,
    canonical_smiles,
    read_structure,
)

__all__ = [
    "MAX_HEAVY_ATOMS",
    "BadStructure",
    "Bools",
    "Floats",
    "Graphs",
    "Hashes",
    "Ints",
    "Kind",
    "Molecules",
    "NotAStructure",
    "Structure",
    "atom_numbers",
    "canonical_smiles",
    "kernel",
    "molar_mass",
    "read_structure",
    "stop_interpreting",
]
