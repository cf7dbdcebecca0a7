"""Blends and copolymers: one value from those of the components."""

from dataclasses import replace

import numpy as np

from molgauge.contract import Blending, Blends, Flag, Prediction, Verdict
from molgauge.prediction.choosing import Route
from molgauge.prediction.components import PureComponents
from molgauge.prediction.guards import guarded, possible
from molgauge.prediction.safely import predict_safely
from molgauge_structures import Floats, Ints, Kind

_UNCALIBRATED = "blended from its {}, neither validated nor calibrated"


def mixed(
    route: Route, distinct: PureComponents, place: Ints, blend: Ints, fractions: Floats, basis: str
) -> Prediction:
    """A value for each blend, as doubtful as the most doubtful of its components.

    For each component, `place` is its position among the `distinct` ones, and `blend` numbers its
    blend, from 0 and in order.
    """
    target, count = route.target, int(blend[-1]) + 1
    known, is_unit = distinct.known(route), distinct.molecules.is_polymer
    first = place[np.searchsorted(blend, np.arange(count))]
    estimators = known.estimators[first]
    by_estimator = is_unit.any() and not route.base and _blends_units(route)
    if by_estimator:  # it blends its own values, so its doubts about them stand
        units, everything = np.flatnonzero(is_unit), np.arange(len(known))
        known = Prediction.assembled(
            len(known), [(everything, known), (units, distinct.by_route(route).take(units))]
        )
    known, components = distinct.checked(target, known).take(place), distinct.take(place)

    def by_rule(wanted: Ints) -> Prediction:
        members = np.flatnonzero(np.isin(blend, wanted))
        numbers = np.searchsorted(wanted, blend[members])
        blends = Blends(
            components.take(members), known.take(members), numbers, fractions[members], basis
        )
        if not target.mixing:
            refusal = f"{target.name} has no mixing rule, so it is not predicted for blends"
            return _flagged(np.full(len(wanted), np.nan), Verdict.REFUSED, refusal)
        result = target.mixing(blends)
        if isinstance(result, Prediction):
            return result
        return _flagged(result, Verdict.BORDERLINE, _UNCALIBRATED.format("components"))

    def by_blend(wanted: Ints) -> Prediction:
        units = [np.flatnonzero(blend == each) for each in wanted]
        values = [
            _copolymer(route, components.take(u), known.values[u], fractions[u]) for u in units
        ]
        return _flagged(values, Verdict.BORDERLINE, f"a copolymer: {_UNCALIBRATED.format('units')}")

    is_open = np.bincount(blend, known.refused) == 0
    of_units = is_unit[first] & by_estimator
    pieces = []
    for rows, how, what in (
        (np.flatnonzero(is_open & ~of_units), by_rule, f"the mixing rule of {target.name}"),
        (
            np.flatnonzero(is_open & of_units),
            by_blend,
            f"`blend` of {route.estimator(Kind.POLYMER)}",
        ),
    ):
        found = guarded(lambda some, rows=rows, how=how: how(rows[some]), len(rows), what)  # type: ignore[misc]
        pieces.append((rows, possible(target, found)))
    result = Prediction.assembled(count, pieces)
    result = replace(result, estimators=estimators, is_trained=np.zeros(count, bool))
    return result.flagged(_inherited(known, components, blend))


def _blends_units(route: Route) -> bool:
    return isinstance(route.model(Kind.POLYMER).part(route.target.name).estimator, Blending)


def _copolymer(route: Route, units: PureComponents, values: Floats, fractions: Floats) -> float:
    """The estimator blends what it learnt. What the host adds carries over by weight."""
    fit = route.model(Kind.POLYMER).part(route.target.name)
    assert isinstance(fit.estimator, Blending)
    column = fit.column(route.target.name)
    learnt = predict_safely(fit.estimator, units.molecules).values[:, column]
    blended = np.reshape(fit.estimator.blend(units.molecules, fractions), len(fit.part.targets))[
        column
    ]
    transform = fit.part.transforms.get(route.target.name)
    if transform and transform.logarithmic:
        return float(np.exp(blended + fractions @ (np.log(values) - learnt)))
    return float(blended + fractions @ (values - learnt))


def _flagged(values: object, verdict: Verdict, reason: str) -> Prediction:
    result = Prediction.of(np.asarray(values, float))
    return result.flagged([Flag(np.arange(len(result)), verdict, reason)])


def _inherited(known: Prediction, components: PureComponents, blend: Ints) -> list[Flag]:
    """Each component's reasons, under its name and in their own order."""
    rows: dict[tuple[str, int, str, int], list[int]] = {}
    for each in np.flatnonzero(known.reasons.astype(bool)).tolist():
        for rank, reason in enumerate(known.reasons[each]):
            key = components.names[each], rank, reason, known.verdicts[each]
            rows.setdefault(key, []).append(blend[each])
    return [Flag(rows[key], Verdict(key[3]), f"{key[0]}: {key[2]}") for key in sorted(rows)]
