"""What a network is told about each atom."""

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem

from molgauge_structures import Bools, Floats, Graphs, Ints, kernel
from molgauge_structures.graphs import AROMATIC, TRANS, Z

type Facts = NDArray[np.int8]

# The columns of `atom_facts`. Bonds are counted by order, stereo relations by kind.
_ELEMENT, _HYDROGENS, _DEGREE, _CHARGE, _RING_SIZE, _RING_BONDS, _ENOLISING, _DOUBLE = range(8)
_AROMATIC = _DOUBLE + AROMATIC - 2
_STEREO = _AROMATIC + 1
_STEREO_KINDS = 5
_POLAR_SIDES = _STEREO + _STEREO_KINDS
FACTS = 16  # a whole number of 64-bit words

_CARBON, _OXYGEN = 6, 8
_COMMON_ELEMENTS = (5, 6, 7, 8, 9, 14, 15, 16, 17, 35, 53)


def _element_features() -> Floats:
    """Rare elements are known by their place in the periodic table, and so share what is learnt."""
    table = Chem.GetPeriodicTable()
    numbers = np.arange(119)
    period = np.searchsorted([2, 10, 18, 36, 54], numbers)
    outer = np.array([table.GetNOuterElecs(int(number)) for number in numbers])
    radius = np.array([table.GetRcovalent(int(number)) for number in numbers])
    return np.column_stack(
        [
            _one_hot(numbers, _COMMON_ELEMENTS),
            _one_hot(period, range(2, 6)),
            _one_hot(outer, range(2, 8)),
            (numbers - 6) / 25,
            2 * (radius - radius[6]),
        ]
    )


def _one_hot(values: Ints, choices: range | tuple[int, ...]) -> Floats:
    return np.asarray(values[:, None] == np.array(choices), np.float32)


_OF_ELEMENT = _element_features()

_PULL = np.zeros(119)
"""Roughly the dipole moment, in debye, of a bond from carbon to each element."""
_PULL[[7, 8, 9, 16, 17, 35, 53]] = 1.0, 0.9, 1.4, 0.7, 1.45, 1.4, 1.3


