"""SOAP: Adam in the eigenbasis of each weight matrix's gradients (Vyas et al., 2024)."""

import numpy as np

from molgauge_structures import Floats, kernel

_MOMENTUM, _MEMORY = 0.9, 0.99
_REFRESH_STEPS = 40


class Soap:
    """Moves one matrix, or a stack of them, in place."""

    def __init__(self, weights: Floats) -> None:
        self.weights, self.start, self.steps = weights, weights.copy(), 0
        self.mean, self.square = np.zeros_like(weights), np.zeros_like(weights)
        self.rows, self.columns = weights @ _t(weights) * 0, _t(weights) @ weights * 0
        self.left = self.rows + np.eye(weights.shape[-2], dtype=weights.dtype)
        self.right = self.columns + np.eye(weights.shape[-1], dtype=weights.dtype)

    def step(self, gradient: Floats, rate: float, decay: float) -> None:
        """`decay` is the share of the way back to the start that the weights also go."""
        self.steps += 1
        early = self.steps < _REFRESH_STEPS
        if early or self.steps % 2 == 0:
            self.rows += gradient @ _t(gradient)
            self.columns += _t(gradient) @ gradient
        if self.steps % (10 if early else _REFRESH_STEPS) == 0:
            self._turn()
        move = _t(self.left) @ gradient @ self.right
        rate *= (1 - _MEMORY**self.steps) ** 0.5 / (1 - _MOMENTUM**self.steps)
        _adam(move.ravel(), self.mean.ravel(), self.square.ravel(), np.float32(rate))
        move = self.left @ move @ _t(self.right)
        _move(self.weights.ravel(), move.ravel(), self.start.ravel(), np.float32(decay))

    def _turn(self) -> None:
        """Carry Adam's averages over to the present eigenbasis."""
        left, right = np.linalg.eigh(self.rows)[1], np.linalg.eigh(self.columns)[1]
        from_left, from_right = _t(left) @ self.left, _t(self.right) @ right
        self.mean = from_left @ self.mean @ from_right
        self.square = from_left**2 @ self.square @ from_right**2
        self.left, self.right = left, right
        self.rows *= 0.6
        self.columns *= 0.6


def _t(matrices: Floats) -> Floats:
    return matrices.swapaxes(-1, -2)


@kernel
def _adam(gradient: Floats, mean: Floats, square: Floats, rate: np.float32) -> None:
    """Turns the gradient into the step."""
    for i in range(len(gradient)):
        # The floor keeps the averages of unused weights away from slow denormal numbers.
        slope = gradient[i] + np.float32(1e-15)
        mean[i] += np.float32(1 - _MOMENTUM) * (slope - mean[i])
        square[i] += np.float32(1 - _MEMORY) * (slope * slope - square[i])
        gradient[i] = rate * mean[i] / (np.sqrt(square[i]) + np.float32(1e-4))


@kernel
def _move(weights: Floats, move: Floats, start: Floats, decay: np.float32) -> None:
    for i in range(len(weights)):
        weights[i] -= move[i] + decay * (weights[i] - start[i])
