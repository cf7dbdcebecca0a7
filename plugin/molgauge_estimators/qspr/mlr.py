"""The `mlr` estimator."""

from molgauge import Estimates, Fit, Flag, State, Training, Verdict
from molgauge_estimators.linear import Equation, least_squares
from molgauge_estimators.qspr.base import StepwiseEstimator, StepwiseOptions, leverage_flags
from molgauge_structures import Floats


class MultipleLinearRegression(StepwiseEstimator):
    """A linear equation in a few descriptors, shown with its standard errors.

    The descriptors are given, or selected from a pool by the stepwise heuristic of *Comparison
    between Multi-Linear- and Radial-Basis-Function-Neural-Network-Based QSPR Models*.
    A molecule is outside the domain if its leverage is high or a descriptor is out of range.
    """

    id = "mlr"
    title = "Multiple Linear Regression"
    Options = StepwiseOptions

    def fit(self, training: Training) -> Fit:
        sample = self._selected(training)
        regression = least_squares(sample.matrix, sample.response)
        state = {
            "equation": regression.equation._asdict(),
            "mean leverage": float(regression.leverage.mean()),
        }
        tables = {"equation": regression.table(sample.names), "statistics": regression.statistics()}
        return self._outcome(sample, state, tables, ["leverage"])

    def _respond(self, state: State, matrix: Floats) -> Estimates:
        equation = Equation(**state["equation"])
        leverage = equation.leverage(matrix)
        reason = "its descriptors break a relation that held for every training molecule"
        flags = [
            Flag(equation.undetermined(matrix), Verdict.OUTSIDE, reason),
            *leverage_flags(leverage / state["mean leverage"]),
        ]
        return Estimates(equation.predict(matrix), leverage**0.5, flags, {"leverage": leverage})
