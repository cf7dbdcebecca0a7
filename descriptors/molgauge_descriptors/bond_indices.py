"""Indices summed over bonds: ZEP, and the extended topochemical count of pi electrons."""

import numpy as np

from molgauge_descriptors.definition import Definition
from molgauge_descriptors.elements import PERIOD, VALENCE_ELECTRONS
from molgauge_descriptors.sums import at_atoms, bond_orders, origin, over_atoms, over_bonds
from molgauge_structures import Floats, Graphs, Ints, Molecules


def zep(molecules: Molecules) -> Floats:
    """The sum over atoms of the root of the weighted electronic distances of their bonds.

    A bond of order b has the distance (Z_i v_i + Z_j v_j) / (b v_i v_j), where Z is the
    atomic number and v the sum of the orders of an atom's bonds to heavy atoms.
    """
    graphs = molecules.graphs
    orders, one, other = bond_orders(graphs), origin(graphs), graphs.neighbour
    valence = at_atoms(graphs, orders)
    weight = graphs.element * valence
    distances = (weight[one] + weight[other]) / (orders * valence[one] * valence[other])
    return over_atoms(graphs, np.sqrt(at_atoms(graphs, distances)))


def eta_beta_prime(molecules: Molecules) -> Floats:
    """The count of pi bonds and of lone pairs that join an aromatic ring, per heavy atom."""
    graphs = molecules.graphs
    order, one, other = _with_nitro_doubled(graphs), origin(graphs), graphs.neighbour
    electrons = VALENCE_ELECTRONS[graphs.element]
    inner_shells = np.maximum(PERIOD[graphs.element] - 1, 1)
    electronegativity = 0.3 * electrons - (graphs.element - electrons) / (electrons * inner_shells)
    polar = abs(electronegativity[one] - electronegativity[other]) > 0.3 + 1e-9

    multiple = at_atoms(graphs, order > 1)
    beyond = multiple[other] - (order > 1)
    one_bond_away = at_atoms(graphs, beyond)[one] - beyond
    conjugated = one_bond_away + at_atoms(graphs, beyond)[other] - (multiple[one] - 1) > 0
    of_bonds = (order == 2) * np.where(polar | conjugated, 1.5, 1) + (order == 3) * (2 + polar)

    connections = graphs.degree + graphs.hydrogens
    chalcogen = np.isin(graphs.element, (8, 16, 34))
    pnictogen = np.isin(graphs.element, (7, 15)) & (connections == 3)
    lone_pair = (multiple == 0) & (
        pnictogen | np.isin(graphs.element, (8, 16)) & (connections == 2)
    )
    beside_ring = at_atoms(graphs, graphs.aromatic[other]) > 0
    of_atoms = graphs.aromatic * ~(chalcogen | pnictogen) + 0.5 * (lone_pair & beside_ring)
    return np.asarray((over_bonds(graphs, of_bonds) + over_atoms(graphs, of_atoms)) / graphs.sizes)


def _with_nitro_doubled(graphs: Graphs) -> Ints:
    """The `order` of each bond, with a nitro group as two N=O."""
    oxygen, one, other = graphs.element == 8, origin(graphs), graphs.neighbour
    oxo = at_atoms(graphs, oxygen[other] & (graphs.order == 2)) > 0
    nitro = (graphs.element == 7) & (graphs.charge == 1) & oxo
    oxide = oxygen & (graphs.charge == -1)
    return np.where(nitro[one] & oxide[other] | oxide[one] & nitro[other], 2, graphs.order)


DEFINITIONS = [
    Definition("ZEP", "Topological index of weighted electronic distances", zep),
    Definition("Eta_betaP_A", "Pi bonds and conjugated lone pairs per heavy atom", eta_beta_prime),
]
