"""What a network is told about a molecule as a whole: the things that decide how it crystallises.

Symmetry, flexibility and the distance between polar groups lie beyond any one atom's view.
"""

import numpy as np

from molgauge_structures import Bools, Floats, Graphs, Hashes, Ints, kernel

# The columns that `_walk` and `_count` fill. Each pair of atoms is met from both ends.
_DIAMETER, _DISTANCES, _ORBITS, _FIXED, _TWINS_APART, _MASS_DISTANCES, _MASS_PAIRS = range(7)
_ROTATABLE, _RING_ATOMS, _AROMATIC, _BONDS, _DONORS, _ACCEPTORS, _CHAIN, _ENDS = range(7, 15)
_DONOR_PAIRS, _POLAR_PAIRS, _COLUMNS = 15, 22, 29
_NEAREST, _FARTHEST = 2, 8

SHAPE_FEATURES = 35


def shape_features(graphs: Graphs, is_polymer: Bools) -> Floats:
    """Shape (molecules, `SHAPE_FEATURES`), each of order 1. A repeat unit has zeros."""
    sums = np.zeros((len(is_polymer), _COLUMNS), np.float32)
    bonds = graphs.first_atom, graphs.first_bond, graphs.neighbour
    _walk(graphs.element, graphs.hydrogens, graphs.identity, *bonds, sums)
    rings = graphs.aromatic, graphs.ring_size, graphs.order, graphs.bond_ring_size
    _count(graphs.element, graphs.hydrogens, *rings, *bonds, sums)
    of, atoms = sums.T, graphs.sizes.astype(np.float32)
    diameter, chain = of[_DIAMETER], of[_CHAIN] / atoms
    mean_distance = of[_DISTANCES] / atoms**2 + 0.5
    rings_closed = np.maximum(of[_BONDS] / 2 - atoms + 1, 0)
    mirrored = of[_TWINS_APART] / (diameter + 1e-3)
    odd = (2 * (diameter % 2) - 1) * chain
    columns = [
        np.log(atoms / 15),
        np.log((diameter + 1) / 8),
        3 * diameter / atoms - 1.5,
        3 * np.log(mean_distance / np.sqrt(atoms)),
        4 * np.log((of[_MASS_DISTANCES] / of[_MASS_PAIRS] + 0.5) / mean_distance),
        2 * np.log(atoms / of[_ORBITS]),
        2 * of[_FIXED] / atoms - 1,
        of[_FIXED] == 0,
        of[_FIXED] <= 2,
        2 * mirrored - 0.5,
        mirrored > 0.99,
        2 * odd,
        2 * odd * mirrored,
        np.log1p(of[_ROTATABLE]) - 1,
        4 * of[_ROTATABLE] / atoms - 1,
        of[_ROTATABLE] == 0,
        np.log1p(rings_closed) - 0.7,
        2 * (of[_RING_ATOMS] - of[_AROMATIC]) / atoms,
        np.log1p(of[_DONORS]),
        np.log1p(of[_ACCEPTORS]) - 1,
        np.log1p(of[_ENDS]) - 1,
        *np.log1p(of[_DONOR_PAIRS:]),
    ]
    return np.asarray(np.array(columns, np.float32).T * ~is_polymer[:, None])


@kernel
def _walk(
    element: Ints,
    hydrogens: Ints,
    identity: Hashes,
    first_atom: Ints,
    first_bond: Ints,
    neighbour: Ints,
    sums: Floats,
) -> None:
    """Sums over pairs of atoms, by a breadth-first search from each."""
    reached_from = np.full(len(element), -1, np.int32)
    queue, distance = np.empty_like(reached_from), np.empty_like(reached_from)
    for molecule in range(len(sums)):
        diameter = distances = fixed = twins_apart = mass_distances = mass_pairs = orbits = 0
        for start in range(first_atom[molecule], first_atom[molecule + 1]):
            queue[0], distance[start], reached_from[start] = start, 0, start
            done, queued, twins, is_first = 0, 1, 0, 1
            polar = 7 <= element[start] <= 9 or element[start] == 17
            donor = polar and hydrogens[start] > 0
            while done < queued:
                atom = queue[done]
                apart, masses = int(distance[atom]), int(element[start]) * int(element[atom])
                done += 1
                distances += apart
                mass_distances += masses * apart
                mass_pairs += masses
                if identity[atom] == identity[start]:
                    twins, twins_apart = twins + 1, max(twins_apart, apart)
                    is_first = is_first if atom >= start else 0
                if polar and apart >= _NEAREST and (7 <= element[atom] <= 9 or element[atom] == 17):
                    step = min(apart, _FARTHEST) - _NEAREST
                    sums[molecule, _POLAR_PAIRS + step] += 0.5
                    if donor and element[atom] <= 8:
                        sums[molecule, _DONOR_PAIRS + step] += 1
                for bond in range(first_bond[atom], first_bond[atom + 1]):
                    other = neighbour[bond]
                    if reached_from[other] != start:
                        queue[queued], distance[other] = other, apart + 1
                        reached_from[other] = start
                        queued += 1
            diameter = max(diameter, int(distance[queue[queued - 1]]))
            fixed += int(twins == 1)
            orbits += is_first
        row = sums[molecule]
        row[_DIAMETER], row[_DISTANCES], row[_ORBITS] = diameter, distances, orbits
        row[_FIXED], row[_TWINS_APART] = fixed, twins_apart
        row[_MASS_DISTANCES], row[_MASS_PAIRS] = mass_distances, mass_pairs


@kernel
def _count(
    element: Ints,
    hydrogens: Ints,
    aromatic: Ints,
    ring_size: Ints,
    order: Ints,
    bond_ring_size: Ints,
    first_atom: Ints,
    first_bond: Ints,
    neighbour: Ints,
    sums: Floats,
) -> None:
    """Sums over atoms and bonds."""
    for molecule in range(len(sums)):
        row = sums[molecule]
        for atom in range(first_atom[molecule], first_atom[molecule + 1]):
            degree, acceptor = first_bond[atom + 1] - first_bond[atom], 7 <= element[atom] <= 8
            row[_RING_ATOMS] += ring_size[atom] > 0
            row[_AROMATIC] += aromatic[atom]
            row[_BONDS] += degree
            row[_ACCEPTORS] += acceptor
            row[_DONORS] += acceptor and hydrogens[atom] > 0
            row[_CHAIN] += hydrogens[atom] == 2 and degree == 2 and ring_size[atom] == 0
            row[_ENDS] += degree == 1
            for bond in range(first_bond[atom], first_bond[atom + 1]):
                other = neighbour[bond]
                inner = degree > 1 and first_bond[other + 1] - first_bond[other] > 1
                if inner and order[bond] == 1 and bond_ring_size[bond] == 0:
                    row[_ROTATABLE] += 0.5
