"""A network with one hidden layer, its five training rules, and early stopping."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from molgauge_gm.least_squares import Cost, levenberg_marquardt
from molgauge_structures import Floats

_RATE, _MOMENTUM = 0.01, 0.9
_TOLERATED_RISE, _SLOWER, _FASTER = 1.04, 0.7, 1.05


@dataclass(frozen=True)
class Perceptron:
    """output = v . tanh(W x + b) + c, on some rows x. The parameters are (W, b), v and c."""

    inputs: Floats

    def random_start(self, hidden: int, generator: np.random.Generator) -> Floats:
        width = self.inputs.shape[1] + 1
        first = generator.normal(0, 0.5 / np.sqrt(width), width * hidden)
        return np.concatenate([first, generator.normal(0, 0.5 / np.sqrt(hidden), hidden), [0.0]])

    def outputs(self, parameters: Floats) -> Floats:
        neurons, weights = self._hidden_layer(parameters)
        return np.asarray(neurons @ weights + parameters[-1])

    def squared_error(self, targets: Floats, parameters: Floats) -> float:
        return float(((self.outputs(parameters) - targets) ** 2).sum())

    def jacobian(self, parameters: Floats) -> Floats:
        neurons, weights = self._hidden_layer(parameters)
        slopes = (1 - neurons**2) * weights
        first = (self.inputs[:, :, None] * slopes[:, None, :]).reshape(len(slopes), -1)
        return np.column_stack([first, slopes, neurons, np.ones(len(slopes))])

    def _hidden_layer(self, parameters: Floats) -> tuple[Floats, Floats]:
        """The neurons' outputs, and their weights in the network's."""
        hidden = (len(parameters) - 1) // (self.inputs.shape[1] + 2)
        first = parameters[: -hidden - 1].reshape(-1, hidden)
        return np.tanh(self.inputs @ first[:-1] + first[-1]), parameters[-hidden - 1 : -1]


def gradient_descent(
    network: Perceptron,
    targets: Floats,
    parameters: Floats,
    cost: Cost,
    momentum: float = 0.0,
    adaptive: bool = False,
) -> Iterator[Floats]:
    """The parameters after each step s = momentum s' - (1 - momentum) rate gradient.

    If `adaptive`, a step that raises the cost by over 4 % is undone and the rate cut to 70 %,
    and one that lowers it raises the rate by 5 %. The gradient is that of the cost per row.
    """
    rate, step = _RATE, np.zeros_like(parameters)
    residuals = targets - network.outputs(parameters)
    while True:
        slope = (cost.weights(residuals) * residuals) @ network.jacobian(parameters)
        downhill = 2 * (slope - cost.decay * parameters) / len(targets)
        step = momentum * step + (1 - momentum) * rate * downhill
        trial = parameters + step
        trial_residuals = targets - network.outputs(trial)
        before, after = cost(residuals, parameters), cost(trial_residuals, trial)
        if adaptive and after > _TOLERATED_RISE * before:
            rate *= _SLOWER
            step = rate * downhill
        else:
            rate *= _FASTER if adaptive and after < before else 1
            parameters, residuals = trial, trial_residuals
        yield parameters


RULES: dict[str, Callable[[Perceptron, Floats, Floats, Cost], Iterator[Floats]]] = {
    "levenberg-marquardt": levenberg_marquardt,
    "gradient": gradient_descent,
    "momentum": partial(gradient_descent, momentum=_MOMENTUM),
    "adaptive": partial(gradient_descent, adaptive=True),
    "adaptive-momentum": partial(gradient_descent, momentum=_MOMENTUM, adaptive=True),
}


def stop_early(
    steps: Iterator[Floats],
    start: Floats,
    error: Callable[[Floats], float],
    epochs: int,
    patience: int,
) -> tuple[Floats, float]:
    """The parameters with the least `error`, and that error.

    The search ends once `patience` steps in a row have not lowered it.
    """
    best, least, failures = start, error(start), 0
    for parameters in islice(steps, epochs):
        failures += 1
        if (current := error(parameters)) < least:
            best, least, failures = parameters, current, 0
        if failures >= patience:
            break
    return best, least
