"""Training one machine from one random start, and scoring it by virtual leave-one-out."""

import itertools
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from molgauge_gm.least_squares import Cost, left_out_residuals, levenberg_marquardt, leverages
from molgauge_gm.rooted.encoding import Encoding
from molgauge_gm.rooted.features import feature_matrix
from molgauge_gm.rooted.machine import GraphMachine, Weights
from molgauge_gm.rooted.stereo import WithIncrements
from molgauge_structures import Floats

_INITIAL_SPREAD = 0.1
_INITIAL_DECAY = 0.3
_LEAST_DECAY = 1e-3
_ROUNDS = 4
_KNEE_IN_MEDIANS = 2.0
_HARDLY_BETTER = 1.01


class Start(NamedTuple):
    """A trained machine. Its outputs and all its errors are in the target's own unit."""

    vocabulary: list[str]
    weights: Weights
    increments: dict[str, float]
    """The stereo increments, by kind."""
    residuals: Floats
    left_out: Floats
    """The virtual leave-one-out residuals."""
    leverage: Floats
    score: float
    """Their root mean square; after a robust fit their mean size, which misprints sway less."""

    @property
    def hidden(self) -> int:
        return int(self.weights.hidden.shape[1])


def train_start(
    molecules: Encoding,
    measured: Floats,
    *,
    hidden: int,
    seed: Sequence[int],
    iterations: int,
    decay: float | None,
    robust: bool,
) -> Start:
    """Fit one machine. Between rounds of steps, the loss and the decay follow the residuals.

    Args:
        molecules: The training molecules.
        measured: A value for each of them.
        hidden: The number of hidden neurons.
        seed: Of the first weights.
        iterations: Levenberg-Marquardt steps, in all rounds together.
        decay: The weight decay, or None to infer it.
        robust: Whether large residuals weigh less than in least squares.

    Returns:
        The machine and its virtual leave-one-out diagnostics.
    """
    forest, vocabulary = molecules.forest, sorted(molecules.features)
    features = feature_matrix(molecules.features, vocabulary, len(forest.atom))
    machine = GraphMachine(forest, features, hidden)
    model = WithIncrements(machine, molecules.stereo_counts, molecules.isomers)
    centre, scale = measured.mean(), measured.std() or 1.0
    targets = model.targets((measured - centre) / scale)
    parameters: Floats = np.random.default_rng(seed).normal(0, _INITIAL_SPREAD, model.size)
    cost = Cost(decay or _INITIAL_DECAY)
    for steps in np.array_split(range(iterations), min(_ROUNDS, iterations)):
        path = levenberg_marquardt(model, targets, parameters, cost, damping=10, factor=3)
        parameters = [parameters, *itertools.islice(path, len(steps))][-1]
        residuals = targets - model.outputs(parameters)
        leverage = leverages(model, targets, parameters, cost)
        left_out = left_out_residuals(residuals, leverage)
        knee = _KNEE_IN_MEDIANS * float(np.median(np.abs(left_out))) + 1e-6 if robust else np.inf
        cost = Cost(decay or _inferred_decay(residuals, leverage, parameters, knee), knee)
    weights = machine.weights(parameters[: machine.size])
    increments = (scale * parameters[machine.size :]).tolist()
    rows = slice(len(measured))  # the contrasts between isomers follow them
    residuals, left_out, leverage = scale * residuals[rows], scale * left_out[rows], leverage[rows]
    weights.output[:] *= scale
    weights.output[-1] += centre
    score = np.abs(left_out).mean() if robust else np.sqrt(np.mean(left_out**2))
    by_kind = dict(zip(molecules.stereo_counts, increments, strict=True))
    return Start(vocabulary, weights, by_kind, residuals, left_out, leverage, float(score))


def smallest_good_size(starts: Mapping[int, Sequence[Start]]) -> int:
    """The fewest hidden neurons whose mean score is hardly bettered by any other size."""
    scores = {size: fmean(start.score for start in each) for size, each in starts.items()}
    return min(s for s, score in scores.items() if score <= _HARDLY_BETTER * min(scores.values()))


def _inferred_decay(residuals: Floats, leverage: Floats, parameters: Floats, knee: float) -> float:
    """MacKay's evidence rule: the variance of the noise over that of the weights."""
    effective = float(leverage.sum())
    noise = Cost(knee=knee).weights(residuals) @ residuals**2 / max(len(residuals) - effective, 1)
    evidence = noise * effective / (parameters @ parameters + 1e-12)
    return float(np.clip(evidence, _LEAST_DECAY, 1))
