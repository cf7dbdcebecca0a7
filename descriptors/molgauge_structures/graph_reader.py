"""Assembling the graphs of a batch from its canonical SMILES."""

import numpy as np

from molgauge_structures.arrays import Hashes, Ints
from molgauge_structures.graphs import Graphs
from molgauge_structures.hashing import packed, widened
from molgauge_structures.smiles_scanner import scan
from molgauge_structures.topology import (
    centre_relations,
    double_bond_relations,
    smallest_rings,
    substituent_weights,
)

_LARGE_RING = 8


def read_graphs(smiles: list[str]) -> Graphs:
    first_atom, atoms, first_bond, (neighbour, order, direction) = scan(smiles)
    element, hydrogens, charge, aromatic, handedness = atoms
    ring_size, bond_ring_size = smallest_rings(first_atom, first_bond, neighbour)
    no_hashes = np.zeros(0, np.uint64)
    graphs = Graphs(
        first_atom=first_atom,
        element=element,
        hydrogens=hydrogens,
        charge=charge,
        aromatic=aromatic,
        ring_size=ring_size,
        first_bond=first_bond,
        neighbour=neighbour,
        order=order,
        bond_ring_size=bond_ring_size,
        stereo=np.zeros((0, 4), np.int32),
        environments=no_hashes,
        identity=no_hashes,
        skeleton_identity=no_hashes,
        skeleton_key=no_hashes,
        key=no_hashes,
    )
    places = _places(graphs)
    if handedness.any() or direction.any():
        graphs = graphs._replace(stereo=_stereo(graphs, handedness, direction, places))
    if not element.all():
        graphs = _closed(graphs)
        places = _places(graphs)
    identity = _with_stereo(graphs, places)
    return graphs._replace(
        environments=_environments(graphs),
        identity=identity,
        skeleton_identity=places,
        skeleton_key=np.add.reduceat(places, graphs.first_atom[:-1]),
        key=np.add.reduceat(identity, graphs.first_atom[:-1]),
    )


def _widened(graphs: Graphs, hashes: Hashes, rounds: Ints) -> Hashes:
    bonds = graphs.order + 8 * np.minimum(graphs.bond_ring_size, _LARGE_RING)
    return widened(hashes, graphs.first_atom, graphs.first_bond, graphs.neighbour, bonds, rounds)


def _kinds(graphs: Graphs, *more: Ints) -> Hashes:
    return packed(
        graphs.element, graphs.degree, graphs.hydrogens, graphs.charge, graphs.aromatic, *more
    )


def _environments(graphs: Graphs) -> Hashes:
    once = np.ones_like(graphs.sizes)
    kinds = _kinds(graphs)
    near = _widened(graphs, kinds, once)
    return np.stack([kinds, near, _widened(graphs, near, once)])


def _places(graphs: Graphs) -> Hashes:
    """Every atom is within half a molecule's size of its centre, which so sees all of it."""
    return _widened(graphs, _kinds(graphs, graphs.ring_size), graphs.sizes // 2 + 1)


def _stereo(graphs: Graphs, handedness: Ints, direction: Ints, places: Hashes) -> Ints:
    first_bond, neighbour, order = graphs.first_bond, graphs.neighbour, graphs.order
    weights = substituent_weights(first_bond, neighbour, order, graphs.element, places)
    return np.concatenate(
        [
            double_bond_relations(first_bond, neighbour, order, direction, weights),
            centre_relations(graphs.first_atom, first_bond, neighbour, handedness, weights),
        ]
    )


def _with_stereo(graphs: Graphs, places: Hashes) -> Hashes:
    if not len(graphs.stereo):
        return places
    one, other, _, relation = graphs.stereo.T
    labelled = places.copy()
    np.add.at(labelled, one, places[other] * (2 * relation + 3).astype(np.uint64))
    np.add.at(labelled, other, places[one] * (2 * relation + 3).astype(np.uint64))
    rounds = np.zeros_like(graphs.sizes)
    concerned = graphs.molecule[one]
    rounds[concerned] = graphs.sizes[concerned] // 2 + 1
    return _widened(graphs, labelled, rounds)


def _closed(graphs: Graphs) -> Graphs:
    """Drop each repeat unit's two `*`, and bond together the atoms that carried them."""
    kept = graphs.element > 0
    stars = np.flatnonzero(~kept).reshape(-1, 2)
    renumbered = (np.cumsum(kept) - 1).astype(np.int32)
    renumbered[stars] = renumbered[graphs.neighbour[graphs.first_bond[stars[:, ::-1]]]]
    kept_bonds = np.repeat(kept, graphs.degree)
    stereo = graphs.stereo.copy()
    stereo[:, :2] = renumbered[stereo[:, :2]]
    per_atom = ("element", "hydrogens", "charge", "aromatic", "ring_size")
    return graphs._replace(
        **{name: getattr(graphs, name)[kept] for name in per_atom},
        first_atom=np.r_[0, np.cumsum(kept)][graphs.first_atom].astype(np.int32),
        first_bond=np.r_[0, np.cumsum(graphs.degree[kept])].astype(np.int32),
        neighbour=renumbered[graphs.neighbour[kept_bonds]],
        order=graphs.order[kept_bonds],
        bond_ring_size=graphs.bond_ring_size[kept_bonds],
        stereo=stereo,
    )
