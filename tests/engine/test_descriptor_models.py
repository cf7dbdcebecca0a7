from itertools import islice

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cross_decomposition import PLSRegression
from sklearn.linear_model import Ridge

from molgauge_gm.least_squares import Cost
from molgauge_gm.partial_least_squares import components, cross_validate
from molgauge_gm.perceptron import RULES, Perceptron, stop_early
from molgauge_gm.radial_basis import OutputLayer, activations, grow

GENERATOR = np.random.default_rng(0)
X = GENERATOR.normal(size=(40, 5)) @ GENERATOR.normal(size=(5, 5))
X = (X - X.mean(axis=0)) / X.std(axis=0)
Y = np.tanh(X[:, 0]) + 0.5 * X[:, 1] * X[:, 2] + 0.05 * GENERATOR.normal(size=40)
NETWORK = Perceptron(X)
START = NETWORK.random_start(4, GENERATOR)


def downhill(parameters):
    """Minus the gradient of the mean squared error, by finite differences."""
    shifts = 1e-6 * np.eye(len(parameters))
    differences = [
        NETWORK.squared_error(Y, parameters - shift) - NETWORK.squared_error(Y, parameters + shift)
        for shift in shifts
    ]
    return np.array(differences) / 2e-6 / len(Y)


def test_a_3_6_1_network_has_31_parameters():
    assert len(Perceptron(X[:, :3]).random_start(6, GENERATOR)) == 31


@pytest.mark.parametrize(
    ("rule", "momentum", "second_rate"),
    [
        ("gradient", 0, 0.01),
        ("momentum", 0.9, 0.01),
        ("adaptive", 0, 0.0105),
        ("adaptive-momentum", 0.9, 0.0105),
    ],
)
def test_the_first_steps_of_each_gradient_rule(rule, momentum, second_rate):
    first, second = islice(RULES[rule](NETWORK, Y, START, Cost()), 2)
    np.testing.assert_allclose(first - START, (1 - momentum) * 0.01 * downhill(START), atol=1e-9)
    expected = momentum * (first - START) + (1 - momentum) * second_rate * downhill(first)
    np.testing.assert_allclose(second - first, expected, atol=1e-9)


def test_an_adaptive_rule_undoes_a_step_that_raises_the_error_by_over_4_percent():
    steps = islice(RULES["adaptive"](NETWORK, Y, START, Cost()), 300)
    errors = np.array([NETWORK.squared_error(Y, parameters) for parameters in steps])
    assert (errors[1:] <= 1.04 * errors[:-1]).all()
    assert (errors[1:] == errors[:-1]).any()


def test_early_stopping_keeps_the_best_and_gives_up_after_its_patience():
    errors = iter([5, 3, 4, 2, 6, 7, 1])
    assert stop_early(errors, 9, float, epochs=100, patience=2) == (2, 2)
    assert list(errors) == [1]
    assert stop_early(iter([5, 3, 1]), 9, float, epochs=2, patience=2) == (3, 3)


def test_a_neuron_gives_a_half_at_one_spread():
    np.testing.assert_allclose(activations(np.array([0, 3, 6]), 3), [1, 0.5, 0.0625])


def test_each_new_neuron_is_the_one_that_lowers_the_error_most():
    outputs, chosen = activations(cdist(X, X), 2), []

    def error(columns):
        design = np.column_stack([np.ones(len(Y)), outputs[:, columns]])
        return ((Y - design @ np.linalg.lstsq(design, Y, rcond=None)[0]) ** 2).sum()

    for _ in range(8):
        chosen.append(min(range(len(X)), key=lambda column: error([*chosen, column])))
    assert grow(outputs, Y, 8).tolist() == chosen


def test_a_repeated_input_gives_no_second_neuron():
    inputs = np.repeat(X[:4], 10, axis=0)
    centres = grow(activations(cdist(inputs, inputs), 2), Y, 12)
    assert len(centres) == len(set(centres // 10)) == 3  # the bias is the fourth parameter


def test_one_output_layer_serves_every_size():
    outputs = activations(cdist(X, X[:6]), 2)
    predictions = OutputLayer.fit(outputs[:30], Y[:30], 0.01).predictions(outputs[30:])
    for size in (1, 3, 6):
        ridge = Ridge(0.01).fit(outputs[:30, :size], Y[:30])
        np.testing.assert_allclose(predictions[:, size - 1], ridge.predict(outputs[30:, :size]))


def test_pls_agrees_with_scikit_learn():
    ours = components(X.T @ X, (Y - Y.mean()) @ X, 3)
    theirs = PLSRegression(3, scale=False).fit(X, Y)
    np.testing.assert_allclose(ours.coefficients[-1], theirs.coef_.ravel())
    np.testing.assert_allclose(abs(ours.loadings.T), abs(theirs.x_loadings_))
    explained = theirs.y_loadings_[0] ** 2 * (theirs.x_scores_**2).sum(axis=0)
    vip = np.sqrt(5 * theirs.x_weights_**2 @ explained / explained.sum())
    np.testing.assert_allclose(ours.importance, vip)


def test_pls_cross_validation_equals_real_refits():
    fold_of = np.arange(len(Y)) % 7
    refits = cross_validate(X, Y, fold_of, 3)
    for size, fold in ((1, 0), (2, 3), (3, 6)):
        held = fold_of == fold
        predicted = PLSRegression(size).fit(X[~held], Y[~held]).predict(X[held]).ravel()
        np.testing.assert_allclose(refits.residuals[size - 1, held], Y[held] - predicted)


def test_pls_past_the_rank_of_its_inputs_stays_least_squares():
    twice = np.column_stack([X[:, :2], X[:, :2]])
    fitted = twice @ components(twice.T @ twice, (Y - Y.mean()) @ twice, 4).coefficients[-1]
    np.testing.assert_allclose(fitted, X[:, :2] @ np.linalg.lstsq(X[:, :2], Y, rcond=None)[0])
