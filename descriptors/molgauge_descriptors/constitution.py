"""Counts of atoms, bonds and rings, and means of atomic constants."""

from functools import partial

import numpy as np

from molgauge_descriptors.definition import Definition
from molgauge_descriptors.elements import (
    ATOMIC_NUMBER,
    IONISATION_ENERGY,
    POLARIZABILITY,
    VALENCE_ELECTRONS,
)
from molgauge_descriptors.sums import at_atoms, atom_count, origin, over_atoms, over_bonds
from molgauge_structures import Floats, Molecules
from molgauge_structures.graphs import AROMATIC


def atoms(molecules: Molecules) -> Floats:
    return atom_count(molecules.graphs)


def atoms_of(symbol: str, molecules: Molecules) -> Floats:
    graphs = molecules.graphs
    attached = graphs.hydrogens if symbol == "H" else 0
    return over_atoms(graphs, (graphs.element == ATOMIC_NUMBER[symbol]) + attached)


def methyls(molecules: Molecules) -> Floats:
    graphs = molecules.graphs
    return over_atoms(graphs, (graphs.element == 6) & (graphs.hydrogens == 3))


def bonds(molecules: Molecules) -> Floats:
    """Those to hydrogen included."""
    graphs = molecules.graphs
    return over_atoms(graphs, graphs.degree / 2 + graphs.hydrogens)


def bonds_of_order(order: int, molecules: Molecules) -> Floats:
    return over_bonds(molecules.graphs, molecules.graphs.order == order)


def bonds_between(one: str, other: str, molecules: Molecules) -> Floats:
    """Of two different elements."""
    graphs = molecules.graphs
    starts = graphs.element[origin(graphs)] == ATOMIC_NUMBER[one]
    ends = graphs.element[graphs.neighbour] == ATOMIC_NUMBER[other]
    return 2 * over_bonds(graphs, starts & ends)


def rings(molecules: Molecules) -> Floats:
    """The cyclomatic number: bonds - atoms + 1, or for a salt + its ions."""
    parts = np.array([smiles.count(".") + 1 for smiles in molecules.smiles])
    return np.asarray(bonds(molecules) - atoms(molecules) + parts)


def unsaturation(molecules: Molecules) -> Floats:
    """Rings plus the pi bonds of a Kekulé structure."""
    graphs = molecules.graphs
    pi = at_atoms(graphs, np.where(graphs.order == AROMATIC, 0, graphs.order - 1))
    octet_valence = 4 - abs(VALENCE_ELECTRONS[graphs.element] - graphs.charge - 4)
    has_spare_valence = octet_valence > graphs.degree + graphs.hydrogens + pi
    return rings(molecules) + over_atoms(graphs, pi + graphs.aromatic * has_spare_valence) / 2


def relative_to_carbon(constant: Floats, molecules: Molecules) -> Floats:
    """The sum of an atomic constant over all atoms, in units of carbon's."""
    graphs = molecules.graphs
    total = over_atoms(graphs, constant[graphs.element] + constant[1] * graphs.hydrogens)
    return total / float(constant[6])


def average_structural_information(molecules: Molecules) -> Floats:
    """-sum p log2 p / log2 N, p being the share of the N atoms alike in element and bond orders."""
    graphs, total = molecules.graphs, atoms(molecules)
    # Each order of bond has a hexadecimal digit, which counts them.
    bonding = at_atoms(graphs, 16 ** (graphs.order.astype(int) - 1)) + graphs.hydrogens
    kinds = (graphs.molecule.astype(np.int64) << 32) + (graphs.element.astype(np.int64) << 24)
    classes, sizes = np.unique(kinds + bonding.astype(np.int64), return_counts=True)
    hydrogens = over_atoms(graphs, graphs.hydrogens)
    of_hydrogens = hydrogens * np.log2(np.maximum(hydrogens, 1))
    alike = np.bincount(classes >> 32, sizes * np.log2(sizes)) + of_hydrogens
    return np.asarray((np.log2(total) - alike / total) / np.log2(np.maximum(total, 2)))


DEFINITIONS = [
    Definition("nAtoms", "Atoms, hydrogens included", atoms),
    *(
        Definition(f"n{symbol}", f"{symbol} atoms", partial(atoms_of, symbol))
        for symbol in ("H", "C", "N", "O", "F", "Si", "P", "S", "Cl", "Br", "I")
    ),
    Definition("nCH3", "Methyl groups", methyls),
    Definition("nBonds", "Bonds, those to hydrogen included", bonds),
    Definition("nDoubleBonds", "Double bonds that are not aromatic", partial(bonds_of_order, 2)),
    Definition("nTripleBonds", "Triple bonds", partial(bonds_of_order, 3)),
    Definition("nAromaticBonds", "Aromatic bonds", partial(bonds_of_order, AROMATIC)),
    Definition("nCIC", "Rings: bonds - atoms + 1", rings),
    Definition("Unsaturation", "Degree of unsaturation: rings plus pi bonds", unsaturation),
    Definition("F01[C-F]", "C-F bonds", partial(bonds_between, "C", "F")),
    Definition("B01[C-F]", "1 if there is a C-F bond", lambda m: bonds_between("C", "F", m) > 0),
    Definition(
        "B01[O-Si]", "1 if there is an O-Si bond", lambda m: bonds_between("O", "Si", m) > 0
    ),
    Definition("RelativeF", "F atoms over all atoms", lambda m: atoms_of("F", m) / atoms(m)),
    Definition("RelativeRings", "Rings over all atoms", lambda m: rings(m) / atoms(m)),
    Definition(
        "RelativeMolWt", "Molar mass over all atoms, g/mol", lambda m: m.molar_mass / atoms(m)
    ),
    Definition(
        "RelativeDoubleBonds",
        "Double bonds over all bonds",
        lambda m: bonds_of_order(2, m) / np.maximum(bonds(m), 1),
    ),
    Definition(
        "Mi",
        "Mean first ionisation energy of the atoms, relative to carbon",
        lambda m: relative_to_carbon(IONISATION_ENERGY, m) / atoms(m),
    ),
    Definition(
        "Mp",
        "Mean polarizability of the atoms, relative to carbon",
        lambda m: relative_to_carbon(POLARIZABILITY, m) / atoms(m),
    ),
    Definition(
        "Sp",
        "Sum of the polarizabilities of the atoms, relative to carbon",
        partial(relative_to_carbon, POLARIZABILITY),
    ),
    Definition(
        "StructuralIC0",
        "Structural information content of order 0",
        lambda m: average_structural_information(m) * atoms(m),
    ),
    Definition(
        "AverageStructuralIC0", "StructuralIC0 over all atoms", average_structural_information
    ),
]
