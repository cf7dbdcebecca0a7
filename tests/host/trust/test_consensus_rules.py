import numpy as np
import pytest

from molgauge import MolgaugeError, consensus_weights, local_error, weighted_consensus

NAN = np.nan
# Three models, and a compound for which: two qualify, none does, the best refuses, all refuse.
PREDICTIONS = np.array([[1.0, 1.0, NAN, NAN], [2.0, 2.0, 2.0, NAN], [6.0, 6.0, 6.0, NAN]])
LOCAL_ERRORS = np.array([[0.1, NAN, 0.1, 0.1], [0.3, NAN, 0.3, 0.3], [NAN, NAN, 0.9, NAN]])


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("CM0", [3, 3, 4, NAN]),
        ("CM1", [1.5, 3, 4, NAN]),
        ("CM2", [1.25, 3, 3, NAN]),
        ("CM3", [1, 3, 2, NAN]),
    ],
)
def test_rules_against_hand_arithmetic(rule, expected):
    weights = consensus_weights(PREDICTIONS, LOCAL_ERRORS, rule)
    np.testing.assert_allclose(weighted_consensus(PREDICTIONS, weights), expected)


def test_a_model_without_error_takes_all_the_weight():
    weights = consensus_weights(np.array([[1.0], [2.0]]), np.array([[0.0], [0.1]]), "CM2")
    np.testing.assert_allclose(weights[:, 0], [1, 0], atol=1e-12)


def test_a_model_qualifies_with_three_neighbours_within_the_limit():
    distances = np.array([[0, 1, 2, 9], [0, 1, 8, 9], [0, 1, 2, 9]], float)
    errors = np.array([[1, -2, 3, 100], [1, 2, 3, 4], [1, NAN, 3, 4]])
    np.testing.assert_allclose(local_error(distances, errors, limit=2), [2, NAN, NAN])


def test_an_unknown_rule_is_an_error():
    with pytest.raises(MolgaugeError, match="CM3"):
        consensus_weights(PREDICTIONS, LOCAL_ERRORS, "best")
