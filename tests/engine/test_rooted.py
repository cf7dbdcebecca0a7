import itertools

import numpy as np
import pytest

from molgauge_gm.least_squares import Cost, left_out_residuals, levenberg_marquardt, leverages
from molgauge_gm.rooted import encode, feature_matrix
from molgauge_gm.rooted.features import bond_order_sums
from molgauge_gm.rooted.machine import GraphMachine
from molgauge_gm.rooted.stereo import WithIncrements, isomer_sets, stereo_counts
from molgauge_gm.rooted.trees import grow_forest
from molgauge_structures import Molecules


def machine_for(smiles, hidden, increments=True):
    graphs = Molecules.parse(smiles).graphs
    forest, features, counts, isomers = encode(graphs, None, bonding=True, increments=increments)
    matrix = feature_matrix(features, sorted(features), len(graphs.element)).astype(float)
    return WithIncrements(GraphMachine(forest, matrix, hidden), counts, isomers)


def minimised(model, targets, parameters, cost):
    path = levenberg_marquardt(model, targets, parameters, cost)
    return [parameters, *itertools.islice(path, 200)][-1]


class Without:
    def __init__(self, model, row):
        self.outputs = lambda parameters: np.delete(model.outputs(parameters), row)
        self.jacobian = lambda parameters: np.delete(model.jacobian(parameters), row, axis=0)


class Linear:
    def __init__(self, design):
        self.outputs = design.__matmul__
        self.jacobian = lambda parameters: design.copy()


@pytest.mark.parametrize(
    ("smiles", "element"),
    [("c1ccnnc1", 7), ("Cc1cccnn1", 6), ("CC1OC1C", 8), ("ClC=CCl", 6), ("Cl[Si](Cl)(Cl)Cl", 14)],
)
def test_the_roots_are_those_of_the_paper(smiles, element):
    graphs = Molecules.parse([smiles]).graphs
    assert graphs.element[grow_forest(graphs).atom[0]] == element


def test_rings_are_cut_into_a_tree_of_real_bonds():
    molecules = Molecules.parse(["c1ccc2ccccc2c1"])
    forest = grow_forest(molecules.graphs)
    assert sorted(forest.atom) == list(range(10))
    for node in range(1, 10):
        assert forest.parent[node] < node
        atoms = int(forest.atom[node]), int(forest.atom[forest.parent[node]])
        assert molecules.mols[0].GetBondBetweenAtoms(*atoms)


def test_degrees_count_kekule_bonds():
    molecules = Molecules.parse(
        ["c1cc[nH]c1", "c1ccoc1", "O=c1cccc[nH]1", "[O-][n+]1ccccc1", "C#N"]
    )
    atoms = [atom for mol in molecules for atom in mol.GetAtoms()]
    expected = [atom.GetTotalValence() - atom.GetTotalNumHs() for atom in atoms]
    assert bond_order_sums(molecules.graphs).tolist() == expected


@pytest.mark.parametrize(
    "isomers",
    [
        ["CC/C=C/CCC", r"CC/C=C\CCC", "CCC=CCCC"],
        ["CCCCCCCC/C=C/CCCCCCCC(=O)OC", r"CCCCCCCC/C=C\CCCCCCCC(=O)OC"],
        ["C[C@H]1CCC[C@@H](O)C1", "C[C@H]1CCC[C@H](O)C1", "CC1CCCC(O)C1"],
        ["C1CC[C@H]2CCCC[C@@H]2C1", "C1CC[C@H]2CCCC[C@H]2C1"],
    ],
)
def test_only_the_increments_tell_stereoisomers_apart(isomers):
    model = machine_for(isomers, 3)
    parameters = np.random.default_rng(0).normal(0, 0.5, model.size)
    assert np.abs(np.diff(model.outputs(parameters)[: len(isomers)])).min() > 1e-3
    parameters[-len(stereo_counts(Molecules.parse(isomers).graphs)) :] = 0
    assert np.ptp(model.outputs(parameters)[: len(isomers)]) < 1e-12


