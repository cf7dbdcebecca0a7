"""Training an ensemble, each network without one fold, and distilling it into one network."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from molgauge import (
    ZERO_CELSIUS,
    Estimates,
    Fit,
    Molecules,
    MolgaugeError,
    Property,
    State,
    Training,
    Workers,
    option,
)
from molgauge_estimators.unrooted.ensemble import Ensemble, StoredNetwork, stored
from molgauge_estimators.unrooted.imitation import imitated
from molgauge_estimators.unrooted.readout import Readout, TrainingReadout
from molgauge_estimators.unrooted.recombining import recombined
from molgauge_estimators.unrooted.rehearsal import everyday_structures
from molgauge_estimators.unrooted.transforms import scale_of
from molgauge_gm.unrooted import Featurised, Observations, Schedule, Size, Trainer
from molgauge_structures import Floats, Ints

_FROM_SCRATCH = Schedule(epochs=60, rate=0.015, decay=0.02, batch=128)
_ADAPTING = _FROM_SCRATCH._replace(rate=0.002, decay=0.3)
_RATE_FOR_LOGARITHMS = 0.008  # at the usual rate, such a target may throw a network off
_DISTILLING = Schedule(epochs=20, rate=0.01, decay=0.0, batch=128, gross=np.inf)
_FEWEST_BATCHES, _USUAL_BATCHES, _CHEAPEST_BATCH = 3, 12, 48
_MADE_UP_FOR_EACH, _MOST_MADE_UP = 15, 80_000
_REHEARSED, _REHEARSED_IN_EPOCH = 1500, 400


@dataclass(frozen=True)
class UnrootedOptions:
    width: int = option(
        64,
        "Numbers that describe each atom",
        minimum=8,
        maximum=256,
        title="Width of a network",
        advanced=True,
    )
    rounds: int = option(
        3,
        "How many bonds away each atom sees",
        minimum=1,
        maximum=6,
        title="Reach",
        unit="bonds",
        advanced=True,
    )
    epochs: int = option(
        _FROM_SCRATCH.epochs,
        "Passes over the rows",
        minimum=1,
        maximum=2000,
        title="Passes over the rows",
    )
    networks: int = option(
        5,
        "Networks to average; each leaves out one fold of the rows",
        minimum=2,
        maximum=40,
        title="Networks to average",
    )
    distilled_width: int = option(
        0,
        "If not 0, they teach one network of this width, which predicts faster in their place",
        minimum=0,
        maximum=256,
        title="Width of one distilled network",
        advanced=True,
    )


@dataclass(frozen=True)
class TrainingSet:
    """Measurements as the trainer takes them, with each molecule once."""

    readout: Readout
    molecules: Molecules
    observations: Observations
    visits: Floats
    """How often each molecule is met in an epoch."""

    @classmethod
    def of(cls, readout: Readout, training: Training) -> tuple[TrainingSet, Ints]:
        """Also gives the molecule of each row."""
        smiles, molecule = np.unique(training.molecules.smiles, return_inverse=True)
        kelvin, found = training.celsius + ZERO_CELSIUS, []
        for column, values in enumerate(training.values.T):
            weights = training.weights[:, column]
            found.append(readout.observations(column, molecule, kelvin, values, weights))
        distinct = Molecules(smiles.tolist())
        return cls(readout, distinct, Observations.joined(found), np.ones(len(smiles))), molecule

    def imitating(
        self, teacher: Ensemble, smiles: list[str], visits: float, random: np.random.Generator
    ) -> TrainingSet:
        """With further molecules after its own, whose values are the teacher's."""
        more = imitated(teacher, Molecules(smiles), self.readout, random)
        more = more._replace(molecule=more.molecule + len(self.molecules))
        return TrainingSet(
            self.readout,
            Molecules(self.molecules.smiles + smiles),
            Observations.joined([self.observations, more]),
            np.r_[self.visits, np.full(len(smiles), visits)],
        )

    def without(self, molecules: Ints) -> TrainingSet:
        kept = ~np.isin(self.observations.molecule, molecules)
        return replace(self, observations=self.observations.take(kept))

    def trainer(self, rounds: int) -> Trainer:
        graphs = self.molecules.graphs
        featurised = Featurised(graphs, self.molecules.is_polymer, rounds)
        readout = TrainingReadout(self.readout, graphs.sizes, self.molecules.molar_mass)
        return Trainer(featurised, self.observations, readout, self.visits)

    def state(self, networks: Sequence[StoredNetwork]) -> State:
        """What a model file holds."""
        ranges = {}
        for column, name in enumerate(self.readout.names):
            kelvin = self.observations.kelvin[self.observations.target == column]
            ranges[name] = [kelvin.min(), kelvin.max()]
        return {"scales": self.readout.scales, "kelvin_ranges": ranges, "members": list(networks)}


