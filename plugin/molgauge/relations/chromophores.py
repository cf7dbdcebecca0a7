"""Conjugated systems, and the wavelength up to which a substance probably absorbs."""

from typing import NamedTuple

import numpy as np

from molgauge.relations.atom_types import bonded_to
from molgauge_structures import Bools, Floats, Graphs, Ints, Molecules

_ENDLESS = 40
"""Atoms. A longer system behaves like this, and so does one that runs along a polymer's chain."""
_PUSH_PULL = 80
"""In nm: what an amino group adds to the edge of a system that holds a nitro or carbonyl group."""


class Conjugation(NamedTuple):
    """For each atom of some graphs."""

    system: Ints
    """The first atom of its conjugated system."""
    size: Ints
    """The atoms in that system; 0 for a saturated atom."""

    def holds(self, atoms: Bools) -> Bools:
        """Whether its system holds one of some atoms."""
        return np.bincount(self.system[atoms], minlength=len(atoms))[self.system] > 0


def conjugation(graphs: Graphs) -> Conjugation:
    """Atoms with multiple bonds that adjoin each other. A sulfonyl or phosphoryl group has none."""
    count, element = len(graphs.element), graphs.element
    start, end = np.repeat(np.arange(count), graphs.degree), graphs.neighbour
    can_conjugate = (element < 14) | (graphs.degree <= 2)
    is_multiple = (graphs.order > 1) & can_conjugate[start] & can_conjugate[end]
    is_member = np.bincount(start[is_multiple], minlength=count) > 0
    inner, in_ring = is_member[start] & is_member[end], graphs.bond_ring_size > 0
    system = _connected(count, start[inner], end[inner])
    size = np.bincount(system, is_member, count)
    # Rings joined by open bonds form a tree, unless a repeat unit's two ends close the loop.
    rings = _connected(count, start[inner & in_ring], end[inner & in_ring])
    nodes = np.bincount(system, rings == np.arange(count), count)
    links = np.bincount(system[start[inner & ~in_ring]], minlength=count) / 2
    size = np.where(links >= nodes, _ENDLESS, np.minimum(size, _ENDLESS))
    return Conjugation(system, size[system].astype(int))


def absorption_edge(molecules: Molecules) -> Floats:
    """In nm, roughly and rather too long: the longest wavelength that each absorbs when neat."""
    return molecules.cached(__name__, _edges)


def _edges(molecules: Molecules) -> Floats:
    graphs, conjugated = molecules.graphs, conjugation(molecules.graphs)
    element, degree, size, charge = graphs.element, graphs.degree, conjugated.size, graphs.charge
    carbon, nitrogen, oxygen = element == 6, element == 7, element == 8
    carbonyl = carbon & bonded_to(graphs, oxygen, 2)
    ketone = carbonyl & ~bonded_to(graphs, oxygen | nitrogen, 1)
    nitro = nitrogen & (charge > 0) & bonded_to(graphs, oxygen, 2)
    has_amine = conjugated.holds(bonded_to(graphs, nitrogen & (size == 0)) & ~carbonyl)
    is_ionic = conjugated.holds((charge > 0) & ~nitro)
    in_ring = graphs.ring_size > 0
    quinoid = ketone & in_ring & (size >= 8) & ~bonded_to(graphs, carbon & (size == 0))
    groups = (
        (nitro, 380),
        (nitro & (size > 3), 430),
        (ketone & bonded_to(graphs, ketone), 470),
        (quinoid, 480),
        (nitrogen & bonded_to(graphs, nitrogen, 2), 420),
        (nitrogen & bonded_to(graphs, nitrogen, 2) & (size > 3), 520),
        (nitrogen & (degree == 2) & bonded_to(graphs, oxygen, 2), 420),
        (nitrogen & (degree == 2) & bonded_to(graphs, oxygen, 2) & bonded_to(graphs, carbon), 780),
        (carbon & (degree == 3) & bonded_to(graphs, element == 16, 2), 480),
        ((graphs.aromatic > 0) & (graphs.ring_size == 7) & (size >= 10), 720),  # azulenes
        (is_ionic & has_amine & (size >= 12), 720),  # cationic dyes
        (element == 53, 340),
        (np.isin(element, (34, 52)), 450),
    )
    edges = 190 + 16 * size  # benzene 286, anthracene 414, carotene 542
    for atoms, edge in groups:
        edges[atoms] = np.maximum(edges[atoms], edge)
    edges += _PUSH_PULL * (has_amine & conjugated.holds(carbonyl | nitro) & (size > 5))
    longest = np.zeros(len(molecules))
    np.maximum.at(longest, graphs.molecule, edges.astype(float))
    return longest


def _connected(count: int, start: Ints, end: Ints) -> Ints:
    """For each atom, the first of all those that some bonds join it to."""
    first = np.arange(count)
    while (first[start] != first[end]).any():
        np.minimum.at(first, start, first[end])
        first = first[first]
    return first
