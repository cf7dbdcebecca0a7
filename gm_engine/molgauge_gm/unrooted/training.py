"""Minibatch training under a loss that wrong values cannot pull far."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from molgauge_gm.unrooted.batches import Inputs
from molgauge_gm.unrooted.network import Network
from molgauge_gm.unrooted.optimiser import Soap
from molgauge_structures import Floats, Ints

X = dict(knee=0.4, c=6, p=2, floor=1.0, per=12, most=128)
_WARM_UP = 0.05


class Schedule(NamedTuple):
    epochs: int
    rate: float
    decay: float
    """Of the weights toward where they started."""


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
    loss = RobustLoss(start.readout.tolerance, start.readout.importance)
    batches = max(round(len(rows) / np.clip(len(rows) / X["per"], 16, X["most"])), 1)
    steps, step = batches * schedule.epochs, 0
    for _ in range(schedule.epochs):
        for molecules in np.array_split(random.permutation(rows), batches):
            step += 1
            rate = schedule.rate * min(step / (_WARM_UP * steps), 1 - (step - 1) / steps)
            atoms, head = network.forward(inputs.batch(molecules))
            d_targets = loss.slopes(start.readout.targets(head.outputs) - targets[molecules])
            for name, gradient in network.gradient(atoms, head, d_targets).items():
                optimisers[name].step(gradient, rate)
                weights = network.weights[name]
                weights -= np.float32(rate * schedule.decay) * (weights - start.weights[name])
            on_step(step / steps)
    return network


class RobustLoss:
    """Quadratic for tiny errors, linear for usual ones, and levelling off for gross ones.

    What is gross follows the mean error so far, so a molecule is given up on only after the
    others have been learnt.
    """

    def __init__(self, tolerance: Floats, importance: Floats) -> None:
        self.tolerance, self.importance = tolerance, importance
        self.usual = np.full(len(tolerance), 30.0)

    def slopes(self, errors: Floats) -> Floats:
        known = np.isfinite(errors)
        scaled = np.where(known, errors / self.tolerance, 0)
        counts = known.sum(axis=0)
        sizes = np.abs(scaled)
        capped = np.minimum(sizes, 10 * self.usual)
        self.usual += 0.05 * (capped.sum(axis=0) - counts * self.usual) / (counts + 1)
        trust = 1 / (1 + (sizes / (X["c"] * np.maximum(self.usual, X["floor"]))) ** X["p"])
        signs = scaled / np.hypot(scaled, X["knee"])
        return np.asarray(signs * trust * self.importance / (self.tolerance * len(errors)))
