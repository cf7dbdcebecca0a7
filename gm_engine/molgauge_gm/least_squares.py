"""Levenberg-Marquardt with weight decay and a robust loss, and virtual leave-one-out."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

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
        curvature = jacobian.T @ jacobian
        slope = (roots * residuals).astype(jacobian.dtype) @ jacobian - cost.decay * parameters
        while True:
            trial = parameters + _solve(curvature, cost.decay + damping, slope)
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
    from scipy.linalg import cholesky, solve_triangular

    weights = cost.weights(targets - model.outputs(parameters))
    jacobian = _weighted_jacobian(model, parameters, weights)[0].astype(float)
    curvature = jacobian.T @ jacobian
    # The labels are collinear, so without any decay the matrix would be singular.
    curvature[np.diag_indices_from(curvature)] += cost.decay + 1e-13 * np.trace(curvature)
    lower = cholesky(curvature, lower=True, check_finite=False)
    whitened = solve_triangular(lower, jacobian.T, lower=True, check_finite=False)
    return np.asarray(np.einsum("ij,ij->j", whitened, whitened))


def left_out_residuals(residuals: Floats, leverage: Floats) -> Floats:
    """r_i / (1 - h_i): to first order, row i's residual had it been left out of the fit."""
    return residuals / (1 - np.minimum(leverage, _MOST_LEVERAGE))


def _weighted_jacobian(
    model: Differentiable, parameters: Floats, weights: Floats
) -> tuple[Floats, Floats]:
    jacobian, roots = model.jacobian(parameters), np.sqrt(weights)
    jacobian *= roots.astype(jacobian.dtype)[:, None]
    return jacobian, roots


def _solve(curvature: Floats, ridge: float, slope: Floats) -> Floats:
    """No step at all if rounding has left the matrix indefinite, which raises the damping."""
    from scipy.linalg import LinAlgError, cho_factor, cho_solve

    damped = curvature.copy()
    damped[np.diag_indices_from(damped)] += ridge
    try:
        factor = cho_factor(damped.T, lower=True, overwrite_a=True, check_finite=False)
    except LinAlgError:
        return np.zeros_like(slope)
    return np.asarray(cho_solve(factor, slope.astype(damped.dtype), check_finite=False))