def fit(options: UnrootedOptions, targets: Sequence[Property], training: Training) -> Fit:
    if options.distilled_width and (
        options.distilled_width < 8 or training.molecules.is_polymer.any()
    ):
        raise MolgaugeError("distilling takes a width of 8 or more, and no polymers")
    start = Ensemble(training.start) if training.start else None
    earlier = start.readout.scales if start else {}
    kelvin, random = training.celsius + ZERO_CELSIUS, np.random.default_rng(training.seed)
    scales = {
        target.name: scale_of(target, values, kelvin, earlier.get(target.name))
        for target, values in zip(targets, training.values.T, strict=True)
    }
    data, molecule = TrainingSet.of(Readout(scales), training)
    measured = data.molecules
    if start:
        polymers = start.networks[0].has_seen_polymers and bool(measured.is_polymer.any())
        smiles = everyday_structures(_REHEARSED, polymers, random)
        data = data.imitating(start, smiles, _REHEARSED_IN_EPOCH / len(smiles), random)
    task = _Task(options, data, training.seed, training.workers, training.start)
    # Leaving out some of the start's networks would already move its answers.
    fold_of = training.folds(max(options.networks, len(start.networks) if start else 0))
    folds = [np.flatnonzero(fold_of == fold) for fold in range(fold_of.max() + 1)]
    work = partial(task.network, [molecule[rows] for rows in folds])
    networks = training.workers.map(work, range(len(folds)), "Training")
    if options.distilled_width:
        work = partial(task.student, measured)
        students = training.workers.map(work, [data.state(networks)], "Distilling")
        return Fit(data.state(students))  # the host refits to learn the student's own errors
    values, spread = np.empty_like(training.values), np.empty_like(training.values)
    for rows, network in zip(folds, networks, strict=True):
        held_out = Molecules([training.molecules.smiles[row] for row in rows])
        answer = Ensemble(data.state([network])).answer(held_out, kelvin[rows])
        values[rows], spread[rows] = answer.values, answer.spread
    state = data.state(networks)
    fitted = Ensemble(state).answer(training.molecules, kelvin).values
    return Fit(state, Estimates(values, spread), fitted=fitted)


@dataclass(frozen=True)
class _Task:
    """What a worker needs to train a network."""

    options: UnrootedOptions
    data: TrainingSet
    seed: int
    workers: Workers
    start: State | None

    def network(self, folds: Sequence[Ints], fold: int) -> StoredNetwork:
        random, data = np.random.default_rng([self.seed, fold]), self.data.without(folds[fold])
        if self.start:
            network, schedule = Ensemble(self.start).network_for(fold, data.readout), _ADAPTING
            trainer = data.trainer(network.rounds)
        else:
            trainer, schedule = data.trainer(self.options.rounds), _FROM_SCRATCH
            size = _size(self.options.width, self.options.rounds)
            network = data.readout.untrained(size, trainer.molecules, random)
        if data.readout.has_own_logarithm:
            schedule = schedule._replace(rate=min(schedule.rate, _RATE_FOR_LOGARITHMS))
        batch = _batch_size(int(trainer.visits.sum()))
        schedule = schedule._replace(epochs=self.options.epochs, batch=batch)
        report = self._reporter("Training", fold, len(folds))
        network = trainer.fit(network, schedule, random, report)
        return stored(network, data.readout, trainer.molecules, data.observations)

    def student(self, measured: Molecules, teachers: State) -> StoredNetwork:
        """Learns the measurements, and the ensemble's answers for real and made-up molecules."""
        random, teacher = np.random.default_rng(self.seed), Ensemble(teachers)
        count = min(_MADE_UP_FOR_EACH * len(measured), _MOST_MADE_UP)
        smiles = measured.smiles + recombined(measured, count, random)
        rounds, readout = teacher.networks[0].rounds, self.data.readout
        trainer = self.data.imitating(teacher, smiles, 1.0, random).trainer(rounds)
        size = _size(self.options.distilled_width, rounds)
        network = readout.untrained(size, trainer.molecules, random)
        network = trainer.fit(network, _DISTILLING, random, self._reporter("Distilling", 0, 1))
        return stored(network, readout, trainer.molecules, self.data.observations)

    def _reporter(self, what: str, done: int, total: int) -> Callable[[], None]:
        """Lets work in this process be cancelled. In a worker process it does nothing."""
        return lambda: self.workers.progress(what, done, total)


def _batch_size(molecules: int) -> int:
    """More steps learn more, but below some size a step costs as much as a larger one."""
    usual = min(max(molecules // _USUAL_BATCHES, _CHEAPEST_BATCH), _FROM_SCRATCH.batch)
    return max(min(usual, molecules // _FEWEST_BATCHES), 1)


def _size(width: int, rounds: int) -> Size:
    return Size(width, rounds, channels=width // 2, hidden=width)
