"""The `graph-machine` estimator."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import NamedTuple

import numpy as np
from rdkit import Chem, rdBase

from molgauge import (
    DiagnosticTable,
    Estimates,
    Estimator,
    Fit,
    Flag,
    Molecules,
    MolgaugeError,
    State,
    Training,
    Verdict,
    option,
)
from molgauge_gm import rooted
from molgauge_structures import Bools

_FOLDS, _STARTS_PER_FOLD = 5, 3
_STORED_WEIGHTS = ("labels", "hidden", "output")
"""What model files call the fields of `rooted.Weights`."""


@dataclass(frozen=True)
class GraphMachineOptions:
    hidden: tuple[int, ...] = option(
        (20,),
        "Hidden neurons. Of several sizes, virtual leave-one-out chooses one.",
        minimum=1,
        maximum=48,
        title="Hidden neurons",
    )
    starts: int = option(
        14,
        "Random starts for each size.",
        minimum=1,
        maximum=1000,
        title="Random starts",
        advanced=True,
    )
    keep: int = option(
        10,
        "How many of the best starts are averaged.",
        minimum=1,
        maximum=1000,
        title="Starts to average",
        advanced=True,
    )
    iterations: int = option(
        80,
        "Levenberg-Marquardt steps of a start.",
        minimum=1,
        maximum=10_000,
        title="Steps of a start",
        advanced=True,
    )
    decay: float = option(
        0.0,
        "Weight decay; 0 infers it from the data.",
        minimum=0,
        maximum=1000,
        title="Weight decay",
        advanced=True,
    )
    robust: bool = option(
        True,
        "Give less weight to measurements that the model cannot fit.",
        title="Discount outliers",
    )
    bonding_labels: bool = option(
        True,
        "Add rings and multiple bonds to the atom features of the published method.",
        title="Rings and bonds as atom features",
        advanced=True,
    )
    stereo_increments: bool = option(
        True,
        "Learn stereochemistry as a few increments, and not as the published atom features.",
        since="0.2.0",
        title="Stereochemistry as increments",
        advanced=True,
    )
    root: str = option(
        "",
        "A SMARTS pattern: where it matches, its first atom is the root.",
        after_training=True,
        title="Root atom (SMARTS)",
        advanced=True,
    )

    def __post_init__(self) -> None:
        if not self.hidden:
            raise MolgaugeError("option hidden needs at least one size")
        with rdBase.BlockLogs():
            if self.root and _first_atom_pattern(self.root) is None:
                raise MolgaugeError(f"option root takes a SMARTS pattern, not '{self.root}'")


class _Job(NamedTuple):
    hidden: int
    start: int
    fold: int = -1
    """The fold that is left out, if any."""


class GraphMachine(Estimator):
    """A graph machine: one small network applied along the molecule's tree, from leaves to root.

    The method of *Fast and Accurate Prediction of Refractive Index of Organic Liquids with Graph
    Machines*. It needs no descriptors, tells diastereomers apart, and learns any numeric property.
    Many random starts are trained, and those with the best virtual leave-one-out score averaged.
    """

    id = "graph-machine"
    Options = GraphMachineOptions
    options: GraphMachineOptions

    def predict(self, molecules: Molecules) -> Estimates:
        return self._estimates(self.state, molecules)

    def fit(self, training: Training) -> Fit:
        sizes = sorted(set(self.options.hidden))
        jobs = [_Job(size, start) for size in sizes for start in range(self.options.starts)]
        starts = training.workers.map(partial(self._train, training), jobs, "Training")
        starts.sort(key=lambda start: start.score)
        best = {
            size: [s for s in starts if s.hidden == size][: self.options.keep] for size in sizes
        }
        hidden = rooted.smallest_good_size(best)
        left_out = np.mean([start.left_out for start in best[hidden]], axis=0)
        tables = {"hidden sizes": _size_table(best, hidden)}
        if best[hidden][0].increments:
            tables["stereo increments"] = _increment_table(best[hidden])
        return Fit(
            self._state(best[hidden]),
            self._held_out(training, hidden) if training.calibrate else None,
            tables=tables,
            rows={
                "leverage": np.mean([start.leverage for start in best[hidden]], axis=0),
                "virtual leave-one-out": training.values[:, 0] - left_out,
            },
        )

    def _held_out(self, training: Training, hidden: int) -> Estimates:
        """Real refits: virtual leave-one-out is too hopeful in the tails to bound an interval."""
        count = min(_STARTS_PER_FOLD, self.options.keep, self.options.starts)
        jobs = [_Job(hidden, start, fold) for fold in range(_FOLDS) for start in range(count)]
        starts = training.workers.map(partial(self._train, training), jobs, "Calibrating")
        values, spread = np.zeros((2, len(training.molecules)))
        for fold in range(_FOLDS):
            rows = np.flatnonzero(training.folds(_FOLDS) == fold)
            state = self._state(starts[fold * count : (fold + 1) * count])
            answer = self._estimates(state, training.molecules.take(rows))
            values[rows], spread[rows] = answer.values, answer.spread
        return Estimates(values, spread)

    def _train(self, training: Training, job: _Job) -> rooted.Start:
        used = training.folds(_FOLDS) != job.fold
        return rooted.train_start(
            self._encode(training.molecules.take(used), self.options.stereo_increments),
            training.values[used, 0],
            hidden=job.hidden,
            seed=[training.seed, job.hidden, job.start, job.fold + 1],
            iterations=self.options.iterations,
            decay=self.options.decay or None,
            robust=self.options.robust,
        )

    def _state(self, starts: Sequence[rooted.Start]) -> State:
        stacked = map(np.stack, zip(*(start.weights for start in starts), strict=True))
        weights = dict(zip(_STORED_WEIGHTS, stacked, strict=True))
        state = {"vocabulary": starts[0].vocabulary, "weights": weights}
        if not self.options.stereo_increments:
            return state
        values = np.array([list(start.increments.values()) for start in starts])
        return state | {"increments": {"kinds": list(starts[0].increments), "values": values}}

    def _estimates(self, state: State, molecules: Molecules) -> Estimates:
        # The state decides, because a file may be older than the option.
        encoding, vocabulary = self._encode(molecules, "increments" in state), state["vocabulary"]
        outputs = rooted.ensemble_outputs(
            encoding.forest,
            rooted.feature_matrix(encoding.features, vocabulary, len(encoding.forest.atom)),
            rooted.Weights(*(state["weights"][name] for name in _STORED_WEIGHTS)),
        )
        flags = list(_unseen(molecules, encoding, vocabulary))
        for flag in flags:
            if flag.verdict == Verdict.REFUSED:
                outputs[:, flag.rows] = np.nan
        for kind, counts in encoding.stereo_counts.items():
            kinds, values = state["increments"]["kinds"], state["increments"]["values"]
            if kind in kinds:
                outputs += np.outer(values[:, kinds.index(kind)], counts)
            else:
                reason = f"no training molecule shows the effect of stereochemistry at {kind}"
                flags.append(Flag(counts != 0, Verdict.BORDERLINE, reason))
        spread = outputs.std(axis=0, ddof=min(1, len(outputs) - 1))
        return Estimates(outputs.mean(axis=0, dtype=float), spread, flags)

    def _encode(self, molecules: Molecules, increments: bool) -> rooted.Encoding:
        roots = _first_atoms(molecules, self.options.root) if self.options.root else None
        return rooted.encode(
            molecules.graphs, roots, bonding=self.options.bonding_labels, increments=increments
        )


def _first_atom_pattern(smarts: str) -> Chem.Mol:
    return Chem.MolFromSmarts(f"[$({smarts})]")


def _first_atoms(molecules: Molecules, smarts: str) -> Bools:
    pattern = _first_atom_pattern(smarts)
    matched = np.zeros(len(molecules.graphs.element), bool)
    for mol, first in zip(molecules, molecules.graphs.first_atom, strict=False):
        matched[[first + atom for (atom,) in mol.GetSubstructMatches(pattern)]] = True
    return matched


def _unseen(
    molecules: Molecules, encoding: rooted.Encoding, vocabulary: Sequence[str]
) -> Iterator[Flag]:
    for name in sorted(set(encoding.features) - set(vocabulary)):
        rows = np.unique(molecules.graphs.molecule[encoding.features[name]])
        if name in rooted.STEREO_FEATURES:
            reason = f"no training molecule is marked {name}, so this stereochemistry is ignored"
            yield Flag(rows, Verdict.BORDERLINE, reason)
        else:
            yield Flag(rows, Verdict.REFUSED, f"the model never saw {name}")


def _increment_table(starts: Sequence[rooted.Start]) -> DiagnosticTable:
    kinds = list(starts[0].increments)
    means = [fmean(start.increments[kind] for start in starts) for kind in kinds]
    return {"kind": kinds, "increment": means}


def _size_table(best: dict[int, list[rooted.Start]], chosen: int) -> DiagnosticTable:
    """Means over the kept starts of each size, in the target's unit."""

    def means(statistic: Callable[[rooted.Start], float | np.floating]) -> list[float]:
        return [float(np.mean([statistic(s) for s in kept])) for kept in best.values()]

    return {
        "hidden": list(best),
        "training RMSE": means(lambda start: np.sqrt(np.mean(start.residuals**2))),
        "virtual leave-one-out RMSE": means(lambda start: np.sqrt(np.mean(start.left_out**2))),
        "score": means(lambda start: start.score),
        "lowest residual": means(lambda start: start.residuals.min()),
        "highest residual": means(lambda start: start.residuals.max()),
        "chosen": [size == chosen for size in best],
    }
