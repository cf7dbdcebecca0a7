"""`molgauge.consensus`: one answer from several models, by the rules CM0 to CM3."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
lazy import pandas as pd

from molgauge.columns import free_prefix
from molgauge.contract import Flag, MolgaugeError, Prediction, Verdict, unknown
from molgauge.inputs import Rows, Substances, one_or_many
from molgauge.models import Evidence, Model
from molgauge.prediction import (
    ALL_PROPERTIES,
    ModelSource,
    Predictor,
    Results,
    Route,
    choose_routes,
)
from molgauge.registry import DEFAULT_PROPERTY, Registry
from molgauge.uncertainty import CONSENSUS_RULES, consensus_weights, local_error, weighted_consensus
from molgauge.uncertainty.consensus import FEWEST_NEIGHBOURS
from molgauge_structures import Bools, Floats, Kind, Molecules

_DEFAULT_RULE = "CM2"
_NEIGHBOURS = 10
_SAMPLE = 200


def consensus(
    data: Any,
    models: Sequence[ModelSource],
    property: str | None = None,
    *,
    rule: str = _DEFAULT_RULE,
    registry: Registry | None = None,
    **arguments: Any,
) -> pd.DataFrame:
    """Like `predict`, with one answer from several models, and each one's value and share in it.

    Args:
        data: As for `predict`.
        models: Two or more: estimators' ids, models or their files.
        property: By default the refractive index, or the one that all the models predict.
        rule: `CM0` is the mean of all models, and `CM1` of those that qualify for a molecule.
            `CM2` weights those by their errors on its neighbours, and `CM3` takes the best.
        registry: The plugins to use; by default, those installed.
        **arguments: `column`, `sheet`, `fractions`, `basis`, `strict`, `jobs` and the conditions,
            as for `predict`.

    Raises:
        MolgaugeError: There are too few models, or they share no property.

    >>> consensus("CCCCO", ["joback", "constantinou-gani"], "Tb")["boiling_point_K_model"][0]
    'consensus CM2'
    """
    return Consensus(models, property, rule, registry=registry).frame(data, **arguments)


class Consensus(Predictor):
    """The predictor behind `consensus`. Its routes, one for each model, give one prediction."""

    DEFAULT_RULE = _DEFAULT_RULE

    def __init__(
        self,
        models: Sequence[ModelSource],
        property: str | None = None,
        rule: str = _DEFAULT_RULE,
        *,
        registry: Registry | None = None,
    ) -> None:
        models, registry = one_or_many(models), registry or Registry.installed()
        if len(set(models)) < max(len(models), 2):
            raise MolgaugeError("a consensus needs two or more models, each named once")
        if rule.upper() not in CONSENSUS_RULES:
            raise unknown("consensus rule", rule, CONSENSUS_RULES)
        if property == ALL_PROPERTIES:
            raise MolgaugeError("a consensus is of one property at a time")
        super().__init__(property or _shared_property(registry, models), models, registry=registry)
        if len(units := {target.unit or "none" for target in self.targets}) > 1:
            raise MolgaugeError(f"the models differ in their unit: {', '.join(sorted(units))}")
        self.rule, self.labels = rule.upper(), _labels(models)

    def __call__(self, rows: Rows) -> Results:
        substances = rows.substances(self.registry)
        members = self.predictions(substances, rows.conditions)
        values, low, high, verdicts, in_training, is_trained = (
            np.array([getattr(member, name) for member in members])
            for name in ("values", "low", "high", "verdicts", "in_training", "is_trained")
        )
        errors = np.array([_local_errors(route, substances) for route in self.routes])
        errors[verdicts >= Verdict.OUTSIDE] = np.nan
        shares = consensus_weights(values, errors, self.rule)
        counted = shares > 0
        worst = np.where(counted, verdicts, Verdict.INSIDE).max(axis=0)
        involved = (counted | np.isnan(values)).T
        reasons = map(
            self._reasons,
            zip(*(each.reasons for each in members), strict=True),
            involved,
            strict=True,
        )
        # Errors add up no worse than in step, so the mean of 95 % bounds errs on the wide side.
        means = [weighted_consensus(each, shares) for each in (values, low, high)]
        result = replace(
            Prediction.of(*means, measured=members[0].measured, sources=members[0].sources),
            verdicts=np.where(counted.any(axis=0), worst, Verdict.REFUSED),
            reasons=np.fromiter(reasons, object, len(rows)),
            estimators=np.full(len(rows), f"consensus {self.rule}", object),
            in_training=(in_training & counted).any(axis=0),
            is_trained=is_trained.any(axis=0),
        )
        low, high = np.where(counted, [low, high], np.nan)
        result = result.flagged(self._doubts(low, high, errors))
        of_members = dict(zip(self.labels, np.stack([values, shares], axis=2), strict=True))
        found = self.targets[:1], ("consensus",), (result,)
        return Results(substances.structures, rows.conditions, *found, members=of_members)

    def _reasons(self, of_members: Sequence[Sequence[str]], involved: Bools) -> tuple[str, ...]:
        """Each reason once, after the models that give it unless all do."""
        givers: dict[str, list[str]] = {}
        for label, reasons, counts in zip(self.labels, of_members, involved, strict=True):
            for reason in reasons if counts else ():
                givers.setdefault(reason, []).append(label)
        return tuple(
            reason if len(labels) == len(self.labels) else f"{', '.join(labels)}: {reason}"
            for reason, labels in givers.items()
        )

    def _doubts(self, low: Floats, high: Floats, errors: Floats) -> Iterator[Flag]:
        apart = np.fmax.reduce(low) > np.fmin.reduce(high)
        yield Flag(apart, Verdict.BORDERLINE, "the models disagree beyond their intervals")
        if self.rule != "CM0":
            reason = f"no model qualifies for {self.rule}, so this is their plain mean"
            yield Flag(np.isfinite(errors).sum(axis=0) == 0, Verdict.BORDERLINE, reason)


def _local_errors(route: Route, substances: Substances) -> Floats:
    errors, kinds = np.full(len(substances), np.nan), substances.components.kinds
    for kind in np.unique(kinds[substances.is_pure]):
        chosen = substances.is_pure & (kinds == kind)
        model, molecules = route.model(Kind(kind)).model, substances.components.take(chosen)
        errors[substances.row[chosen]] = _near(model, (route.base or route).target.name, molecules)
    return errors


def _near(model: Model, name: str, molecules: Molecules) -> Floats:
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
    counts = Counter(route.target.name for routes in offered for route in routes)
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