def atom_facts(graphs: Graphs) -> Facts:
    """A row of small numbers for each atom. Atoms with equal rows get equal features."""
    facts = np.zeros((len(graphs.element), FACTS), np.int8)
    facts[:, _ELEMENT], facts[:, _HYDROGENS] = graphs.element, graphs.hydrogens
    facts[:, _CHARGE], facts[:, _RING_SIZE] = graphs.charge, np.minimum(graphs.ring_size, 9)
    _count_bonds(facts, graphs.first_bond, graphs.order, graphs.bond_ring_size)
    _mark_enolising(facts, graphs.first_bond, graphs.neighbour)
    one, other, apart, relation = graphs.stereo.T
    # Each kind has two opposite relations, and an unstated one lies halfway between them.
    kind, side = np.divmod(relation, 2)
    # Cis and trans are told apart as 1,2, as 1,3 and as farther: their effects alternate.
    kind = np.where((kind == TRANS // 2) & (apart > 1), np.minimum(apart, 3) + 1, kind)
    for atoms in (one, other):
        np.add.at(facts, (atoms, _STEREO + kind), 2 * side - 1)
    double_bonds = graphs.stereo[relation <= Z]
    _mark_polar_sides(double_bonds, facts, graphs.first_bond, graphs.neighbour, graphs.order, _PULL)
    return facts


@kernel
def _mark_polar_sides(
    double_bonds: Ints, facts: Facts, first_bond: Ints, neighbour: Ints, order: Ints, pull: Floats
) -> None:
    """Positive if the polar groups of a double bond share a side, and negative if they cancel.

    It is the cross term of the squared dipole moment. E and Z alone say too little: the isomers of
    2-butene boil 3 K apart, and those of hexafluoro-2-butene 26 K.
    """
    for row in range(len(double_bonds)):
        product = 8.0 if double_bonds[row, 3] == Z else -8.0
        for end in range(2):
            atom, across = double_bonds[row, end], double_bonds[row, 1 - end]
            heaviest, its_pull, total = -1, 0.0, 0.0
            for group in neighbour[first_bond[atom] : first_bond[atom + 1]]:
                if group == across:
                    continue
                element, largest, summed, beyond = int(facts[group, _ELEMENT]), 0, 0, -0.3
                for bond in range(first_bond[group], first_bond[group + 1]):
                    other = int(facts[neighbour[bond], _ELEMENT])
                    halves = 3 if order[bond] == AROMATIC else 2 * int(order[bond])
                    largest, summed = max(largest, other), summed + halves * other
                    beyond += 0.3 * halves * pull[other] * (neighbour[bond] != atom)
                own = beyond if element == _CARBON else pull[element]
                total += own
                weight = (element * 128 + largest) * 2048 + summed  # as `Graphs.stereo` ranks them
                if weight > heaviest:
                    heaviest, its_pull = weight, own
            product *= 2 * its_pull - total
        for end in range(2):
            facts[double_bonds[row, end], _POLAR_SIDES] += round(min(max(product, -60.0), 60.0))


@kernel
def _count_bonds(facts: Facts, first_bond: Ints, order: Ints, ring_size: Ints) -> None:
    for atom in range(len(facts)):
        for bond in range(first_bond[atom], first_bond[atom + 1]):
            facts[atom, _DEGREE] += 1
            facts[atom, _RING_BONDS] += ring_size[bond] > 0
            if order[bond] > 1:
                facts[atom, _DOUBLE + min(order[bond], AROMATIC) - 2] += 1


@kernel
def _mark_enolising(facts: Facts, first_bond: Ints, neighbour: Ints) -> None:
    """A CH between two carbonyls gets the number of them that are ketones or aldehydes.

    Such a liquid is partly enol, which raises n by so much that it would pass for a misprint.
    """
    for atom in range(len(facts)):
        if facts[atom, _ELEMENT] != _CARBON or not facts[atom, _HYDROGENS] or facts[atom, _DOUBLE]:
            continue
        carbonyls = ketones = 0
        for bond in range(first_bond[atom], first_bond[atom + 1]):
            side, oxo, others = neighbour[bond], 0, 0
            if facts[side, _ELEMENT] != _CARBON or not facts[side, _DOUBLE]:
                continue
            for end in neighbour[first_bond[side] : first_bond[side + 1]]:
                oxo += int(facts[end, _ELEMENT] == _OXYGEN and facts[end, _DOUBLE] > 0)
                others += int(facts[end, _ELEMENT] != _CARBON)
            carbonyls += oxo
            ketones += int(oxo == others == 1)
        if carbonyls > 1:
            facts[atom, _ENOLISING] = min(ketones, 2)


def enolising(facts: Facts, first_atom: Ints) -> Bools:
    """For each molecule, whether it is a 1,3-dicarbonyl with a ketone or an aldehyde."""
    return np.asarray(np.maximum.reduceat(facts[:, _ENOLISING], first_atom[:-1]) > 0)


def features_of(facts: Facts) -> Floats:
    """The network's inputs, a row for each row of `facts`."""
    element, hydrogens = facts[:, _ELEMENT], facts[:, _HYDROGENS]
    columns = [
        np.ones(len(facts)),
        _OF_ELEMENT[element],
        hydrogens / 2,
        _one_hot(hydrogens, range(4)),
        _one_hot(element, (7, 8)) * hydrogens[:, None],  # hydrogen-bond donors
        _one_hot(facts[:, _DEGREE], range(1, 5)),
        facts[:, _CHARGE],
        _one_hot(facts[:, _RING_SIZE], range(3, 10)),
        facts[:, _RING_BONDS] > 0,
        facts[:, _RING_BONDS] > 2,
        facts[:, _DOUBLE:_AROMATIC],
        facts[:, _AROMATIC] / 2,
        2 * _one_hot(facts[:, _ENOLISING], (1, 2)),
        facts[:, _STEREO : _STEREO + _STEREO_KINDS] / 2,
        facts[:, _POLAR_SIDES] / 24,
    ]
    return np.column_stack(columns).astype(np.float32)


ATOM_FEATURES = features_of(np.zeros((0, FACTS), np.int8)).shape[1]
"""New ones go last: the weights in older model files are padded with zeros."""
LOUDNESS = np.ones(ATOM_FEATURES, np.float32)
"""Of each feature in the rounds. Few rows state their stereochemistry, and a loud one would serve
to memorise their errors, so it acts mostly through the linear path around the rounds."""
LOUDNESS[-1 - _STEREO_KINDS : -1] = 0.15
BOND_KINDS = 2 * AROMATIC


def bond_kinds(graphs: Graphs) -> Ints:
    """A number below `BOND_KINDS` for each bond: its order, and whether it lies in a ring."""
    order = np.clip(graphs.order, 1, AROMATIC)
    return np.asarray(2 * (order - 1) + (graphs.bond_ring_size > 0), np.int32)
