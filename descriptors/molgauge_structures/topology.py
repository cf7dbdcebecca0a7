"""Compiled searches of the graphs: ring sizes, and the relations between stereocentres."""

import numpy as np

from molgauge_structures.arrays import Hashes, Ints
from molgauge_structures.compiled import kernel
from molgauge_structures.graphs import AROMATIC, CIS, LIKE, TRANS, UNLIKE, E, Z

_FARTHEST_RELATION = 4
_MOST_WITHIN_REACH = 4 + 12 + 36 + 108


@kernel
def _search(
    first_bond: Ints, neighbour: Ints, start: int, goal: int, direct: bool, work: Ints
) -> int:
    """Bonds on a shortest path, or 0 if there is none. Unless `direct`, one bond will not do.

    `work` has three rows. The first holds zeros, and 1 for atoms to avoid; it is left as found.
    The second is left holding the atom before each atom on the path.
    """
    seen, before, queue = work[0], work[1], work[2]
    queue[0], seen[start] = start, 1
    head, tail, length = 0, 1, 0
    while head < tail and length == 0:
        atom = queue[head]
        head += 1
        for bond in range(first_bond[atom], first_bond[atom + 1]):
            other = neighbour[bond]
            if seen[other] or (other == goal and atom == start and not direct):
                continue
            seen[other], before[other], queue[tail] = seen[atom] + 1, atom, other
            tail += 1
            if other == goal:
                length = seen[atom]
    for visited in range(tail):
        seen[queue[visited]] = 0
    return length


@kernel
def smallest_rings(first_atom: Ints, first_bond: Ints, neighbour: Ints) -> tuple[Ints, Ints]:
    """The size of the smallest ring through each atom and each bond; 0 if there is none."""
    of_atom = np.zeros(len(first_bond) - 1, np.int32)
    of_bond = np.zeros(len(neighbour), np.int32)
    work = np.zeros((3, len(of_atom)), np.int32)
    for molecule in range(len(first_atom) - 1):
        first, end = first_atom[molecule], first_atom[molecule + 1]
        if _is_forest(first_bond, neighbour, first, end):
            continue
        for atom in range(first, end):
            for bond in range(first_bond[atom], first_bond[atom + 1]):
                other = neighbour[bond]
                if other < atom:
                    size = of_bond[_bond_to(first_bond, neighbour, other, atom)]
                else:
                    detour = _search(first_bond, neighbour, other, atom, False, work)
                    size = detour + 1 if detour else 0
                of_bond[bond] = size
                if size and (of_atom[atom] == 0 or size < of_atom[atom]):
                    of_atom[atom] = size
    return of_atom, of_bond


@kernel
def _is_forest(first_bond: Ints, neighbour: Ints, first: int, end: int) -> bool:
    """In the order of a SMILES, only an atom that closes a ring has two earlier neighbours."""
    for atom in range(first, end):
        earlier = 0
        for bond in range(first_bond[atom], first_bond[atom + 1]):
            earlier += neighbour[bond] < atom
        if earlier > 1:
            return False
    return True


@kernel
def _bond_to(first_bond: Ints, neighbour: Ints, atom: int, other: int) -> int:
    bond = first_bond[atom]
    while neighbour[bond] != other:
        bond += 1
    return int(bond)


@kernel
def substituent_weights(
    first_bond: Ints, neighbour: Ints, order: Ints, element: Ints, tie_break: Hashes
) -> Ints:
    """Orders substituents much as the CIP rules do, looking two bonds beyond their first atom."""
    number = np.where(element == 0, 6, element)  # a * stands for more of the chain
    heaviest = np.zeros(len(element), np.int64)
    total = np.zeros(len(element), np.int64)
    for atom in range(len(element)):
        for bond in range(first_bond[atom], first_bond[atom + 1]):
            halves = 3 if order[bond] == AROMATIC else 2 * order[bond]
            heaviest[atom] = max(heaviest[atom], number[neighbour[bond]])
            total[atom] += halves * number[neighbour[bond]]
    weights = np.zeros(len(element), np.int64)
    for atom in range(len(element)):
        beyond = 0
        for bond in range(first_bond[atom], first_bond[atom + 1]):
            beyond += total[neighbour[bond]]
        weight = ((int(number[atom]) * 128 + heaviest[atom]) * 2048 + total[atom]) * 8192 + beyond
        weights[atom] = weight * 2**24 + np.int64(tie_break[atom] >> np.uint64(40))
    return weights


