"""The consensus of any models, by the rules CM0 to CM3."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
lazy import pandas as pd

from molgauge.contract import Flag, MolgaugeError, Verdict, unknown
from molgauge.inputs import Sheet, free_prefix, one_or_many
from molgauge.models import Evidence, Model
from molgauge.prediction import (
    Assessment,
    Batch,
    ModelSource,
    Predictor,
    Route,
    Rows,
    choose_routes,
    stream_predictions,
)
from molgauge.prediction.choosing import ALL_PROPERTIES, DEFAULT_PROPERTY
from molgauge.prediction.columns import Columns, prediction_columns, rounded
from molgauge.registry import Registry
from molgauge.trust import (
    CONSENSUS_RULES,
    consensus_weights,
    local_error,
    weighted_consensus,
)
from molgauge.trust.consensus import FEWEST_NEIGHBOURS
from molgauge.workers import Jobs, Workers
from molgauge_structures import Bools, Floats, Molecules

DEFAULT_RULE = "CM2"
_NEIGHBOURS = 10
_SAMPLE = 200


def consensus(
    data: Any,
    models: Sequence[ModelSource],
    property: str | None = None,
    *,
    rule: str = DEFAULT_RULE,
    column: str | None = None,
    temperature: float | str | None = None,
    fractions: str | None = None,
    jobs: Jobs = None,
    registry: Registry | None = None,
) -> pd.DataFrame:
    """Like `predict`, with one answer from several models, and each one's value and share in it.

    Args:
        models: Two or more: estimators' ids, models or their files.
        property: By default the refractive index, or the one that all the models predict.
        rule: `CM0` is the mean of all models, and `CM1` of those that qualify for a molecule.
            `CM2` weights those by their errors on its neighbours, and `CM3` takes the best.
    """
    sheet = Sheet.of(data, column)
    combined = Consensus(models, property, rule, taken=sheet.names, registry=registry)
    batch = Batch.of(sheet, column, temperature, fractions)
    workers = Workers.of(jobs)
    [(_, columns)] = stream_predictions(combined, [(None, batch)], workers, total=len(batch))
    return sheet.frame_with(columns)


class Consensus(Predictor):
    """A predictor whose routes, one for each model, give one set of columns."""

    def __init__(
        self,
        models: Sequence[ModelSource],
        property: str | None = None,
        rule: str = DEFAULT_RULE,
        *,
        taken: Collection[Any] = (),
        registry: Registry | None = None,
    ) -> None:
        models, registry = one_or_many(models), registry or Registry.installed()
        if len(set(models)) < max(len(models), 2):
            raise MolgaugeError("a consensus needs two or more models, each named once")
        if rule.upper() not in CONSENSUS_RULES:
            raise unknown("consensus rule", rule, CONSENSUS_RULES)
        if property == ALL_PROPERTIES:
            raise MolgaugeError("a consensus is of one property at a time")
        name = property or _shared_property(registry, models)
        super().__init__(name, models, taken=taken, registry=registry)
        self.rule, self.target = rule.upper(), self.routes[0].property
        if len(units := {route.property.unit or "none" for route in self.routes}) > 1:
            raise MolgaugeError(f"the models differ in their unit: {', '.join(sorted(units))}")
        self.labels = _labels(models)
        self._suffixes = list(self._by_suffix(Rows.parse([]), Assessment.blank(0)))

    @property
    def prefix(self) -> str:
        stem = self.target.stem
        return free_prefix([stem, f"{stem}_consensus"], self._suffixes, self._taken)

    def empty_columns(self) -> Columns:
        return self.columns(Rows.parse([]), [Assessment.blank(0)])

    def columns(self, rows: Rows, results: Sequence[Assessment]) -> Columns:
        return {self.prefix + end: cells for end, cells in self._by_suffix(rows, *results).items()}

    def assess(self, rows: Rows, celsius: Floats | None = None) -> list[Assessment]:
        """One assessment, with each model's value and share as its details."""
        members = super().assess(rows, celsius)
        values, low, high, verdicts, in_training = (
            np.array([getattr(member, name) for member in members])
            for name in ("values", "low", "high", "verdicts", "in_training")
        )
        errors = np.array([self._local_errors(route, rows) for route in self.routes])
        errors[verdicts >= Verdict.OUTSIDE] = np.nan
        shares = consensus_weights(values, errors, self.rule)
        counted = shares > 0
        result = Assessment.blank(rows.count)
        # Errors add up no worse than in step, so the mean of 95 % bounds errs on the wide side.
        result.values, result.low, result.high = (
            weighted_consensus(each, shares) for each in (values, low, high)
        )
        result.in_training = (in_training & counted).any(axis=0)
        worst = np.where(counted, verdicts, Verdict.INSIDE).max(axis=0)
        result.verdicts = np.where(counted.any(axis=0), worst, Verdict.REFUSED)
        for row in {row for member in members for row in member.reasons}:
            involved = counted[:, row] | np.isnan(values[:, row])
            if reasons := self._reasons([each.reasons.get(row, []) for each in members], involved):
                result.reasons[row] = reasons
        low, high = np.where(counted, [low, high], np.nan)
        result.flag(self._doubts(low, high, errors))
        for label, value, share in zip(self.labels, values, shares, strict=True):
            result.details |= {f"_{label}_value": value, f"_{label}_share": share}
        return [result]

    def _local_errors(self, route: Route, rows: Rows) -> Floats:
        errors = np.full(rows.count, np.nan)
        for polymers, molecules, places in rows.by_kind:
            errors[places] = _local_errors(
                self.bound(route, polymers).model, self.target.name, molecules
            )
        return errors

    def _reasons(self, of_members: list[list[str]], involved: Bools) -> list[str]:
        """Each reason once, after the models that give it unless all do."""
        givers: dict[str, list[str]] = {}
        for label, reasons, counts in zip(self.labels, of_members, involved, strict=True):
            for reason in reasons if counts else ():
                givers.setdefault(reason, []).append(label)
        return [
            reason if len(labels) == len(self.labels) else f"{', '.join(labels)}: {reason}"
            for reason, labels in givers.items()
        ]

    def _doubts(self, low: Floats, high: Floats, errors: Floats) -> Iterator[Flag]:
        apart = np.fmax.reduce(low) > np.fmin.reduce(high)
        yield Flag(apart, Verdict.BORDERLINE, "the models disagree beyond their intervals")
        if self.rule != "CM0":
            reason = f"no model qualifies for {self.rule}, so this is their plain mean"
            yield Flag(np.isfinite(errors).sum(axis=0) == 0, Verdict.BORDERLINE, reason)

    def _by_suffix(self, rows: Rows, result: Assessment) -> Columns:
        name = np.full(rows.count, f"consensus {self.rule}", object)
        trained = np.full(rows.count, any(r.for_molecules.card.trained for r in self.routes))
        trained[list(rows.refusals)] = False
        ends = (f"_{label}_{what}" for label in self.labels for what in ("value", "share"))
        of_members = {end: rounded(result.details.get(end, np.empty(0))) for end in ends}
        return prediction_columns(result, name, trained) | of_members


