"""The heavy-atom graph of one molecule, and compiled walks along its paths."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from molgauge_descriptors.sums import bond_orders, origin
from molgauge_structures import Bools, Floats, Ints, Kind, Molecules, kernel

MAX_PATHS = 10_000_000
"""A walk gives up after this many, which takes about a tenth of a second."""


class Skeleton(NamedTuple):
    """As `Graphs`, with atoms numbered from 0: each bond appears once from either end."""

    element: Ints
    hydrogens: Ints
    first_bond: Ints
    origin: Ints
    neighbour: Ints
    order: Floats
    in_ring: Bools
    is_connected: bool
    """False for a salt."""

    @property
    def atoms(self) -> int:
        return len(self.element)

    @property
    def bonds(self) -> int:
        return len(self.neighbour) // 2

    def path_sums(self, longest: int) -> Floats:
        """For 1 to `longest` bonds, the sum over simple paths of the product of bond orders."""
        sums = np.zeros(longest + 1)
        lengths = np.zeros(self.atoms**2, np.int32)
        finished = _walk(lengths, self.first_bond, self.neighbour, self.order, sums)
        return sums[1:] / 2 if finished else np.full(longest, np.nan)

    def distance_over_detour(self) -> Floats | None:
        """Shortest over longest path between each two atoms; None if there are too many paths."""
        in_rings = np.zeros(self.atoms**2, np.int32)
        sums = np.zeros(self.atoms + 1)
        if not _walk(in_rings, self.first_bond, self.neighbour, self.in_ring.astype(float), sums):
            return None
        return _quotients(in_rings, self.first_bond, self.neighbour, self.in_ring)


def skeletons(molecules: Molecules) -> Iterator[Skeleton]:
    graphs = molecules.graphs
    origins, orders, in_ring = origin(graphs), bond_orders(graphs), graphs.bond_ring_size > 0
    for (first, end), kind in zip(
        pairwise(graphs.first_atom.tolist()), molecules.kinds.tolist(), strict=True
    ):
        first_bond = graphs.first_bond[first : end + 1]
        bonds = slice(first_bond[0], first_bond[-1])
        yield Skeleton(
            graphs.element[first:end],
            graphs.hydrogens[first:end],
            first_bond - first_bond[0],
            origins[bonds] - first,
            graphs.neighbour[bonds] - first,
            orders[bonds],
            in_ring[bonds],
            kind != Kind.SALT,
        )


@kernel
def _walk(longest: Ints, first_bond: Ints, neighbour: Ints, weight: Floats, sums: Floats) -> bool:
    """Follow every simple path of under `len(sums)` bonds, avoiding bonds of weight 0.

    Fills `longest`, a flattened matrix, with the greatest length between each two atoms, and
    `sums` with the products of weights by length. False if there are more than `MAX_PATHS`.
    """
    atoms, paths = len(first_bond) - 1, 0
    on_path = np.zeros(atoms, np.bool_)
    path, next_bond = np.zeros(len(sums), np.int32), np.zeros(len(sums), np.int32)
    product = np.ones(len(sums))
    for start in range(atoms):
        length, path[0], next_bond[0], on_path[start] = 0, start, first_bond[start], True
        while length >= 0:
            atom, bond = path[length], next_bond[length]
            if bond == first_bond[atom + 1] or length == len(sums) - 1:
                on_path[atom] = False
                length -= 1
                continue
            next_bond[length] += 1
            other = neighbour[bond]
            if on_path[other] or weight[bond] == 0:
                continue
            paths += 1
            if paths > MAX_PATHS:
                return False
            length += 1
            path[length], next_bond[length], on_path[other] = other, first_bond[other], True
            product[length] = product[length - 1] * weight[bond]
            sums[length] += product[length]
            longest[start * atoms + other] = max(longest[start * atoms + other], length)
    return True


@kernel
def _quotients(in_rings: Ints, first_bond: Ints, neighbour: Ints, in_ring: Bools) -> Floats:
    """Every path enters a ring system at the same atom, so the detours within systems add up."""
    atoms = len(first_bond) - 1
    quotients = np.zeros((atoms, atoms))
    queue, entry = np.zeros(atoms, np.int32), np.zeros(atoms, np.int32)
    distance, detour = np.zeros(atoms, np.int32), np.zeros(atoms, np.int32)
    for start in range(atoms):
        distance[:] = -1
        queue[0], entry[start], distance[start], detour[start], tail = start, start, 0, 0, 1
        for head in range(atoms):
            atom = queue[head]
            for bond in range(first_bond[atom], first_bond[atom + 1]):
                other = neighbour[bond]
                if distance[other] >= 0:
                    continue
                if in_ring[bond]:
                    entry[other] = entry[atom]
                    detour[other] = detour[entry[atom]] + in_rings[entry[atom] * atoms + other]
                else:
                    entry[other], detour[other] = other, detour[atom] + 1
                distance[other], queue[tail] = distance[atom] + 1, other
                tail += 1
                quotients[start, other] = distance[other] / detour[other]
    return quotients
