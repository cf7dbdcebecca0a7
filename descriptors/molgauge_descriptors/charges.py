"""Zefirov-type partial charges, and the electrostatic descriptors that need no conformer."""

import numpy as np
from rdkit import Chem

from molgauge_descriptors.definition import Definition
from molgauge_descriptors.elements import ELECTRONEGATIVITY
from molgauge_descriptors.skeleton import Skeleton, skeletons
from molgauge_structures import Floats, Molecules

_DONOR_OR_ALPHA = Chem.MolFromSmarts("[!H0;#7,#8,$([CX4][$(C=O),$(C#N)])]")


def partial_charges(skeleton: Skeleton) -> Floats:
    """Of the heavy atoms and then of the hydrogens, in the order that `Chem.AddHs` gives.

    Sanderson's electronegativities x0 equalise along bonds by (L + I) x = x0, where L is the
    Laplacian weighted by bond order. Then q = (x - x0) / (geometric mean of x0).
    """
    of_heavy, of_hydrogen = ELECTRONEGATIVITY[skeleton.element], ELECTRONEGATIVITY[1]
    hydrogens = skeleton.hydrogens
    # A hydrogen ends midway between its own x0 and its atom's x, so it needs no row.
    matrix = np.zeros((skeleton.atoms, skeleton.atoms))
    matrix[skeleton.origin, skeleton.neighbour] = -skeleton.order
    np.fill_diagonal(matrix, 1 + hydrogens / 2 - matrix.sum(axis=1))
    equalised = np.linalg.solve(matrix, of_heavy + hydrogens * of_hydrogen / 2)
    shifts = np.concatenate([equalised - of_heavy, (equalised - of_hydrogen).repeat(hydrogens) / 2])
    log_mean = (np.log(of_heavy).sum() + hydrogens.sum() * np.log(of_hydrogen)) / len(shifts)
    return np.asarray((shifts / np.exp(log_mean)).round(12))  # so that Cl2 has no charge at all


def _hydrogens_on(pattern: Chem.Mol, molecules: Molecules) -> list[int]:
    return [
        sum(
            mol.GetAtomWithIdx(atom).GetTotalNumHs()
            for (atom,) in mol.GetSubstructMatches(pattern, maxMatches=mol.GetNumAtoms())
        )
        for mol in molecules
    ]


DEFINITIONS = [
    Definition(
        "PolarityParameter",
        "Largest minus smallest partial charge, e",
        lambda molecules: [np.ptp(partial_charges(each)) for each in skeletons(molecules)],
    ),
    Definition(
        "HDonorSites_CH",
        "Hydrogens on N, on O, and on a saturated carbon next to C=O or a nitrile",
        lambda molecules: _hydrogens_on(_DONOR_OR_ALPHA, molecules),
    ),
]
