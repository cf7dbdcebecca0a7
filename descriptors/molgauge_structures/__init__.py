"""Structures: parsing, normalising, repeat units, and batches of molecules with their graphs."""

from molgauge_structures.arrays import Bools, Floats, Hashes, Ints
from molgauge_structures.compiled import kernel, stop_interpreting
from molgauge_structures.errors import BadStructure
from molgauge_structures.graphs import Graphs
from molgauge_structures.molecules import Molecules
from molgauge_structures.parsing import MAX_HEAVY_ATOMS, canonical_smiles, canonical_units

__all__ = [
    "MAX_HEAVY_ATOMS",
    "BadStructure",
    "Bools",
    "Floats",
    "Graphs",
    "Hashes",
    "Ints",
    "Molecules",
    "canonical_smiles",
    "canonical_units",
    "kernel",
    "stop_interpreting",
]
