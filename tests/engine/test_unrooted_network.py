import numpy as np
import pytest

from molgauge_gm.unrooted import (
    EXTENSIVE,
    INTENSIVE,
    LOGARITHMIC,
    SHAPED,
    Featurised,
    Network,
    Observations,
    Size,
)
from molgauge_gm.unrooted.atom_features import ATOM_FEATURES
from molgauge_gm.unrooted.dropout import Dropout
from molgauge_gm.unrooted.loss import RobustLoss
from molgauge_structures import Molecules

SMILES = ["C", "CCO", "c1ccncc1", "Cl/C=C\\CBr", "C[C@H]1CCC[C@H]1C", "*CC(*)C#N", "*C*"]


def inputs_of(smiles):
    molecules = Molecules.parse(smiles)
    return Featurised(molecules.graphs, molecules.is_polymer, rounds=2)


def outputs_of(network, smiles):
    return network.predict(inputs_of(smiles).batches())[0]


@pytest.fixture(scope="module")
def network():
    """In double precision, with no weight left at zero."""
    random = np.random.default_rng(0)
    growth = np.array([INTENSIVE, LOGARITHMIC, EXTENSIVE, SHAPED])
    start = Network.random(Size(8, 2, 4, 8, 1), growth, np.ones(ATOM_FEATURES, bool), random)
    weights = {name: w + random.normal(0, 0.1, w.shape) for name, w in start.weights.items()}
    return Network(weights, growth)


@pytest.mark.parametrize("dropped", [0, 0.3])
def test_the_gradient_matches_finite_differences(network, dropped):
    random = np.random.default_rng(1)
    [batch] = inputs_of(SMILES).batches()
    factors = random.normal(size=(len(SMILES), 4))

    def forward(weights):
        dropout = Dropout(dropped, np.random.default_rng(2))
        return Network(network.weights | weights, network.growth).forward(batch, dropout, dropout)

    def cost(weights):
        return (forward(weights)[1].outputs * factors).sum()

    gradient = network.backward(*forward({}), factors)
    assert set(gradient) == set(network.weights)
    for name, weights in network.weights.items():
        for step in random.normal(0, 1e-6, (3, *weights.shape)):
            change = (cost({name: weights + step}) - cost({name: weights - step})) / 2
            assert (gradient[name] * step).sum() == pytest.approx(change, rel=1e-5), name


def test_sharing_equal_surroundings_changes_no_answer(network):
    alone = np.vstack([outputs_of(network, [each]) for each in SMILES])
    np.testing.assert_allclose(outputs_of(network, SMILES), alone, rtol=1e-6)


@pytest.mark.parametrize("units", [("*CC(*)Cl", "*C(Cl)C*", "*CC(Cl)CC(*)Cl"), ("*C*", "*CCC*")])
def test_a_closed_graph_is_the_same_however_it_was_cut(network, units):
    molecules = Molecules(list(units))  # as written, and not made canonical
    outputs, _ = network.predict(Featurised(molecules.graphs, molecules.is_polymer, 2).batches())
    np.testing.assert_allclose(outputs, outputs[[0] * len(units)], rtol=1e-6)


def test_outputs_grow_with_size_only_as_far_as_they_may(network):
    short, long, longer = outputs_of(network, ["C" * n for n in (100, 300, 900)])
    ratios = (longer - long) / (long - short)
    assert abs(ratios[INTENSIVE]) < 0.7
    assert ratios[LOGARITHMIC] == pytest.approx(1, abs=0.5)
    assert ratios[EXTENSIVE] == pytest.approx(3, abs=0.5)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("C/C=C/CC", "C/C=C\\CC", False),
        ("C[C@H]1CCCC[C@H]1O", "C[C@H]1CCCC[C@@H]1O", False),
        ("C[C@H]1CC[C@H](O)CC1", "C[C@H]1CC[C@@H](O)CC1", False),
        ("C[C@H](Cl)[C@H](C)Br", "C[C@H](Cl)[C@@H](C)Br", False),
        ("C[C@H]1CCCC[C@H]1O", "C[C@@H]1CCCC[C@@H]1O", True),
        ("C[C@H](O)CC", "CC(O)CC", True),
    ],
)
def test_diastereomers_differ_and_mirror_images_agree(network, one, other, same):
    assert np.allclose(*outputs_of(network, [one, other]), rtol=1e-9, atol=0) == same


def test_only_dicarbonyls_with_a_ketone_and_a_hydrogen_between_them_enolise():
    enolising = ["CC(=O)CC(C)=O", "CC(=O)C=C(C)O", "CCOC(=O)CC(C)=O", "CC(=O)C1CCCCC1=O"]
    others = ["COC(=O)CC(=O)OC", "CC(=O)C(C)(C)C(C)=O", "CC(=O)CCC(C)=O", "CC(=O)OC(C)=O", "C"]
    assert list(inputs_of(enolising + others).enolising) == [True] * 4 + [False] * 5


def test_only_a_shaped_output_tells_symmetry_that_no_atom_can_see(network):
    # Each atom has the same view in both, since the branches lie far from the ends and each other.
    middle, aside = outputs_of(network, ["CCCCCCCCC(C)CCCCCCCC", "CCCCCCCC(C)CCCCCCCCC"])
    np.testing.assert_allclose(middle[:SHAPED], aside[:SHAPED], rtol=1e-6)
    assert abs(middle[SHAPED] - aside[SHAPED]) > 1e-3


def test_polar_groups_on_one_side_of_a_double_bond_are_marked():
    def mark(smiles):
        marks = inputs_of([smiles]).features[:, -1]
        return marks[np.abs(marks).argmax()]

    assert mark("FC(F)(F)/C=C\\C(F)(F)F") == -mark("FC(F)(F)/C=C/C(F)(F)F") > 1
    assert mark("FC(F)(F)C=CC(F)(F)F") == 0
    assert 0 < mark("C/C=C\\C") < 0.1
    assert mark("C/C=C\\Cl") < 0  # methyl pushes where chlorine pulls


def slopes_of(errors, pairs=((), ()), weight=1.0, steps=1):
    zeros, loss = np.zeros(len(errors), int), RobustLoss(1, 6)
    observed = Observations(zeros, zeros, zeros, zeros, weight * np.ones(len(errors)))
    return [loss.slopes(np.array(errors), observed, np.array(pairs, int)) for _ in range(steps)][-1]


def test_a_gross_error_hardly_pulls():
    slopes = slopes_of([1.0] * 50 + [200], steps=200)
    assert 0 < slopes[-1] < slopes[0] / 100


def test_stereoisomers_that_err_to_the_same_side_are_pulled_apart():
    worse, better = slopes_of([3.0, 2.0], pairs=([0], [1]))
    assert worse > 0 > better