def _local_errors(model: Model, name: str, molecules: Molecules) -> Floats:
    """A model that does not carry its measurements is judged by its overall held-out error."""
    evidence = model.evidence.get(name)
    if evidence is None or np.isfinite(evidence.examples.held_out).sum() < FEWEST_NEIGHBOURS:
        return np.full(len(molecules), model.card.scores.get(name, {}).get("MAE", np.nan))
    examples = evidence.examples
    nearest, similarities = examples.nearest(molecules, _NEIGHBOURS)
    errors = (examples.held_out - examples.measured)[nearest]
    return local_error(1 - similarities, errors, _farthest(evidence))


@lru_cache(maxsize=16)
def _farthest(evidence: Evidence) -> float:
    """The mean distance from a measured molecule to its nearest ones, plus three deviations."""
    examples = evidence.examples
    sample = examples.smiles[:: 1 + len(examples.smiles) // _SAMPLE]
    distances = 1 - examples.nearest(Molecules.parse(sample), _NEIGHBOURS + 1)[1][:, 1:]
    # At a distance of 1, two molecules have nothing in common.
    return min(float(distances.mean() + 3 * distances.std()), 0.999)


def _shared_property(registry: Registry, models: Sequence[ModelSource]) -> str:
    offered = (choose_routes(registry, [ALL_PROPERTIES], [model]) for model in models)
    counts = Counter(route.property.name for routes in offered for route in routes)
    shared = [name for name, count in counts.items() if count == len(models)]
    if not shared:
        raise MolgaugeError("these models have no property in common")
    if len(shared) > 1 and DEFAULT_PROPERTY not in shared:
        raise MolgaugeError(f"say which property to predict: {', '.join(shared)}")
    return DEFAULT_PROPERTY if DEFAULT_PROPERTY in shared else shared[0]


def _labels(models: Sequence[ModelSource]) -> list[str]:
    """A model goes by its file's name, or else by its estimator's id."""
    labels: list[str] = []
    for model in models:
        name = model.card.estimator if isinstance(model, Model) else Path(model).stem
        labels.append(free_prefix([name], [""], labels))
    return labels