@kernel
def double_bond_relations(
    first_bond: Ints, neighbour: Ints, order: Ints, direction: Ints, weights: Ints
) -> Ints:
    """Rows of (atom, atom, 1, E or Z) for the double bonds whose geometry is stated."""
    rows = np.zeros((len(weights), 4), np.int32)
    found = 0
    for atom in range(len(weights)):
        for bond in range(first_bond[atom], first_bond[atom + 1]):
            other = neighbour[bond]
            if order[bond] != 2 or other < atom:
                continue
            sides = _side_of_heaviest(first_bond, neighbour, direction, weights, atom, other)
            sides *= _side_of_heaviest(first_bond, neighbour, direction, weights, other, atom)
            if sides:
                rows[found, 0], rows[found, 1], rows[found, 2] = atom, other, 1
                rows[found, 3] = Z if sides > 0 else E
                found += 1
    return rows[:found]


@kernel
def _side_of_heaviest(
    first_bond: Ints, neighbour: Ints, direction: Ints, weights: Ints, atom: int, across: int
) -> int:
    """+1 if the heavier substituent at this end points up, -1 if down, 0 if it means nothing."""
    side, heaviest = 0, -1
    for bond in range(first_bond[atom], first_bond[atom + 1]):
        weight = weights[neighbour[bond]]
        if neighbour[bond] == across:
            continue
        if weight == heaviest:
            return 0
        if weight > heaviest:
            side, heaviest = direction[bond] if direction[bond] else -side, weight
        elif direction[bond]:
            side = -direction[bond]
    return side


@kernel
def centre_relations(
    first_atom: Ints, first_bond: Ints, neighbour: Ints, handedness: Ints, weights: Ints
) -> Ints:
    """Rows of (atom, atom, bonds between, relation) for the pairs of nearby stereocentres."""
    rows = np.zeros((_MOST_WITHIN_REACH * np.count_nonzero(handedness), 4), np.int32)
    work = np.zeros((3, len(handedness)), np.int32)
    ways = np.zeros((2, 3), np.int32)  # the first step of each separate path, from either end
    found = 0
    for molecule in range(len(first_atom) - 1):
        first, end = first_atom[molecule], first_atom[molecule + 1]
        for one in range(first, end):
            for other in range(one + 1, end if handedness[one] else 0):
                if not handedness[other]:
                    continue
                paths, length = _separate_paths(first_bond, neighbour, one, other, work, ways)
                work[0, first:end] = 0
                # Bridgeheads have no choice of configuration, whether or not it is written.
                if paths == 0 or (paths == 3 and length > 1):
                    continue
                same = handedness[one] * handedness[other]
                same *= _parity(first_bond, neighbour, weights, one, ways[0], paths)
                same *= _parity(first_bond, neighbour, weights, other, ways[1], paths)
                rows[found, 0], rows[found, 1], rows[found, 2] = one, other, length
                if paths == 1:
                    rows[found, 3] = LIKE if same > 0 else UNLIKE
                else:
                    rows[found, 3] = TRANS if same > 0 else CIS
                found += 1
    return rows[:found]


@kernel
def _separate_paths(
    first_bond: Ints, neighbour: Ints, start: int, goal: int, work: Ints, ways: Ints
) -> tuple[int, int]:
    """How many paths with no atom in common join two nearby atoms (at most 3), and the shortest."""
    shortest = 0
    for path in range(3):
        length = _search(first_bond, neighbour, start, goal, path == 0, work)
        shortest = shortest or length
        if length == 0 or shortest > _FARTHEST_RELATION:
            return path, shortest
        ways[1, path] = work[1, goal]
        atom = goal
        while work[1, atom] != start:
            atom = work[1, atom]
            work[0, atom] = 1
        ways[0, path] = atom
    return 3, shortest


@kernel
def _parity(
    first_bond: Ints, neighbour: Ints, weights: Ints, atom: int, ways: Ints, paths: int
) -> int:
    """The sign of sorting a centre's neighbours: the two ways round the ring, then by weight."""
    sign = 1
    for earlier in range(first_bond[atom], first_bond[atom + 1]):
        for later in range(earlier + 1, first_bond[atom + 1]):
            one, other = neighbour[earlier], neighbour[later]
            swapped = weights[other] > weights[one]
            for path in range(min(paths, 2) - 1, -1, -1):
                if ways[path] == one or ways[path] == other:
                    swapped = ways[path] == other
            sign = -sign if swapped else sign
    return sign
