"""Minibatch training. A molecule passes through the network once, with all its values."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from molgauge_gm.unrooted import layers
from molgauge_gm.unrooted.batches import Featurised
from molgauge_gm.unrooted.dropout import Dropout
from molgauge_gm.unrooted.loss import RobustLoss
from molgauge_gm.unrooted.network import Network
from molgauge_gm.unrooted.observations import Observations, Readout
from molgauge_gm.unrooted.optimiser import Soap
from molgauge_structures import Floats, Ints

_WARM_UP = 0.05
_SHAPED_DROPOUT = 0.25


class Schedule(NamedTuple):
    epochs: int
    rate: float
    decay: float
    """Of the weights toward where they started."""
    batch: int
    """Molecules in each step."""
    gross: float = 6
    """Times the usual error: where a value has lost half its pull."""
    dropout: float = 0
    """The share of the atoms' units that are dropped. It blurs, so a fit should end without."""


class Trainer:
    """Fits networks to the `observations` of some of the `molecules`.

    `visits` is how often each molecule is met in an epoch, on average; by default once.
    """

    def __init__(
        self,
        molecules: Featurised,
        observations: Observations,
        readout: Readout,
        visits: Floats | None = None,
    ) -> None:
        self.molecules, self.readout = molecules, readout
        self.observations = observations.take(np.argsort(observations.molecule, kind="stable"))
        self.counts = np.bincount(observations.molecule, minlength=len(molecules))
        self.first = np.cumsum(self.counts) - self.counts
        self.visits = (self.counts > 0) * (1.0 if visits is None else visits)
        self.isomers = _isomers(molecules)
        self.partner = _partners(self.observations, self.isomers)

    def fit(
        self,
        start: Network,
        schedule: Schedule,
        random: np.random.Generator,
        on_step: Callable[[], None] = lambda: None,
    ) -> Network:
        network = Network({name: each.copy() for name, each in start.weights.items()}, start.growth)
        optimisers = {name: Soap(each) for name, each in network.weights.items() if each.size}
        loss = RobustLoss(int(self.observations.target.max()) + 1, schedule.gross)
        batches = max(round(self.visits.sum() / schedule.batch), 1)
        shares = schedule.dropout, _SHAPED_DROPOUT * bool(start.weights["shaped"].size)
        dropout = [Dropout(each, random) if each else None for each in shares]
        steps = batches * schedule.epochs
        for step, molecules in enumerate(self._batches(schedule.epochs, batches, random)):
            rate = schedule.rate * min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
            atoms, head = network.forward(self.molecules.batch(molecules), *dropout)
            gradient = network.backward(atoms, head, self._slopes(head.outputs, molecules, loss))
            for name, optimiser in optimisers.items():
                optimiser.step(gradient[name], rate, rate * schedule.decay)
            on_step()
        return network

    def _batches(self, epochs: int, batches: int, random: np.random.Generator) -> Iterator[Ints]:
        """Stereoisomers stay together. A molecule's visits are spread evenly over the epochs."""
        phase = random.random(len(self.visits))[self.isomers]
        for epoch in range(epochs):
            before, after = (np.floor(phase + self.visits * each) for each in (epoch, epoch + 1))
            times = (after - before).astype(int)
            molecules = np.repeat(np.arange(len(times)), times)
            visit = _ranges(np.zeros_like(times), times)
            when = (random.random(len(times))[self.isomers[molecules]] + visit) / times[molecules]
            yield from np.array_split(molecules[np.argsort(when, kind="stable")], batches)

    def _slopes(self, outputs: Floats, molecules: Ints, loss: RobustLoss) -> Floats:
        """The gradient of the outputs."""
        counts = self.counts[molecules]
        rows = _ranges(self.first[molecules], counts)
        owner = np.repeat(np.arange(len(molecules), dtype=np.int32), counts)
        observed = self.observations.take(rows)._replace(molecule=owner)
        values, derivatives = self.readout.linearised(outputs, molecules, observed)
        paired = np.flatnonzero(self.partner[rows] >= 0)
        one, other = np.nonzero(self.partner[rows[paired], None] == rows[paired])
        errors = values - observed.value
        lost = ~np.isfinite(errors + derivatives.sum(axis=1))
        errors[lost], derivatives[lost] = 0, 0
        slopes = loss.slopes(errors, observed, (paired[one], paired[other])) / len(molecules)
        d_outputs = np.zeros_like(outputs)
        pulls = (derivatives * slopes[:, None]).astype(outputs.dtype)
        layers.add_rows(d_outputs, owner, pulls, np.arange(len(rows), dtype=np.int32))
        return d_outputs


def _ranges(starts: Ints, counts: Ints) -> Ints:
    """range(start, start + count) for each pair, end to end."""
    shifts = np.repeat(starts - np.cumsum(counts) + counts, counts)
    return np.asarray(shifts + np.arange(counts.sum()))


def _isomers(molecules: Featurised) -> Ints:
    """A number for each molecule, which stereoisomers share."""
    isomers, stated = np.arange(len(molecules)), np.flatnonzero(molecules.has_stereo)
    _, first, group = np.unique(molecules.skeletons[stated], return_index=True, return_inverse=True)
    isomers[stated] = stated[first][group]
    return isomers


def _partners(observations: Observations, isomers: Ints) -> Ints:
    """For each value, the same one of a stereoisomer, or -1. The last points to itself."""
    keys = observations.kelvin, observations.target, isomers[observations.molecule]
    order = np.lexsort(keys)
    alike = np.all([np.diff(key[order]) == 0 for key in keys], axis=0)
    alike &= np.diff(observations.molecule[order]) != 0
    one, other = order[:-1][alike], order[1:][alike]
    partner = np.full(len(order), -1)
    partner[other] = other
    partner[one] = other
    return partner
