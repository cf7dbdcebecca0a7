"""Every estimator that applies, on the same folds, ranked."""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np
lazy import pandas as pd

from molgauge.columns import Columns
from molgauge.contract import Measurements, MolgaugeError, make_options, unknown
from molgauge.errors import counted
from molgauge.tables.records import record_columns
from molgauge.validation.dataset import Dataset
from molgauge.validation.method import Method, values_of
from molgauge.validation.splits import TRAINING, Partition, Split, groups
from molgauge.workers import Workers
from molgauge_structures import Bools, Floats, Ints, Kind

_DRAWS = 1000
_TAILS = 0.025, 0.975


class Standing(NamedTuple):
    """An estimator's line in the ranking. One that answered nothing has no rank."""

    rank: int | None
    estimator: str
    score: float
    """The MAE over molecules. A refused row counts as if the training median were predicted."""
    score_low: float
    score_high: float
    rank_low: int | None
    rank_high: int | None
    chance_best: float
    """The share of bootstrap samples of the molecules in which it came first."""
    MAE: float
    RMSE: float
    Q2: float
    answered: float
    seconds: float
    """Of processor time, over all folds."""
    note: str | None


@dataclass(frozen=True, eq=False)
class Comparison:
    ranking: list[Standing]
    description: str
    baseline: float
    """The score of always predicting the training median."""
    notes: list[str]
    dataset: Dataset = field(repr=False)
    predictions: dict[str, Floats] = field(repr=False)
    """By estimator, for each measurement: the held-out value, or NaN."""
    settings: dict[str, Any] = field(repr=False)
    """The seed, and the options that were given."""

    def __str__(self) -> str:
        best, *others = self.ranking
        rivals = [each.estimator for each in others if each.rank_low == 1]
        doubt = f", though {' or '.join(rivals)} could be as good" if rivals else ""
        if best.score_high >= self.baseline:
            doubt += "; but it does not clearly beat always predicting the median"
        return f"By {self.description}, the best is {best.estimator}{doubt}"

    def summary(self) -> dict[str, Any]:
        """All but the rows, as plain values."""
        target = self.dataset.measured_property
        return {
            "property": target.name,
            "unit": target.unit,
            "error_unit": self.dataset.scale.error_unit,
            "split": self.description,
            "baseline": self.baseline,
            "ranking": [each._asdict() for each in self.ranking],
            "notes": self.notes,
        }

    def frame(self) -> pd.DataFrame:
        """The ranking."""
        ranks = dict.fromkeys(("rank", "rank_low", "rank_high"), "Int64")
        return pd.DataFrame(self.ranking).astype(ranks)

    def columns(self) -> Columns:
        return record_columns(Standing.__annotations__, self.ranking)

    @staticmethod
    def empty_columns() -> Columns:
        return record_columns(Standing.__annotations__, [])


class _Outcome(NamedTuple):
    values: Floats
    seconds: float
    problem: str | None


def applicable(dataset: Dataset) -> list[str]:
    """The estimators that can take this property, and these structures."""
    name, kinds = dataset.measured_property.name, set(dataset.measurements.molecules.kinds.tolist())
    return [
        kind.id
        for kind in dataset.registry.estimators.values()
        if name in (kind.predicts or [name])
        and kinds & {Kind.MOLECULE, Kind.POLYMER * kind.polymers, Kind.SALT * kind.salts}
    ]


def compare_estimators(
    dataset: Dataset,
    estimators: Sequence[str],
    split: Split,
    options: Mapping[str, Mapping[str, Any]],
    seed: int,
    workers: Workers,
) -> Comparison:
    """`options` are by estimator. One that fails keeps its line, with the cause in its note."""
    ids = list(dict.fromkeys(estimators)) or applicable(dataset)
    if not ids:
        raise MolgaugeError(f"no estimator takes {dataset.measured_property.name} of these rows")
    for stray in set(options) - set(ids):
        raise unknown("compared estimator", stray, ids)
    for each in ids:
        make_options(dataset.registry.estimator(each).Options, options.get(each, {}))
    partition = split.of(dataset, seed)
    data, masks = partition.dataset.measurements, partition.masks
    methods = [Method.of(dataset, each, options.get(each), seed) for each in ids]
    tasks = [(method, mask) for method in range(len(methods)) for mask in masks]
    outcomes = workers.map(partial(_run, methods, data), tasks, "Comparing", _failed)

    predictions = np.full((len(ids), len(data)), np.nan)
    for (method, mask), outcome in zip(tasks, outcomes, strict=True):
        predictions[method, mask] = outcome.values
    runs = [outcomes[start : start + len(masks)] for start in range(0, len(tasks), len(masks))]
    if np.isnan(predictions).all():
        raise MolgaugeError(f"no estimator answered any row. {ids[0]}: {_note(runs[0])}")
    ranking, baseline = _ranked(partition, ids, predictions, runs, seed)
    notes = _notes(partition, predictions)
    if not estimators and not dataset.registry.declares(dataset.measured_property):
        notes.append(
            f"'{dataset.measured_property.name}' is taken as a property of your own, so the "
            "estimators made for particular properties were left out"
        )
    by_id = dict(zip(ids, predictions, strict=True))
    given = {f"{each}.{name}": v for each in options for name, v in options[each].items()}
    settings = {"seed": seed} | given
    return Comparison(
        ranking, partition.description, baseline, notes, partition.dataset, by_id, settings
    )