@pytest.mark.parametrize(
    ("smiles", "expected"),
    [
        (r"C/C=C\C", {"a double bond": 1}),
        ("C/C=C/C#N", {"a double bond": -1, "a conjugated double bond": -1}),
        ("C/C=C(C)/CC", {"a double bond": -1, "a branched double bond": -1}),
        ("C[C@H]1CCCC[C@H]1C", {"a ring": 1}),
        ("C[C@H]1CCC[C@@H](C)C1", {"a ring": -1, "positions 1 and 3 of a ring": 1}),
        ("C[C@H]1CC[C@@H](C)CC1", {"a ring": 1, "distant positions of a ring": 1}),
        ("C[C@@H](O)[C@@H](C)O", {"the stereocentres of a chain": 1}),
    ],
)
def test_stereo_relations_are_counted_by_kind_and_sign(smiles, expected):
    graphs = Molecules.parse([smiles]).graphs
    found = {kind: count[0] * graphs.sizes[0] for kind, count in stereo_counts(graphs).items()}
    assert found == pytest.approx(expected)


def test_repeats_and_unstated_configurations_make_no_set_of_isomers():
    smiles = ["C/C=C/C", "C/C=C/CC", "CC=CC", r"C/C=C\C", "C/C=C/CC", "CC=CCC"]
    assert [rows.tolist() for rows in isomer_sets(Molecules.parse(smiles).graphs)] == [[0, 3]]


@pytest.mark.parametrize("increments", [True, False])
def test_the_jacobian_matches_finite_differences(increments):
    smiles = ["C", "Cl/C=C/CO", r"Cl/C=C\CO", "C[C@H]1CC[C@H]1[N+](=O)[O-]", "c1ccc2ncccc2c1"]
    machine = machine_for(smiles, 3, increments)
    parameters = np.random.default_rng(0).normal(0, 0.5, machine.size)
    steps = 1e-6 * np.eye(machine.size)
    differences = [machine.outputs(parameters + s) - machine.outputs(parameters - s) for s in steps]
    np.testing.assert_allclose(
        machine.jacobian(parameters), np.transpose(differences) / 2e-6, atol=1e-8
    )


def test_virtual_leave_one_out_follows_real_leave_one_out():
    smiles = ["C" * length + end for length in range(1, 9) for end in ("C", "O", "Cl")]
    random = np.random.default_rng(0)
    targets = np.array([np.log(len(each)) + ("O" in each) - ("l" in each) for each in smiles]) - 1.5
    targets += random.normal(0, 0.1, len(smiles))
    machine, cost = machine_for(smiles, 2), Cost(decay=0.05)
    fitted = minimised(machine, targets, random.normal(0, 0.3, machine.size), cost)
    residuals = targets - machine.outputs(fitted)
    virtual = left_out_residuals(residuals, leverages(machine, targets, fitted, cost))
    real = [
        targets[row]
        - machine.outputs(minimised(Without(machine, row), np.delete(targets, row), fitted, cost))[
            row
        ]
        for row in range(len(smiles))
    ]
    assert np.corrcoef(virtual, real)[0, 1] > 0.98
    assert np.abs(virtual - real).mean() < 0.4 * np.abs(residuals - real).mean()


@pytest.mark.parametrize("shape", [(20, 4), (6, 15)])
def test_a_linear_model_gets_the_ridge_solution_and_leverages(shape):
    random = np.random.default_rng(1)
    design, targets, cost = random.normal(size=shape), random.normal(size=shape[0]), Cost(0.7)
    inverse = np.linalg.inv(design.T @ design + 0.7 * np.eye(shape[1]))
    fitted = minimised(Linear(design), targets, np.ones(shape[1]), cost)
    np.testing.assert_allclose(fitted, inverse @ design.T @ targets, atol=1e-6)
    expected = np.diag(design @ inverse @ design.T)
    np.testing.assert_allclose(leverages(Linear(design), targets, fitted, cost), expected)


def test_the_robust_loss_shrugs_off_a_misprint():
    design = np.linspace(1, 2, 20)[:, None]
    targets = 3 * design[:, 0] + 50 * (np.arange(20) == 7)
    [plain], [robust] = (
        minimised(Linear(design), targets, np.zeros(1), cost) for cost in (Cost(), Cost(knee=0.05))
    )
    assert abs(robust - 3) < 0.01 < 1 < abs(plain - 3)
