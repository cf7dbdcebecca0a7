"""Coarse atom types, from which dispersion, excess volume and miscibility are estimated."""

import numpy as np

from molgauge_structures import Bools, Floats, Graphs, Ints, Molecules
from molgauge_structures.graphs import AROMATIC

SIZES = frozendict(
    {
        "water": 1.2,
        "acid OH": 0.7,
        "hydroxyl": 0.8,
        "nitro O": 0.7,
        "oxide O": 0.6,
        "amide O": 0.7,
        "lactone O": 0.7,
        "ester O": 0.7,
        "ketone O": 0.7,
        "weak ether": 0.5,
        "ring ether": 0.5,
        "ether": 0.5,
        "nitrile N": 0.9,
        "amide NH": 0.8,
        "aromatic N": 0.6,
        "aniline N": 0.8,
        "amine NH": 0.9,
        "amine N": 0.4,
        "other N": 0.4,
        "aromatic C": 0.8,
        "polar C": 0.5,
        "unsaturated C": 0.9,
        "methyl": 1.4,
        "ring C": 1.0,
        "methylene": 1.0,
        "branch C": 0.6,
        "F": 0.6,
        "Cl": 1.2,
        "Br": 1.4,
        "I": 1.9,
        "oxidised S or P": 0.8,
        "S": 1.1,
        "Si": 1.3,
        "other": 1.0,
    }
)
"""The types, each with a rough van der Waals volume relative to that of CH2.

A weak ether is the single-bonded oxygen of an ester, an acetal, a furan or a siloxane.
"""
TYPES = tuple(SIZES)


def by_type(values: dict[str, float]) -> Floats:
    """A number for each type, in the order of `TYPES`; 0 for those not given."""
    numbers = np.zeros(len(TYPES))
    numbers[list(map(TYPES.index, values))] = list(values.values())
    return numbers


def type_counts(molecules: Molecules) -> Floats:
    """How many heavy atoms of each type each molecule has, of shape (molecules, types)."""
    return molecules.cached(__name__, summed_by_type)


def type_volumes(molecules: Molecules) -> Floats:
    """Like `type_counts`, in units of the volume of CH2."""
    return type_counts(molecules) * list(SIZES.values())


def bonded_to(graphs: Graphs, atoms: Bools, order: int | None = None) -> Bools:
    """Which atoms have a bond to one of some atoms, perhaps of one order only."""
    return bonds_to(graphs, atoms, order) > 0


def bonds_to(graphs: Graphs, atoms: Bools, order: int | None = None) -> Ints:
    bonds = atoms[graphs.neighbour] & (True if order is None else graphs.order == order)
    starts = np.repeat(np.arange(len(atoms)), graphs.degree)
    return np.bincount(starts[bonds], minlength=len(atoms))


def summed_by_type(molecules: Molecules, amounts: Floats | None = None) -> Floats:
    """A number for each atom, summed over each type in each molecule."""
    cells = molecules.graphs.molecule * len(TYPES) + _types(molecules.graphs)
    sums = np.bincount(cells, amounts, len(molecules) * len(TYPES))
    return sums.reshape(-1, len(TYPES)).astype(float)


def _types(graphs: Graphs) -> Ints:
    element, hydrogens, in_ring = graphs.element, graphs.hydrogens, graphs.ring_size > 0
    carbon, nitrogen, oxygen, anything = element == 6, element == 7, element == 8, element > 0
    aromatic, end_oxygen = bonded_to(graphs, anything, AROMATIC), oxygen & (graphs.degree == 1)
    triple, oxo = bonded_to(graphs, anything, 3), end_oxygen & (hydrogens == 0)
    multiple = triple | bonded_to(graphs, anything, 2)
    carbonyl, oxidised = (bonded_to(graphs, oxo) & each for each in (carbon, element > 14))
    by_acyl = bonded_to(graphs, carbonyl | oxidised)
    ester = carbonyl & bonded_to(graphs, oxygen & ~oxo)
    acetal = carbon & (bonds_to(graphs, oxygen & ~end_oxygen) > 1)
    amine = nitrogen & ~by_acyl & ~multiple & (graphs.charge == 0)
    rules = {  # the first that fits decides
        "water": oxygen & (graphs.degree == 0),
        "acid OH": end_oxygen & ~oxo & by_acyl,
        "hydroxyl": end_oxygen & ~oxo,
        "nitro O": oxo & bonded_to(graphs, nitrogen),
        "oxide O": oxo & ~bonded_to(graphs, carbon),
        "amide O": oxo & bonded_to(graphs, carbonyl & bonded_to(graphs, nitrogen, 1)),
        "lactone O": oxo & bonded_to(graphs, ester & in_ring),
        "ester O": oxo & bonded_to(graphs, ester),
        "ketone O": oxo,
        "weak ether": oxygen & (by_acyl | aromatic | bonded_to(graphs, (element == 14) | acetal)),
        "ring ether": oxygen & (graphs.ring_size > 3),
        "ether": oxygen,
        "nitrile N": nitrogen & triple,
        "amide NH": nitrogen & (by_acyl | aromatic) & (hydrogens > 0),
        "aromatic N": nitrogen & aromatic,
        "aniline N": amine & bonded_to(graphs, aromatic),
        "amine NH": amine & (hydrogens > 0),
        "amine N": amine,
        "other N": nitrogen,
        "aromatic C": carbon & aromatic,
        "polar C": carbon & (carbonyl | bonded_to(graphs, nitrogen, 3)),
        "unsaturated C": carbon & multiple,
        "methyl": carbon & (hydrogens >= 3),
        "ring C": carbon & in_ring,
        "methylene": carbon & (hydrogens == 2),
        "branch C": carbon,
        "F": element == 9,
        "Cl": element == 17,
        "Br": element == 35,
        "I": element == 53,
        "oxidised S or P": oxidised,
        "S": element == 16,
        "Si": element == 14,
        "other": anything,
    }
    return np.asarray(np.argmax([rules[name] for name in TYPES], axis=0))
