import numpy as np
import pytest
from scipy import stats

from molgauge import MolgaugeError
from molgauge_estimators.linear import Equation, least_squares

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(30, 3)) * [1, 1e6, 1e-4] + [5, 0, 1]
Y = 2 + X @ [1, 3e-6, 4e3] + RANDOM.normal(size=30)


def test_a_line_agrees_with_scipy():
    fit, other = least_squares(X[:, :1], Y), stats.linregress(X[:, 0], Y)
    table = fit.table(["x"])
    assert table["term"] == ["intercept", "x"]
    assert table["coefficient"] == pytest.approx([other.intercept, other.slope])
    assert table["standard error"] == pytest.approx([other.intercept_stderr, other.stderr])
    assert fit.r2 == pytest.approx(other.rvalue**2)
    assert fit.f == pytest.approx((other.slope / other.stderr) ** 2)


@pytest.mark.parametrize("intercept", [True, False])
def test_leave_one_out_equals_refitting(intercept):
    fit = least_squares(X, Y, intercept=intercept)
    assert fit.leverage.sum() == pytest.approx(3 + intercept)
    for row in (0, 17):
        rest = np.arange(30) != row
        without = least_squares(X[rest], Y[rest], intercept=intercept).equation
        assert Y[row] - without.predict(X[[row]])[0] == pytest.approx(fit.leave_one_out[row])
        assert without.spread(X[[row]])[0] / without.s == pytest.approx(
            fit.leave_one_out_spread[row] / fit.equation.s
        )


def test_collinear_and_constant_terms_change_no_prediction():
    x = np.column_stack([X, 2 * X[:, 0], np.full(30, 0.1)])
    fit, plain = least_squares(x, Y), least_squares(X, Y)
    equation = Equation(**fit.equation._asdict())
    assert fit.rank == 4
    assert equation.predict(x) == pytest.approx(plain.equation.predict(X))
    assert fit.leverage == pytest.approx(plain.leverage)
    assert np.isnan(fit.standard_errors).tolist() == [True, True, False, False, True, True]
    assert fit.standard_errors[2:4] == pytest.approx(plain.standard_errors[2:4])
    new = np.array([[9, 0, 1, 18, 0.1], [9, 0, 1, 17, 0.1], [9, 0, 1, 18, 0.2]])
    assert equation.undetermined(new).tolist() == [False, True, True]
    assert not equation.undetermined(x).any()


def test_a_row_alone_with_its_term_has_no_leave_one_out_residual():
    fit = least_squares(np.column_stack([X, np.arange(30) == 4]), Y)
    assert np.flatnonzero(np.isnan(fit.leave_one_out)).tolist() == [4]
    assert fit.q2 < fit.r2


def test_too_few_rows_are_refused():
    with pytest.raises(MolgaugeError, match="4 rows are too few"):
        least_squares(X[:4], Y[:4])
