"""A substance's properties against temperature and wavelength, with the measured points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from molgauge.contract import (
    CONDITIONS,
    TEMPERATURE,
    ZERO_CELSIUS,
    Condition,
    Conditions,
    MolgaugeError,
    Prediction,
    Property,
)
from molgauge.contract.conditions import WAVELENGTH
from molgauge.inputs import Rows, Substances
from molgauge.prediction import Predictor, PureComponents
from molgauge.prediction.choosing import default_route
from molgauge.registry import Registry
from molgauge_structures import Floats

_STEPS = 61
_FEWEST_STEPS = 3
_USUAL_CELSIUS = (0.0, 100.0)
_NANOMETRES = (400.0, 1000.0)


class LiquidRange(NamedTuple):
    """In °C: measured where known, else predicted, else NaN. Boiling is at the sheet's pressure."""

    melting: float = np.nan
    boiling: float = np.nan
    critical: float = np.nan


class Point(NamedTuple):
    """A measurement, at some value of a curve's condition."""

    at: float
    value: float
    source: str


@dataclass(frozen=True)
class Curve:
    """One property against one condition, the others being those of the sheet."""

    title: str
    target: Property
    condition: Condition
    at: Floats
    """The values of the condition, in its unit."""
    prediction: Prediction
    """A row for each of `at`. Where the model refuses, the value is NaN."""
    measured: Sequence[Point]


def liquid_range(substances: Substances, conditions: Conditions, registry: Registry) -> LiquidRange:
    """Of one row. For a blend, each is the lowest among its components."""
    conditions = conditions.take(substances.row)
    pure = PureComponents(substances.components, conditions, registry, substances.mass_ratio)

    def celsius(name: str) -> float:
        try:
            default_route(registry, name)
        except MolgaugeError:
            return np.nan
        return float(np.fmin.reduce(pure.best_known(name).values, initial=np.nan)) - ZERO_CELSIUS

    return LiquidRange(*map(celsius, ("melting_point", "boiling_point", "critical_temperature")))


def curves(
    predictor: Predictor, row: Rows, substances: Substances, liquid: LiquidRange
) -> list[Curve]:
    """Those against temperature, then those against wavelength. `row` is the sheet's one row."""
    spans = {TEMPERATURE: _temperatures(liquid), WAVELENGTH: _NANOMETRES}
    return [*_curves(predictor, row, substances, *each) for each in spans.items()]


def _temperatures(liquid: LiquidRange) -> tuple[float, float]:
    """From melting to the critical point, as far as these are known."""
    highest = next((each for each in reversed(liquid[1:]) if np.isfinite(each)), None)
    if liquid.melting < (highest if highest is not None else np.inf):
        return liquid.melting, liquid.melting + 100 if highest is None else highest
    if highest is None:
        return _USUAL_CELSIUS
    return 0.45 * (highest + ZERO_CELSIUS) - ZERO_CELSIUS, highest  # where most liquids freeze


def _curves(
    predictor: Predictor,
    row: Rows,
    substances: Substances,
    condition: Condition,
    span: tuple[float, float],
) -> Iterator[Curve]:
    if condition.name not in predictor.depends_on:
        return
    at = np.linspace(*span, _STEPS)
    conditions = row.conditions.take(np.zeros(_STEPS, int)).changed(**{condition.name: at})
    results = predictor(Rows([*row.cells] * _STEPS, conditions, row.fractions, row.basis))
    for route, title, (target, found) in zip(
        predictor.routes, results.titles, results, strict=True
    ):
        if condition.name in target.depends_on and (~found.refused).sum() >= _FEWEST_STEPS:
            factor, offset = route.target.conversion(target.unit) or (1, 0)
            points = _measured(predictor.registry, route.target, substances, row, condition)
            shown = [each._replace(value=(each.value - offset) / factor) for each in points]
            yield Curve(title, target, condition, at, found, sorted(set(shown)))


def _measured(
    registry: Registry, target: Property, substances: Substances, row: Rows, varied: Condition
) -> Iterator[Point]:
    """The measurements of a pure substance that share the row's other conditions."""
    if len(substances.components) != 1 or substances.mass_ratio[0] != 1:
        return
    for table in registry.measurements:
        for column in (c for c, each in enumerate(table.properties) if each.is_same(target)):
            keys = table.molecules.graphs.key if table.keys is None else table.keys
            fits = (keys == substances.components.graphs.key[0]) & ~np.isnan(
                table.values[:, column]
            )
            for name in set(target.depends_on) - {varied.name}:
                fits &= ~CONDITIONS[name].differs(table.conditions[name], row.conditions[name][0])
            at = table.conditions[varied.name]
            for entry in np.flatnonzero(fits):
                source = "a plugin's table" if table.sources is None else table.sources[entry]
                yield Point(float(at[entry]), float(table.values[entry, column]), str(source))
