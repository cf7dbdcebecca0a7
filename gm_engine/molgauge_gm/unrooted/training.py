"""Minibatch training."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from molgauge_gm.unrooted.batches import Inputs
from molgauge_gm.unrooted.loss import RobustLoss
from molgauge_gm.unrooted.network import Network
from molgauge_gm.unrooted.optimiser import Soap
from molgauge_structures import Floats, Ints

_WARM_UP = 0.05
_BATCHES, _SMALLEST_BATCH, _LARGEST_BATCH = 12, 16, 128


class Schedule(NamedTuple):
    epochs: int
    rate: float
    decay: float
    """Of the weights toward where they started."""
    gross: float = 6
    """Times the usual error: where a row has lost half its pull."""


def trained(
    start: Network,
    inputs: Inputs,
    rows: Ints,
    targets: Floats,
    schedule: Schedule,
    random: np.random.Generator,
    on_step: Callable[[float], None] = lambda done: None,
) -> Network:
    """Fits some `rows` of `targets`, which has NaN for gaps. `on_step` is told the share done."""
    network = Network({name: each.copy() for name, each in start.weights.items()}, start.readout)
    optimisers = {name: Soap(each) for name, each in network.weights.items()}
    loss = RobustLoss(start.readout.tolerance, start.readout.importance, schedule.gross)
    size = np.clip(len(rows) / _BATCHES, _SMALLEST_BATCH, _LARGEST_BATCH)
    batches = max(round(len(rows) / size), 1)
    isomers = _isomers(inputs, rows)
    steps, step = batches * schedule.epochs, 0
    for _ in range(schedule.epochs):
        shuffled = random.permutation(len(rows))
        shuffled = shuffled[np.argsort(random.random(len(rows))[isomers[shuffled]], kind="stable")]
        for part in np.array_split(shuffled, batches):
            molecules = rows[part]
            step += 1
            rate = schedule.rate * min(step / (_WARM_UP * steps), 1 - (step - 1) / steps)
            atoms, head = network.forward(inputs.batch(molecules))
            errors = start.readout.targets(head.outputs) - targets[molecules]
            d_targets = loss.slopes(errors, pairs=np.flatnonzero(np.diff(isomers[part]) == 0))
            for name, gradient in network.gradient(atoms, head, d_targets).items():
                optimisers[name].step(gradient, rate)
                weights = network.weights[name]
                weights -= np.float32(rate * schedule.decay) * (weights - start.weights[name])
            on_step(step / steps)
    return network


def _isomers(inputs: Inputs, rows: Ints) -> Ints:
    """A number for each row, which stereoisomers share so that they meet in a batch."""
    isomers, stated = np.arange(len(rows)), np.flatnonzero(inputs.has_stereo[rows])
    skeletons = inputs.skeletons[rows[stated]]
    _, first, skeleton = np.unique(skeletons, return_index=True, return_inverse=True)
    isomers[stated] = stated[first][skeleton]
    return isomers
