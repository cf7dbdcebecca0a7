"""Training a committee of networks, each without one fold, and distilling it into one network."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from molgauge import Estimates, Fit, Molecules, MolgaugeError, State, Training, Workers, option
from molgauge_estimators.unrooted.committee import Committee, Member, described
from molgauge_estimators.unrooted.familiar import Familiar
from molgauge_estimators.unrooted.laws import Laws, scale_of
from molgauge_estimators.unrooted.recombining import recombined
from molgauge_gm.unrooted import Inputs, Network, Schedule, trained
from molgauge_structures import Floats, Ints

_FROM_SCRATCH = Schedule(epochs=60, rate=0.015, decay=0.02)
_ADAPTING = _FROM_SCRATCH._replace(rate=0.004, decay=0.3)
_DISTILLING = Schedule(epochs=20, rate=0.01, decay=0.0, gross=np.inf)
_MADE_UP_FOR_EACH, _MOST_MADE_UP = 15, 80_000
_REAL_REPEATS, _TINY_REPEATS = 3, 12
_CREDIBLE = 5
"""In tolerances: a student learns a measurement this near its teachers' answer in place of that."""
_TINY = 4
"""Heavy atoms. Water is like no other molecule, so the teachers take it for a misprint."""


@dataclass(frozen=True)
class UnrootedOptions:
    width: int = option(64, "Numbers that describe each atom", minimum=8, maximum=256)
    rounds: int = option(3, "How many bonds away each atom sees", minimum=1, maximum=6)
    epochs: int = option(_FROM_SCRATCH.epochs, "Passes over the rows", minimum=1, maximum=2000)
    networks: int = option(
        6, "Networks to average; each leaves out one fold of the rows", minimum=2, maximum=40
    )
    distilled_width: int = option(
        0,
        "If not 0, they teach one network of this width, which predicts faster in their place",
        minimum=0,
        maximum=256,
    )


def fit(options: UnrootedOptions, names: Sequence[str], training: Training) -> Fit:
    molecules, start = training.molecules, training.start
    if options.distilled_width and (options.distilled_width < 8 or molecules.is_polymer.any()):
        raise MolgaugeError("distilling takes a width of 8 or more, and no polymers")
    earlier = start["scales"] if start else {}
    scales = {
        name: earlier.get(name) or scale_of(column)
        for name, column in zip(names, training.values.T, strict=True)
    }
    targets = Laws(scales).encode(training.values, molecules)
    for row, column in np.argwhere(np.isfinite(training.values) & ~np.isfinite(targets))[:1]:
        raise MolgaugeError(f"{names[column]} cannot be {training.values[row, column]:g}")
    rounds = Committee(start).rounds if start else options.rounds
    inputs = Inputs(molecules.graphs, molecules.is_polymer, rounds)
    lesson = _Lesson(options, scales, inputs, targets, training.seed, training.workers, start)
    fold_of = training.folds(options.networks)
    folds = range(fold_of.max() + 1)
    members = training.workers.map(partial(lesson.member, fold_of), folds, "Training")
    held_out = Estimates(np.empty_like(targets), spread := np.empty_like(targets))
    for fold, member in enumerate(members):
        rows = np.flatnonzero(fold_of == fold)
        alone = Committee({"scales": scales, "members": [member]})
        answer = alone.answer(molecules.take(rows))
        held_out.values[rows], spread[rows] = answer.values, answer.spread
    state: dict[str, Any] = {"scales": scales, "members": members}
    if options.distilled_width:
        students = training.workers.map(partial(lesson.student, molecules), [state], "Distilling")
        state = {"scales": scales, "members": students}
    fitted = Committee(state).answer(molecules).values
    familiar = Familiar.of(molecules, training.values, fitted, held_out)
    return Fit(state | {"familiar": familiar._asdict()}, held_out)


@dataclass(frozen=True)
class _Lesson:
    options: UnrootedOptions
    scales: Mapping[str, Any]
    inputs: Inputs
    targets: Floats
    seed: int
    workers: Workers
    start: State | None

    def member(self, fold_of: Ints, fold: int) -> Member:
        random, laws = np.random.default_rng([self.seed, fold]), Laws(self.scales)
        if self.start:
            network = Committee(self.start).network_for(fold, laws)
        else:
            network = self._untrained(self.options.width, random)
        schedule = (_ADAPTING if self.start else _FROM_SCRATCH)._replace(epochs=self.options.epochs)
        rows = np.flatnonzero(fold_of != fold)
        report = self._reporter("Training", fold, int(fold_of.max()) + 1)
        network = trained(network, self.inputs, rows, self.targets, schedule, random, report)
        return self._described(network, rows)

    def student(self, molecules: Molecules, teachers: State) -> Member:
        """Learns the committee's answers for real and made-up molecules, and the measurements."""
        random, report = np.random.default_rng(self.seed), self._reporter("Distilling", 0, 1)
        count = min(_MADE_UP_FOR_EACH * len(molecules), _MOST_MADE_UP)
        both = Molecules(molecules.smiles + recombined(molecules, count, random))
        committee = Committee(teachers)
        inputs = Inputs(both.graphs, both.is_polymer, committee.rounds)
        targets = committee.laws.readout.targets(committee.outputs(inputs)[0])
        real, tiny = np.arange(len(molecules)), molecules.graphs.sizes <= _TINY
        misses = np.abs(self.targets - targets[real]) / committee.laws.readout.tolerance
        credible = misses < np.where(tiny, np.inf, _CREDIBLE)[:, None]
        targets[real] = np.where(credible, self.targets, targets[real])
        repeats = np.where(tiny, _TINY_REPEATS, _REAL_REPEATS)
        rows = np.r_[np.repeat(real, repeats), len(molecules) : len(both)]
        network = self._untrained(self.options.distilled_width, random)
        network = trained(network, inputs, rows, targets, _DISTILLING, random, report)
        return self._described(network, real)

    def _untrained(self, width: int, random: np.random.Generator) -> Network:
        readout, seen = Laws(self.scales).readout, np.asarray(self.inputs.labels.any(axis=0))
        return Network.random(width, len(self.inputs.hashes) - 1, readout, seen, random)

    def _described(self, network: Network, rows: Ints) -> Member:
        return described(network, self.inputs.batches(rows), np.isfinite(self.targets[rows]))

    def _reporter(self, what: str, done: int, total: int) -> Callable[[float], None]:
        """Lets work in this process be cancelled. In a worker process it does nothing."""
        return lambda _: self.workers.progress(what, done, total)
