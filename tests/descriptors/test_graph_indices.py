"""The compiled walks and the reduced charge equations, against the plain definitions."""

import numpy as np
import pytest
from rdkit import Chem

from molgauge_descriptors.charges import partial_charges
from molgauge_descriptors.elements import ELECTRONEGATIVITY
from molgauge_descriptors.skeleton import skeletons
from molgauge_structures import Molecules

RING_SYSTEMS = [
    "C1CC1",
    "c1ccccc1Cc1ccc(C#N)cc1",
    "C1CCC2(C1)CCC1(CC1)C2",
    "CC1(C)C2CCC1(C)C(=O)C2",
    "C12C3C4C1C1C2C3C41",
    "C1C2CC3CC1CC(C2)C3c1cccc2ccccc12",
    "c1cc2ccc3cccc4ccc(c1)c2c34",
]


def all_paths(mol):
    paths = [[atom] for atom in range(mol.GetNumAtoms())]
    adjacent = [np.flatnonzero(row).tolist() for row in Chem.GetAdjacencyMatrix(mol)]
    for path in paths:
        paths += [[*path, atom] for atom in adjacent[path[-1]] if atom not in path]
    return paths


@pytest.mark.parametrize("smiles", RING_SYSTEMS)
def test_paths_and_detours_equal_an_exhaustive_search(table, smiles):
    mol = Chem.MolFromSmiles(smiles)
    orders = Chem.GetAdjacencyMatrix(mol, useBO=True)
    detours, sums = np.eye(len(orders)), np.zeros(30)
    for path in all_paths(mol):
        detours[path[0], path[-1]] = max(detours[path[0], path[-1]], len(path) - 1)
        sums[len(path) - 1] += orders[path[:-1], path[1:]].prod() / 2
    eigenvalues = np.linalg.eigvalsh(Chem.GetDistanceMatrix(mol) / detours) / len(orders)
    expected = [eigenvalues.clip(0).sum(), eigenvalues.max(), *np.log1p(sums[1:11])]
    names = ["SpPosA_D/Dt", "SpMaxA_D/Dt", *(f"piPC{length:02}" for length in range(1, 11))]
    assert table([smiles], names)[0] == pytest.approx(expected)


def charges_of(smiles):
    return partial_charges(next(skeletons(Molecules.parse([smiles]))))


def test_charges_of_methanol():
    assert charges_of("CO") == pytest.approx([0.0118, -0.2030, *[0.0337] * 3, 0.0901], abs=1e-4)


@pytest.mark.parametrize("smiles", ["O", "Nc1ccccc1C(=O)O", "C#CC(F)[SiH2]C", "C[C@H](O)[C@H](C)S"])
def test_charges_solve_the_equations_of_all_atoms_in_rdkits_order(smiles):
    mol = Chem.AddHs(Molecules.parse([smiles]).mols[0])
    orders = Chem.GetAdjacencyMatrix(mol, useBO=True)
    start = ELECTRONEGATIVITY[[atom.GetAtomicNum() for atom in mol.GetAtoms()]]
    equalised = np.linalg.solve(np.diag(1 + orders.sum(axis=1)) - orders, start)
    expected = (equalised - start) / start.prod() ** (1 / len(start))
    assert charges_of(smiles) == pytest.approx(expected, abs=1e-10)
