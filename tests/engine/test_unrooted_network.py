import numpy as np
import pytest

from molgauge_gm.unrooted import EXTENSIVE, INTENSIVE, LOGARITHMIC, Inputs, Network, Readout
from molgauge_gm.unrooted.labels import LABELS
from molgauge_gm.unrooted.loss import RobustLoss
from molgauge_structures import Molecules

SMILES = ["C", "CCO", "c1ccncc1", "Cl/C=C\\CBr", "C[C@H]1CCC[C@H]1C", "*CC(*)C#N", "*C*"]


def inputs_of(smiles):
    molecules = Molecules.parse(smiles)
    return Inputs(molecules.graphs, molecules.is_polymer, rounds=2)


def outputs_of(network, smiles):
    return network.predict(inputs_of(smiles).batches())[0]


@pytest.fixture(scope="module")
def network():
    """In double precision, with no weight left at zero."""
    random = np.random.default_rng(0)
    growth = np.array([INTENSIVE, LOGARITHMIC, EXTENSIVE])
    readout = Readout(*random.normal(size=(2, 3, 4)), growth, np.ones(4), np.ones(4))
    start = Network.random(8, 2, readout, np.ones(LABELS, bool), random)
    return Network(
        {n: w + random.normal(0, 0.1, w.shape) for n, w in start.weights.items()}, readout
    )


def test_the_gradient_matches_finite_differences(network):
    random = np.random.default_rng(1)
    [batch] = inputs_of(SMILES).batches()
    factors = random.normal(size=(len(SMILES), 4))

    def cost(weights):
        _, head = Network(network.weights | weights, network.readout).forward(batch)
        return (network.readout.targets(head.outputs) * factors).sum()

    gradient = network.gradient(*network.forward(batch), factors)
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
    outputs, _ = network.predict(Inputs(molecules.graphs, molecules.is_polymer, 2).batches())
    np.testing.assert_allclose(outputs, outputs[[0] * len(units)], rtol=1e-6)


def test_outputs_grow_with_size_only_as_far_as_they_may(network):
    short, long, longer = outputs_of(network, ["C" * n for n in (100, 300, 900)])
    ratios = (longer - long) / (long - short)
    assert abs(ratios[INTENSIVE]) < 0.7
    assert ratios[LOGARITHMIC] == pytest.approx(1, abs=0.5)
    assert ratios[EXTENSIVE] == pytest.approx(3, abs=0.3)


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


def test_a_gap_and_a_gross_error_hardly_pull():
    loss, errors = RobustLoss(np.ones(1), np.ones(1), 6), np.array([[1.0]] * 50 + [[200], [np.nan]])
    for _ in range(200):
        slopes = loss.slopes(errors, pairs=np.arange(0)).ravel()
    assert slopes[-1] == 0
    assert 0 < slopes[-2] < slopes[0] / 100


def test_stereoisomers_that_err_to_the_same_side_are_pulled_apart():
    errors = np.array([[3.0], [2.0]])
    worse, better = RobustLoss(np.ones(1), np.ones(1), 6).slopes(errors, pairs=np.array([0]))
    assert worse > 0 > better
