"""Levenberg-Marquardt with weight decay and a robust loss, and virtual leave-one-out."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np
lazy from scipy.linalg import LinAlgError, cho_factor, cho_solve, cholesky, solve_triangular

from molgauge_structures import Floats

_FIRST_DAMPING, _LEAST_DAMPING, _MOST_DAMPING = 1e-3, 1e-9, 1e10
_MOST_LEVERAGE = 0.99


class Differentiable(Protocol):
    """A model's outputs on its training rows, as a function of its parameters."""

    def outputs(self, parameters: Floats) -> Floats: ...

    def jacobian(self, parameters: Floats) -> Floats:
        """Shape (rows, parameters), in a new array."""


@dataclass(frozen=True)
class Cost:
    """sum(loss(r)) + decay * |parameters|^2, with loss(r) = 2 k^2 (sqrt(1 + (r / k)^2) - 1).

    The loss is r^2 within the `knee` k, and grows only linearly beyond it.
    """

    decay: float = 0.0
    knee: float = np.inf

    def __call__(self, residuals: Floats, parameters: Floats) -> float:
        losses = 2 * residuals**2 / (1 + 1 / self.weights(residuals))
        return float(losses.sum() + self.decay * parameters @ parameters)

    def weights(self, residuals: Floats) -> Floats:
        """The weights under which least squares has the same gradient."""
        return np.asarray(1 / np.hypot(1, residuals / self.knee))


def levenberg_marquardt(
    model: Differentiable,
    targets: Floats,
    parameters: Floats,
    cost: Cost,
    damping: float = _FIRST_DAMPING,
    factor: float = 10,
) -> Iterator[Floats]:
    """The parameters after each step, for as long as a step can lower the cost.

    A step s solves (J'WJ + (decay + damping) I) s = J'Wr - decay * parameters. The damping
    is multiplied by `factor` until the cost falls, and divided by it when it has.
    """
    residuals = targets - model.outputs(parameters)
    while True:
        jacobian, roots = _weighted_jacobian(model, parameters, cost.weights(residuals))
        gram, pull = _gram(jacobian), cost.decay * parameters
        while True:
            trial = parameters + _step(
                jacobian, gram, cost.decay + damping, roots * residuals, pull
            )
            trial_residuals = targets - model.outputs(trial)
            if cost(trial_residuals, trial) < cost(residuals, parameters):
                break
            damping *= factor
            if damping > _MOST_DAMPING:
                return
        parameters, residuals = trial, trial_residuals
        damping = max(damping / factor, _LEAST_DAMPING)
        yield parameters


def leverages(model: Differentiable, targets: Floats, parameters: Floats, cost: Cost) -> Floats:
    """h_i = w_i z_i' (Z'WZ + decay I)^-1 z_i, where z_i is row i of the Jacobian Z."""
    weights = cost.weights(targets - model.outputs(parameters))
    jacobian = _weighted_jacobian(model, parameters, weights)[0].astype(float)
    gram = _gram(jacobian)
    # The features are collinear, so without any decay the matrix would be singular.
    ridge = cost.decay + 1e-13 * np.trace(gram)
    identity = np.eye(len(gram))
    lower = cholesky(gram + ridge * identity, lower=True, check_finite=False)
    whitened = solve_triangular(lower, identity if _is_wide(jacobian) else jacobian.T, lower=True)
    squares = np.einsum("ij,ij->j", whitened, whitened)
    return np.asarray(1 - ridge * squares if _is_wide(jacobian) else squares)


def left_out_residuals(residuals: Floats, leverage: Floats) -> Floats:
    """r_i / (1 - h_i): to first order, row i's residual had it been left out of the fit."""
    return np.asarray(residuals / (1 - np.minimum(leverage, _MOST_LEVERAGE)))


def _weighted_jacobian(
    model: Differentiable, parameters: Floats, weights: Floats
) -> tuple[Floats, Floats]:
    jacobian, roots = model.jacobian(parameters), np.sqrt(weights)
    jacobian *= roots.astype(jacobian.dtype)[:, None]
    return jacobian, roots


def _gram(jacobian: Floats) -> Floats:
    """J'J, or JJ' if that is the smaller."""
    return jacobian @ jacobian.T if _is_wide(jacobian) else jacobian.T @ jacobian


def _is_wide(jacobian: Floats) -> bool:
    return bool(jacobian.shape[0] < jacobian.shape[1])


def _step(jacobian: Floats, gram: Floats, ridge: float, residuals: Floats, pull: Floats) -> Floats:
    """Solve (J'J + ridge I) s = J'r - pull. There is no step if rounding leaves it indefinite."""
    damped = gram.copy()
    damped[np.diag_indices_from(damped)] += ridge
    try:
        factor = cho_factor(damped.T, lower=True, overwrite_a=True, check_finite=False)
    except LinAlgError:
        return np.zeros_like(pull)
    residuals, pull = residuals.astype(gram.dtype), pull.astype(gram.dtype)
    if not _is_wide(jacobian):
        return np.asarray(cho_solve(factor, residuals @ jacobian - pull, check_finite=False))
    by_row = cho_solve(factor, residuals + jacobian @ pull / ridge, check_finite=False)
    return np.asarray(by_row @ jacobian - pull / ridge)
