"""Ordinary least squares, with the statistics that go with a published equation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from molgauge import DiagnosticTable, MolgaugeError
from molgauge_structures import Bools, Floats

_NEGLIGIBLE = 1e-7


class Equation(NamedTuple):
    """y = intercept + x · coefficients, as a model keeps it.

    `equation._asdict()` goes into a state, and `Equation(**state)` brings it back.
    Every `x` has the shape (rows, terms), with no column for the intercept.
    """

    intercept: float
    coefficients: Floats
    centre: Floats
    """The training mean of each term, or zeros without an intercept."""
    least_leverage: float
    """The leverage at the centre: 1/N, or 0 without an intercept."""
    whitening: Floats
    """W, with W W' the pseudo-inverse of X'X for the centred X. Shape (terms, rank)."""
    blind: Floats
    """As columns, the combinations of terms that did not vary in training."""
    s: float
    """The standard error of the estimate."""

    def predict(self, x: Floats) -> Floats:
        return np.asarray(self.intercept + x @ self.coefficients)

    def leverage(self, x: Floats) -> Floats:
        """h = x'(X'X)⁻¹x. It is at most 1 for a training row, and unbounded for a new one."""
        whitened = (x - self.centre) @ self.whitening
        return np.asarray(self.least_leverage + np.sum(whitened**2, axis=1))

    def spread(self, x: Floats) -> Floats:
        """s √(1 + h): the standard error of a new measurement about its prediction."""
        return np.asarray(self.s * np.sqrt(1 + self.leverage(x)))

    def undetermined(self, x: Floats) -> Bools:
        """The rows whose prediction would differ between equally good solutions.

        That needs collinear terms: two groups that training only ever saw together, say.
        """
        offset = x - self.centre
        size = np.abs(offset).max(axis=1, initial=1.0, keepdims=True)
        return np.asarray(np.any(np.abs(offset @ self.blind) > 10 * _NEGLIGIBLE * size, axis=1))


@dataclass(frozen=True)
class Regression:
    """An equation, and how it fits its training rows."""

    equation: Equation
    measured: Floats
    residuals: Floats
    """Measured minus fitted."""
    leverage: Floats
    rank: int
    """The number of independent parameters, the intercept included."""

    @property
    def leave_one_out(self) -> Floats:
        """e/(1 - h): each row's residual had it been left out. NaN if nothing else predicts it."""
        return self.residuals / self._slack

    @property
    def leave_one_out_spread(self) -> Floats:
        """`Equation.spread` of each row had it been left out, which is s/√(1 - h)."""
        return self.equation.s / np.sqrt(self._slack)

    @property
    def r2(self) -> float:
        return self._explained(self.residuals, self.measured.mean())

    @property
    def q2(self) -> float:
        """R² of the leave-one-out residuals."""
        return self._explained(self.leave_one_out, self.measured.mean())

    @property
    def f(self) -> float:
        """Fisher's ratio against the intercept alone, or against zero if there is none."""
        has_intercept = self.equation.least_leverage > 0
        explained = self._explained(self.residuals, self.measured.mean() * has_intercept)
        with np.errstate(divide="ignore", invalid="ignore"):
            ratio = np.divide(explained, 1 - explained)
            return float(ratio * (len(self.measured) - self.rank) / (self.rank - has_intercept))

    @property
    def standard_errors(self) -> Floats:
        """Of the intercept, then of each coefficient. NaN for one that is not determined alone."""
        equation = self.equation
        origin = np.zeros((1, len(equation.coefficients)))
        variances = np.append(equation.leverage(origin), np.sum(equation.whitening**2, axis=1))
        alone = equation.centre + np.eye(len(equation.coefficients))
        unknown = equation.undetermined(np.vstack([origin, alone]))
        return np.where(unknown, np.nan, equation.s * np.sqrt(variances))

    def table(self, terms: Sequence[str]) -> DiagnosticTable:
        """The `equation` table of `Fit.tables`."""
        first = 0 if self.equation.least_leverage else 1
        values = np.append(self.equation.intercept, self.equation.coefficients)
        table = equation_table(terms, values, self.standard_errors)
        return {name: column[first:] for name, column in table.items()}

    def statistics(self) -> DiagnosticTable:
        """The `statistics` table of `Fit.tables`, of one row."""
        return {
            "rows": [len(self.measured)],
            "parameters": [self.rank],
            "s": [self.equation.s],
            "F": [self.f],
            "R²": [self.r2],
            "Q² (leave-one-out)": [self.q2],
        }

    @property
    def _slack(self) -> Floats:
        return np.where(self.leverage < 1 - _NEGLIGIBLE, 1 - self.leverage, np.nan)

    def _explained(self, residuals: Floats, baseline: float | np.floating) -> float:
        known = np.isfinite(residuals)
        total = np.sum((self.measured[known] - baseline) ** 2)
        return float(1 - np.sum(residuals[known] ** 2) / total) if total else float("nan")


def equation_table(terms: Sequence[str], values: Floats, errors: Floats) -> DiagnosticTable:
    """From the coefficients and their standard errors, each starting with the intercept's."""
    with np.errstate(divide="ignore", invalid="ignore"):
        t = values / errors
    return {
        "term": ["intercept", *terms],
        "coefficient": values.tolist(),
        "standard error": errors.tolist(),
        "t": t.tolist(),
    }


def least_squares(x: Floats, y: Floats, *, intercept: bool = True) -> Regression:
    """Fit y on the columns of x, both finite. Collinear columns share their coefficient.

    For a weighted fit, multiply each row of x and y by the root of its weight, and
    give the intercept as a column of x.
    """
    x, y = np.asarray(x, float), np.asarray(y, float)
    rows, terms = x.shape
    if not rows:
        raise MolgaugeError("no row is left to fit an equation on")
    centre, mean = (x.mean(axis=0), float(y.mean())) if intercept else (np.zeros(terms), 0.0)
    # Scaled, so that the rank does not depend on the units. A constant column stays rounding noise.
    length = np.linalg.norm(x - centre, axis=0)
    varies = length > 1e-12 * np.linalg.norm(x, axis=0)
    length = np.where(varies, length, 1.0)
    u, singular, vt = np.linalg.svd((x - centre) * varies / length, full_matrices=rows < terms)
    kept = int(np.sum(singular > _NEGLIGIBLE))
    rank = kept + intercept
    if rows <= rank:
        raise MolgaugeError(
            f"{rows} rows are too few for an equation of {terms + intercept} parameters"
        )
    directions = vt.T / length[:, None]
    whitening, blind = directions[:, :kept] / singular[:kept], directions[:, kept:]
    coefficients = whitening @ (u[:, :kept].T @ (y - mean))
    residuals = y - mean - (x - centre) @ coefficients
    equation = Equation(
        intercept=mean - float(centre @ coefficients),
        coefficients=coefficients,
        centre=centre,
        least_leverage=intercept / rows,
        whitening=whitening,
        blind=blind / np.linalg.norm(blind, axis=0),
        s=float(np.sqrt(residuals @ residuals / (rows - rank))),
    )
    return Regression(equation, y, residuals, equation.leverage(x), rank)
