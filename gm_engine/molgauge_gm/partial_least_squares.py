"""Partial least squares for one response, from covariances, so that many fits run at once."""

from typing import NamedTuple

import numpy as np

from molgauge_structures import Floats, Ints

_EXHAUSTED = 1e-10


class Components(NamedTuple):
    """Latent variables along the first axis. Further leading axes of the input come after it."""

    weights: Floats
    rotations: Floats
    """The scores are the standardised inputs times these."""
    loadings: Floats
    response_loadings: Floats
    squares: Floats
    """Each score's sum of squares; 0 once inputs or response have nothing left to give."""

    @property
    def coefficients(self) -> Floats:
        """Of the standardised inputs, with one latent variable, with two, and so on."""
        return np.cumsum(self.rotations * self.response_loadings[..., None], axis=0)

    @property
    def importance(self) -> Floats:
        """VIP_j = sqrt(K sum(SS_a w_aj^2) / sum(SS_a)), SS_a being what a explains of y."""
        explained = self.response_loadings**2 * self.squares
        return np.asarray(
            np.sqrt(self.weights.shape[1] * explained @ self.weights**2 / explained.sum())
        )


def components(gram: Floats, overlap: Floats, count: int) -> Components:
    """From X'X and X'y of centred data, by Dayal and MacGregor's kernel algorithm."""
    weights, rotations, loadings = np.zeros((3, count, *overlap.shape))
    response_loadings, squares = np.zeros((2, count, *overlap.shape[:-1]))
    floor = _EXHAUSTED * np.linalg.norm(overlap, axis=-1, keepdims=True)
    for a in range(count):
        length = np.linalg.norm(overlap, axis=-1, keepdims=True)
        weights[a] = overlap / np.where(length > floor, length, np.inf)
        earlier = (loadings[:a] * weights[a]).sum(axis=-1, keepdims=True)
        rotations[a] = weights[a] - (earlier * rotations[:a]).sum(axis=0)
        projected = (gram @ rotations[a][..., None])[..., 0]
        squares[a] = (rotations[a] * projected).sum(axis=-1)
        divisor = np.where(squares[a] > _EXHAUSTED, squares[a], np.inf)
        loadings[a] = projected / divisor[..., None]
        response_loadings[a] = (rotations[a] * overlap).sum(axis=-1) / divisor
        overlap = overlap - projected * response_loadings[a][..., None]
    return Components(weights, rotations, loadings, response_loadings, squares)


class Refits(NamedTuple):
    """The fits without each fold. The first axis is the number of latent variables, less one."""

    intercepts: Floats
    """Shape (sizes, folds)."""
    slopes: Floats
    """Shape (sizes, folds, inputs)."""
    residuals: Floats
    """Shape (sizes, rows), each from the fit without its row."""


def cross_validate(standard: Floats, response: Floats, fold_of: Ints, count: int) -> Refits:
    """Each fit centres and scales its own rows anew, from the moments of all less its fold's."""
    folds, fold_of = np.unique(fold_of, return_inverse=True)
    table = np.column_stack([np.ones(len(response)), standard, response - response.mean()])
    parts = (table[fold_of == fold] for fold in range(len(folds)))
    moments = table.T @ table - np.array([part.T @ part for part in parts])
    means = moments[:, 0, 1:] / moments[:, 0, :1]
    scatter = moments[:, 1:, 1:] - moments[:, 1:, :1] * means[:, None, :]
    squares = np.einsum("fii->fi", scatter)[:, :-1]
    scale = np.sqrt(np.where(squares > 1e-8, squares, np.inf))  # a constant input drops out
    gram = scatter[:, :-1, :-1] / scale[:, :, None] / scale[:, None, :]
    slopes = components(gram, scatter[:, :-1, -1] / scale, count).coefficients / scale
    intercepts = response.mean() + means[:, -1] - (slopes * means[:, :-1]).sum(axis=-1)
    predicted = intercepts[:, fold_of] + np.einsum("aik,ik->ai", slopes[:, fold_of], standard)
    return Refits(intercepts, slopes, response - predicted)
