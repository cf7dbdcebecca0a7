import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from molgauge.validation import STATISTICS, Randomisation, statistics
from molgauge.validation.criteria import criteria

MEASURED, PREDICTED = np.array([1.0, 2, 3, 4]), np.array([1.5, 2, 2.5, 5])


def test_against_scikit_learn_and_scipy():
    random = np.random.default_rng(0)
    y = random.uniform(1, 2, 50)
    p = y + random.normal(0.02, 0.1, 50)
    expected = {
        "RMSE": metrics.root_mean_squared_error(y, p),
        "MAE": metrics.mean_absolute_error(y, p),
        "AAD_percent": 100 * metrics.mean_absolute_percentage_error(y, p),
        "R2": metrics.r2_score(y, p),
        "r2": stats.pearsonr(y, p)[0] ** 2,
        "k": np.linalg.lstsq(p[:, None], y, rcond=None)[0][0],
        "k_reverse": np.linalg.lstsq(y[:, None], p, rcond=None)[0][0],
    }
    found = statistics(y, p)
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert list(found) == list(STATISTICS)


def test_a_worked_example():
    # Deviations -0.5, 0, 0.5, -1; Σy² = 30, Σp² = 37.5, Σyp = 33;
    # Σ(y - 2.5)² = 5, Σ(p - 2.75)² = 7.25.
    r2, r02, reverse = 5.5**2 / (5 * 7.25), 1 - (30 - 33**2 / 37.5) / 5, 1 - 1.2 / 7.25
    both = r2 * (1 - np.sqrt(np.abs(r2 - np.array([r02, reverse]))))
    expected = {
        "bias": -0.25,
        "min_deviation": -1,
        "max_deviation": 0.5,
        "min_deviation_percent": 0,
        "max_deviation_percent": 50,
        "within_5_percent": 1,
        "beyond_10_percent": 3,
        "R2": 1 - 1.5 / 5,
        "Q2F1": 1 - 1.5 / 6,
        "Q2F3": 1 - 0.375 / 4,
        "CCC": 2 * 5.5 / (5 + 7.25 + 0.25),
        "r02": r02,
        "r02_reverse": reverse,
        "rm2_unscaled": both.mean(),
        "delta_rm2_unscaled": np.ptp(both),
        "coverage": 0.75,
    }
    interval = PREDICTED - 0.5, PREDICTED + 0.5
    found = statistics(MEASURED, PREDICTED, training=np.array([0.0, 4]), interval=interval)
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_scaled_rm2_is_that_of_values_from_0_to_1():
    on_unit_range = statistics((MEASURED - 1) / 3, (PREDICTED - 1) / 3)
    shifted = statistics(MEASURED + 273, PREDICTED + 273)
    assert shifted["rm2"] == pytest.approx(on_unit_range["rm2_unscaled"])
    assert shifted["delta_rm2"] == pytest.approx(on_unit_range["delta_rm2_unscaled"])


def test_s_and_f_are_those_of_a_regression():
    x = np.arange(20.0)
    y = x + np.random.default_rng(1).normal(size=20)
    line = stats.linregress(x, y)
    found = statistics(y, line.intercept + line.slope * x, parameters=2)
    assert found["F"] == pytest.approx((line.slope / line.stderr) ** 2)
    assert found["s"] == pytest.approx(line.stderr * np.sqrt(20 * x.var()))
    assert found["bias"] == 0


def test_the_worst_twentieth_is_trimmed_and_is_an_outlier():
    y = np.arange(1.0, 21)
    found = statistics(y, y + np.r_[np.full(19, 0.1), 5])
    assert (found["MAE95"], found["SD95"], found["outliers_2s"]) == pytest.approx((0.1, 0, 1))


def test_refused_rows_are_counted_and_not_scored():
    found = statistics(MEASURED, np.array([1.5, np.nan, np.nan, 4.5]))
    assert (found["rows"], found["answered"], found["MAE"]) == (4, 0.5, 0.5)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("y", [[], [0.0], [2.0, 2.0]])
def test_what_is_undefined_is_nan(y):
    assert np.isnan(statistics(np.array(y), np.array(y) + 1)["R2"])


def test_intercepts():
    shuffled = Randomisation(np.array([0, 0.5, 1]), np.array([0.1, 0.5, 0.9]), np.array([-1, 0, 1]))
    assert shuffled.intercepts == pytest.approx((0.1, -1))


@pytest.mark.parametrize(
    ("change", "rule", "verdict"),
    [
        ({}, "Q² > 0.5", "not assessed"),
        ({"Q2": 0.51}, "Q² > 0.5", "pass"),
        ({"Q2": 0.5}, "Q² > 0.5", "fail"),
        ({"r2": 0.59}, "r² > 0.6", "fail"),
        ({"r2": 0.9, "r02": 0.5, "r02_reverse": 0.82}, "(r²", "pass"),
        ({"r2": 0.9, "r02": 0.5, "r02_reverse": 0.8}, "(r²", "fail"),
        ({"r02": 0.5, "r02_reverse": 0.82}, "|r", "fail"),
        ({"k": 0.8, "k_reverse": 1.14}, "k or", "pass"),
        ({"k": 0.8, "k_reverse": 1.16}, "k or", "fail"),
        ({"rm2": 0.49}, "mean rm²", "fail"),
        ({"delta_rm2": 0.21}, "Δrm²", "fail"),
        ({"MAE95": 1.0}, "MAE95", "good"),
        ({"MAE95": 1.2}, "MAE95", "moderate"),
        ({"MAE95": 1.6}, "MAE95", "bad"),
        ({"MAE95": 1.0, "SD95": 0.6}, "(MAE95", "bad"),
        ({"coverage": 0.92}, "coverage", "pass"),
        ({"coverage": 0.88}, "coverage", "fail"),
    ],
)
def test_criteria(change, rule, verdict):
    found = criteria(statistics(MEASURED, PREDICTED) | {"rows": 100} | change, 10, 100, None)
    assert [each.verdict for each in found if each.rule.startswith(rule)] == [verdict]


def test_a_very_poor_shuffle_lowers_the_intercept():
    correlation, q2 = np.array([0.05, 0.1, 0.15, 0.6, 1]), np.array([-0.1, -0.1, -0.1, -30, 0.9])
    assert Randomisation(correlation, q2, q2).intercepts[1] < -1
