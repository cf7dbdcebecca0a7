"""Indices from the paths of the heavy-atom graph and from the eigenvalues of its matrices."""

import math

import numpy as np

from molgauge_descriptors.definition import Definition, family
from molgauge_descriptors.skeleton import Skeleton, skeletons

_LONGEST_PATH = 10


def detour_spectrum(skeleton: Skeleton) -> tuple[float, float]:
    """Of the distance/detour matrix, per atom: the sum of positive eigenvalues, and the largest."""
    atoms = skeleton.atoms
    if not skeleton.is_connected:
        return math.nan, math.nan
    if skeleton.bonds < atoms:  # in a tree every quotient is 1
        return (atoms - 1) / atoms, (atoms - 1) / atoms
    quotients = skeleton.distance_over_detour()
    if quotients is None:
        return math.nan, math.nan
    eigenvalues = np.linalg.eigvalsh(quotients) / atoms
    return eigenvalues[eigenvalues > 0].sum(), eigenvalues[-1]


def leading_edge_eigenvalue(skeleton: Skeleton) -> float:
    """Of the matrix that holds sqrt(w_e w_f) where two bonds of orders w share an atom."""
    if not skeleton.bonds:
        return 0.0
    once = skeleton.origin < skeleton.neighbour
    incidence, each = np.zeros((skeleton.bonds, skeleton.atoms)), np.arange(skeleton.bonds)
    roots = np.sqrt(skeleton.order[once])
    incidence[each, skeleton.origin[once]] = incidence[each, skeleton.neighbour[once]] = roots
    adjacency = incidence @ incidence.T
    adjacency[each, each] = 0
    return float(np.linalg.eigvalsh(adjacency)[-1])


def first_mohar_index(skeleton: Skeleton) -> float:
    """2 log10(m / n) n sum 1/lambda, over the non-zero eigenvalues of the Laplacian."""
    atoms, bonds = skeleton.atoms, skeleton.bonds
    if not skeleton.is_connected:
        return math.nan
    if bonds in (0, atoms):
        return 0.0
    laplacian = np.diag(np.diff(skeleton.first_bond).astype(float))
    laplacian[skeleton.origin, skeleton.neighbour] = -1
    quasi_wiener = atoms * (1 / np.linalg.eigvalsh(laplacian)[1:]).sum()
    return float(2 * math.log10(bonds / atoms) * quasi_wiener)


DEFINITIONS = [
    *family(
        {
            "SpPosA_D/Dt": "Sum of positive eigenvalues of the distance/detour matrix, per atom",
            "SpMaxA_D/Dt": "Largest eigenvalue of the distance/detour matrix, per atom",
        },
        lambda molecules: [detour_spectrum(each) for each in skeletons(molecules)],
    ),
    Definition(
        "SpMax_EA(bo)",
        "Largest eigenvalue of the edge adjacency matrix weighted by bond order",
        lambda molecules: [leading_edge_eigenvalue(each) for each in skeletons(molecules)],
    ),
    Definition(
        "TI1_L",
        "First Mohar index of the Laplacian matrix",
        lambda molecules: [first_mohar_index(each) for each in skeletons(molecules)],
    ),
    *family(
        {
            f"piPC{length:02}": f"ln(1 + paths of {length} bonds, weighted by their bond orders)"
            for length in range(1, _LONGEST_PATH + 1)
        },
        lambda molecules: np.log1p([s.path_sums(_LONGEST_PATH) for s in skeletons(molecules)]),
    ),
]
