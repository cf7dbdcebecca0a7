"""Sums over the atoms and bonds of a whole batch at once.

As in `Graphs`, an array over bonds holds each bond twice, once from either end.
"""

import numpy as np
from numpy.typing import ArrayLike

from molgauge_structures import Floats, Graphs, Ints
from molgauge_structures.graphs import AROMATIC


def origin(graphs: Graphs) -> Ints:
    """The atom from which each bond leads to its `neighbour`."""
    return np.repeat(np.arange(len(graphs.element)), graphs.degree)


def bond_orders(graphs: Graphs) -> Floats:
    """1, 2 or 3, and 1.5 for an aromatic bond."""
    return np.where(graphs.order == AROMATIC, 1.5, graphs.order)


def at_atoms(graphs: Graphs, of_bonds: ArrayLike) -> Floats:
    """For each atom, the sum over its bonds."""
    return np.bincount(origin(graphs), np.asarray(of_bonds), len(graphs.element)).astype(float)


def over_atoms(graphs: Graphs, of_atoms: ArrayLike) -> Floats:
    """For each molecule, the sum over its heavy atoms."""
    return np.add.reduceat(np.asarray(of_atoms, dtype=float), graphs.first_atom[:-1])


def over_bonds(graphs: Graphs, of_bonds: ArrayLike) -> Floats:
    """For each molecule, the sum over the bonds between its heavy atoms, each taken once."""
    return over_atoms(graphs, at_atoms(graphs, of_bonds)) / 2


def atom_count(graphs: Graphs) -> Floats:
    """Of each molecule, hydrogens included."""
    return over_atoms(graphs, 1 + graphs.hydrogens)
