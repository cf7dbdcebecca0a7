"""Atom features: element, degree, charge, rings, multiple bonds and relative configuration."""

from collections.abc import Mapping, Sequence

import numpy as np
from rdkit import Chem

from molgauge_structures import Floats, Graphs, Ints
from molgauge_structures.graphs import AROMATIC

STEREO_FEATURES = ("E", "Z", "trans", "cis", "unlike", "like")

_TABLE = Chem.GetPeriodicTable()
_OUTER_ELECTRONS = np.array([_TABLE.GetNOuterElecs(element) for element in range(119)])


def atom_features(graphs: Graphs, *, bonding: bool, stereo: bool) -> dict[str, Ints]:
    """Find the atoms that have each feature.

    Args:
        graphs: The molecules.
        bonding: Whether atoms also say what the tree forgets: their rings and multiple bonds.
        stereo: Whether they say their configuration, once for each relation that they are in.

    Returns:
        The atoms of each feature that occurs, by a name that model files store.
    """
    features = {}
    for element in np.flatnonzero(np.bincount(graphs.element)):
        symbol = _TABLE.GetElementSymbol(int(element))
        features[f"the element {symbol}"] = np.flatnonzero(graphs.element == element)
    degrees = bond_order_sums(graphs)
    for degree in np.flatnonzero(np.bincount(degrees)):
        if degree != 1:  # the element's own feature stands for a terminal atom
            features[f"an atom of degree {degree}"] = np.flatnonzero(degrees == degree)
    for charge in np.unique(graphs.charge[graphs.charge != 0]):
        features[f"a charge of {charge:+}"] = np.flatnonzero(graphs.charge == charge)
    relations = graphs.stereo[:, 3]
    for relation in np.unique(relations) if stereo else ():
        features[STEREO_FEATURES[relation]] = graphs.stereo[relations == relation, :2].ravel()
    return features | _bonding_features(graphs) if bonding else features


def _bonding_features(graphs: Graphs) -> dict[str, Ints]:
    ring = np.where(graphs.aromatic, 0, graphs.ring_size)
    atom_of_bond = np.repeat(np.arange(len(ring)), graphs.degree)
    features = {
        "an aromatic ring": np.flatnonzero(graphs.aromatic),
        "a ring of 3 or 4": np.flatnonzero((ring == 3) | (ring == 4)),
        "a ring of 5": np.flatnonzero(ring == 5),
        "a ring of 6 or more": np.flatnonzero(ring >= 6),
        "a double bond": atom_of_bond[graphs.order == 2],
        "a triple bond": atom_of_bond[graphs.order == 3],
    }
    return {feature: atoms for feature, atoms in features.items() if len(atoms)}


def feature_matrix(features: Mapping[str, Ints], vocabulary: Sequence[str], atoms: int) -> Floats:
    """Shape (atoms, features): how often each atom has each feature."""
    matrix = np.zeros((atoms, len(vocabulary)), np.float32)
    for column, feature in enumerate(vocabulary):
        if feature in features:
            np.add.at(matrix[:, column], features[feature], np.float32(1))
    return matrix


def bond_order_sums(graphs: Graphs) -> Ints:
    """Each atom's bonds to heavy atoms, counted by order as in any Kekulé form."""
    orders = np.where(graphs.order == AROMATIC, 1, graphs.order)
    sums = np.diff(np.r_[0, np.cumsum(orders)][graphs.first_bond])
    valence = 4 - np.abs(_OUTER_ELECTRONS[graphs.element] - graphs.charge - 4)
    return np.asarray(sums + ((graphs.aromatic > 0) & (sums + graphs.hydrogens < valence)))