def _notes(partition: Partition, predictions: Floats) -> list[str]:
    dataset, held = partition.dataset, partition.folds != TRAINING
    left_out = dataset.for_training(held if held.all() else ~held).remarks
    notes = [*dataset.notes(), *partition.notes, *partition.training_notes(left_out)]
    if len(rows := dataset.measurements.rows[held & np.isnan(predictions).all(axis=0)]):
        notes.append(
            f"the scores leave out {counted(len(rows), 'held-out row')} that no estimator "
            f"answered (first row {rows[0] + 1})"
        )
    return notes


def _run(methods: list[Method], data: Measurements, task: tuple[int, Bools]) -> _Outcome:
    method, fold = methods[task[0]], task[1]
    start = time.process_time()
    try:
        answer = values_of(method.fit(data.take(~fold)), data.take(fold))
        values, refused = answer.values, np.flatnonzero(np.isnan(answer.values))
        problem = f"first refusal: {answer.reasons[refused[0]][0]}" if len(refused) else None
    except (Exception, SystemExit) as error:
        values, _, problem = _failed(task, error)
    return _Outcome(values, time.process_time() - start, problem)


def _failed(task: tuple[int, Bools], error: BaseException) -> _Outcome:
    cause = error if isinstance(error, MolgaugeError) else f"{type(error).__name__}: {error}"
    return _Outcome(np.full(task[1].sum(), np.nan), 0.0, f"failed: {cause}")


def _note(run: list[_Outcome]) -> str | None:
    """The first failure, or else the first refusal."""
    problems = [each.problem for each in run if each.problem]
    return min(problems, key=lambda problem: not problem.startswith("failed"), default=None)


def _ranked(
    partition: Partition, ids: list[str], predictions: Floats, runs: list[list[_Outcome]], seed: int
) -> tuple[list[Standing], float]:
    dataset, held = partition.dataset, partition.folds != TRAINING
    measured = dataset.scale(dataset.values)
    guess = np.zeros(len(measured))
    for mask in partition.masks:
        guess[mask] = np.median(measured[~mask])
    answered = np.isfinite(predictions)
    scored, ranked = np.asarray(answered.any(axis=0)), np.asarray(answered.any(axis=1))
    losses = np.abs(measured - np.where(answered, dataset.scale(predictions), guess))[:, scored]
    data = dataset.measurements.take(scored)
    shares = data.shares[:, 0]
    scores = np.where(ranked, np.average(losses, axis=1, weights=shares), np.inf)
    drawn = np.where(ranked, _bootstrap(losses, shares, groups(data.molecules)[1], seed), np.inf)
    ranks, drawn_ranks = _ranks(scores), _ranks(drawn)
    wins = (drawn_ranks == 1) / (drawn_ranks == 1).sum(axis=1, keepdims=True)
    standings = []
    for each in np.argsort(scores, kind="stable"):
        own = dataset.scores(held, predictions[each])
        line: dict[str, Any] = dict.fromkeys(Standing._fields, math.nan)
        line |= dict.fromkeys(("rank", "rank_low", "rank_high"))
        if ranked[each]:
            low, high = np.quantile(drawn[:, each], _TAILS).tolist()
            best, worst = np.quantile(drawn_ranks[:, each], _TAILS, method="nearest").tolist()
            line |= {"score": float(scores[each]), "score_low": low, "score_high": high}
            line |= {"rank": int(ranks[each]), "rank_low": best, "rank_high": worst}
            line["chance_best"] = float(wins[:, each].mean())
        line |= {name: own[name] for name in ("MAE", "RMSE", "answered")} | {"Q2": own["R2"]}
        line |= {"seconds": sum(fold.seconds for fold in runs[each]), "note": _note(runs[each])}
        standings.append(Standing(**line | {"estimator": ids[each]}))
    return standings, float(np.average(np.abs(measured - guess)[scored], weights=shares))


def _bootstrap(losses: Floats, shares: Floats, group: Ints, seed: int) -> Floats:
    """Shape (draws, estimators): mean losses when whole molecules are drawn, alike for all."""
    random, count = np.random.default_rng(seed), group.max() + 1
    draws = (np.bincount(random.integers(count, size=count), None, count) for _ in range(_DRAWS))
    return np.array([np.average(losses, axis=1, weights=times[group] * shares) for times in draws])


def _ranks(scores: Floats) -> Ints:
    """Along the last axis, from 1; equals share the better rank."""
    return np.asarray(1 + (scores[..., None, :] < scores[..., :, None]).sum(axis=-1))
