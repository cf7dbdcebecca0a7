"""Turning each molecule into a tree: choosing its root and cutting its rings."""

from typing import NamedTuple

import numpy as np

from molgauge_structures import Bools, Graphs, Hashes, Ints, kernel

_LOW_BITS = np.uint64(2**24 - 1)


class Forest(NamedTuple):
    """The trees of a batch. Nodes are numbered by depth, so the roots come first, in order."""

    atom: Ints
    """Each node's atom in the graphs."""
    molecule: Ints
    parent: Ints
    first_at_depth: Ints

    def layers(self) -> list[slice]:
        """The nodes of each depth, from the roots down."""
        return list(map(slice, self.first_at_depth[:-1], self.first_at_depth[1:], strict=True))


def grow_forest(graphs: Graphs, preferred: Bools | None = None, *, stereo: bool = False) -> Forest:
    """Root each molecule among its `preferred` atoms, else its C, N and O, else any.

    Of those, the root has the smallest eccentricity plus hydrogen count, then the lowest atomic
    number. Atoms are layered by their distance from it, and each keeps one parent.

    Args:
        graphs: Connected molecules.
        preferred: For each atom, whether it should be the root.
        stereo: Whether stereochemistry sways the ties. If not, stereoisomers get the same tree.

    Returns:
        One tree for each molecule.
    """
    tier = np.where((graphs.element >= 6) & (graphs.element <= 8), 1, 2)
    if preferred is not None:
        tier[preferred] = 0
    handicap = ((tier << 16) + graphs.hydrogens << 8) + graphs.element
    ties = graphs.identity
    if not stereo:  # it then decides only between atoms that are alike in the skeleton
        ties = graphs.skeleton_identity & ~_LOW_BITS | ties & _LOW_BITS
    depth, parent = _trees(graphs.first_bond, graphs.neighbour, graphs.first_atom, handicap, ties)
    atom = np.argsort(depth, kind="stable")
    node = np.empty_like(atom)
    node[atom] = np.arange(len(atom))
    first_at_depth = np.r_[0, np.cumsum(np.bincount(depth))]
    return Forest(atom, graphs.molecule[atom], node[parent[atom]], first_at_depth)


@kernel
def _trees(
    first_bond: Ints, neighbour: Ints, first_atom: Ints, handicap: Ints, identity: Hashes
) -> tuple[Ints, Ints]:
    depth = np.zeros(len(identity), np.int16)
    parent = np.zeros(len(identity), np.int32)
    queue = np.zeros(len(identity), np.int32)
    for molecule in range(len(first_atom) - 1):
        first, end = first_atom[molecule], first_atom[molecule + 1]
        root, best = first, 2**62
        for atom in range(first, end):
            depth[first:end] = -1
            score = handicap[atom] + (_layer(first_bond, neighbour, atom, depth, queue) << 8)
            if score < best or (score == best and identity[atom] < identity[root]):
                root, best = atom, score
        depth[first:end] = -1
        _layer(first_bond, neighbour, root, depth, queue)
        for atom in range(first, end):
            chosen = atom
            for bond in range(first_bond[atom], first_bond[atom + 1]):
                other = neighbour[bond]
                is_better = chosen == atom or identity[other] < identity[chosen]
                if depth[other] < depth[atom] and is_better:
                    chosen = other
            parent[atom] = chosen
    return depth, parent


@kernel
def _layer(first_bond: Ints, neighbour: Ints, root: int, depth: Ints, queue: Ints) -> int:
    """Fill in the distances from a root where `depth` is -1, and return the largest."""
    queue[0], depth[root] = root, 0
    head, tail = 0, 1
    while head < tail:
        atom = queue[head]
        head += 1
        for bond in range(first_bond[atom], first_bond[atom + 1]):
            other = neighbour[bond]
            if depth[other] < 0:
                depth[other], queue[tail] = depth[atom] + 1, other
                tail += 1
    return int(np.int64(depth[queue[tail - 1]]))
