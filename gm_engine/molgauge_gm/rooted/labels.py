"""The labels of the nodes: element, degree, charge and relative configuration."""

from collections.abc import Mapping, Sequence

import numpy as np
from rdkit import Chem

from molgauge_structures import Floats, Graphs, Ints
from molgauge_structures.graphs import AROMATIC

STEREO_LABELS = ("E", "Z", "trans", "cis", "unlike", "like")

_TABLE = Chem.GetPeriodicTable()
_OUTER_ELECTRONS = np.array([_TABLE.GetNOuterElecs(element) for element in range(119)])


def atom_labels(graphs: Graphs, bonding: bool = False) -> dict[str, Ints]:
    """The atoms that carry each label. An atom stands once for each of its stereo relations.

    With `bonding`, atoms also say what the tree forgets: their rings and their multiple bonds.
    """
    labels = {}
    for element in np.flatnonzero(np.bincount(graphs.element)):
        symbol = _TABLE.GetElementSymbol(int(element))
        labels[f"the element {symbol}"] = np.flatnonzero(graphs.element == element)
    degrees = bond_order_sums(graphs)
    for degree in np.flatnonzero(np.bincount(degrees)):
        if degree != 1:  # the element's own label stands for a terminal atom
            labels[f"an atom of degree {degree}"] = np.flatnonzero(degrees == degree)
    for charge in np.unique(graphs.charge[graphs.charge != 0]):
        labels[f"a charge of {charge:+}"] = np.flatnonzero(graphs.charge == charge)
    for relation in np.unique(graphs.stereo[:, 3]):
        labels[STEREO_LABELS[relation]] = graphs.stereo[graphs.stereo[:, 3] == relation, :2].ravel()
    return labels | _bonding_labels(graphs) if bonding else labels


def _bonding_labels(graphs: Graphs) -> dict[str, Ints]:
    ring = np.where(graphs.aromatic, 0, graphs.ring_size)
    atom_of_bond = np.repeat(np.arange(len(ring)), graphs.degree)
    labels = {
        "an aromatic ring": np.flatnonzero(graphs.aromatic),
        "a ring of 3 or 4": np.flatnonzero((ring == 3) | (ring == 4)),
        "a ring of 5": np.flatnonzero(ring == 5),
        "a ring of 6 or more": np.flatnonzero(ring >= 6),
        "a double bond": atom_of_bond[graphs.order == 2],
        "a triple bond": atom_of_bond[graphs.order == 3],
    }
    return {label: atoms for label, atoms in labels.items() if len(atoms)}


def label_matrix(labels: Mapping[str, Ints], vocabulary: Sequence[str], atoms: int) -> Floats:
    """Shape (atoms, labels): how often each atom carries each label."""
    matrix = np.zeros((atoms, len(vocabulary)), np.float32)
    for column, label in enumerate(vocabulary):
        if label in labels:
            np.add.at(matrix[:, column], labels[label], np.float32(1))
    return matrix


def bond_order_sums(graphs: Graphs) -> Ints:
    """Each atom's bonds to heavy atoms, counted by order as in any Kekulé form."""
    orders = np.where(graphs.order == AROMATIC, 1, graphs.order)
    sums = np.diff(np.r_[0, np.cumsum(orders)][graphs.first_bond])
    valence = 4 - np.abs(_OUTER_ELECTRONS[graphs.element] - graphs.charge - 4)
    return np.asarray(sums + ((graphs.aromatic > 0) & (sums + graphs.hydrogens < valence)))
