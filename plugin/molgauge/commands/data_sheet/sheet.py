"""`molgauge.data_sheet`: one substance's values, with their curves and the measured points."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from molgauge.columns import Columns, rounded
from molgauge.commands.data_sheet.curves import Curve, LiquidRange, curves, liquid_range
from molgauge.contract import (
    TEMPERATURE,
    MolgaugeError,
    Prediction,
    Property,
)
from molgauge.contract.conditions import WAVELENGTH
from molgauge.inputs import TYPED_COLUMN, InputTable, Query, Stated, cell_title
from molgauge.prediction import ALL_PROPERTIES, ModelSource, Predictor, Results
from molgauge.registry import Registry


@dataclass(frozen=True)
class DataSheet:
    """What is known of one substance. `molgauge.report` makes its page."""

    name: str
    """The substance as it was given."""
    results: Results
    """One row, at the conditions asked for."""
    molar_mass: float
    """In g/mol, of a pure substance or a repeat unit; else NaN."""
    composition: str
    """Of a blend, such as `0.6;0.4 by mass`."""
    liquid_range: LiquidRange
    """Of a pure substance."""
    curves: Sequence[Curve]

    MOST_ON_A_PAGE: ClassVar = 10

    @staticmethod
    def values(sheets: Sequence[DataSheet]) -> Columns:
        """A row for each property of each sheet. `row` counts the sheets from 1."""
        records = [
            _record(row, sheet, target)
            | _answer(prediction, 0)
            | {"note": prediction.notes[0], "source": prediction.sources[0]}
            | {"measured": prediction.measured[0]}
            for row, sheet in enumerate(sheets, 1)
            for target, prediction in sheet.results
        ]
        return _columns(records, "pred low high domain note measured source")

    @staticmethod
    def points(sheets: Sequence[DataSheet]) -> Columns:
        """A row for each point of each curve, and one for each measurement beside it."""
        records = []
        for row, sheet in enumerate(sheets, 1):
            for curve in sheet.curves:
                fixed = _record(row, sheet, curve.target) | {
                    stem: sheet.results.conditions[each.name][0]
                    for each, stem in _AXES.items()
                    if each.name in curve.target.depends_on
                }
                axis, answered = (
                    _AXES[curve.condition],
                    np.flatnonzero(~curve.prediction.refused).tolist(),
                )
                records += [
                    fixed | {axis: curve.at[step]} | _answer(curve.prediction, step)
                    for step in answered
                ]
                records += [
                    fixed | {axis: at, "measured": value, "source": source}
                    for at, value, source in curve.measured
                ]
        return _columns(records, f"{' '.join(_AXES.values())} pred low high domain measured source")


_AXES = {TEMPERATURE: "temperature_C", WAVELENGTH: "wavelength_nm"}


def data_sheet(
    substance: object,
    properties: str | Sequence[str] | None = ALL_PROPERTIES,
    model: ModelSource | Sequence[ModelSource] | None = None,
    *,
    fractions: str | None = None,
    basis: str = "mass",
    unit: str | Sequence[str] | None = None,
    registry: Registry | None = None,
    **conditions: Stated,
) -> DataSheet:
    """One substance's values, its curves against temperature and wavelength, and measured points.

    Args:
        substance: A name, a structure or a blend. If it is refused, the sheet says why.
        properties: Names; by default all.
        model: An estimator's id, a model or its file; or several. By default the best shipped.
        fractions: Those of a blend, such as `"0.6;0.4"`.
        basis: Whether the fractions are by `"mass"`, `"mole"` or `"volume"`.
        unit: Units such as `"°C"`, each of which converts every result that it fits.
        registry: The plugins to use; by default, those installed.
        **conditions: As for `predict`. Each curve varies one of them and keeps the others.

    Raises:
        MolgaugeError: An argument is wrong.

    >>> sheet = data_sheet("CCCCO", "density")
    >>> [(curve.title, curve.condition.name) for curve in sheet.curves]
    [('density', 'temperature')]
    """
    if isinstance(substance, list | tuple):
        raise MolgaugeError("a data sheet is of one substance; make one for each")
    predictor = Predictor(properties or ALL_PROPERTIES, model, unit=unit, registry=registry)
    registry, table = predictor.registry, InputTable.of({TYPED_COLUMN: [substance]})
    given: dict[str, Any] = {"basis": basis, **conditions}
    row = Query.of(table, registry, column=TYPED_COLUMN, **given).rows(table)
    row = replace(row, fractions=fractions or None)  # never the name of a column
    substances, results = row.substances(registry), predictor(row)
    is_pure = len(substances.components) == 1
    liquid = liquid_range(substances, row.conditions, registry)
    mass = (substances.components.molar_mass * substances.mass_ratio)[0] if is_pure else np.nan
    found = curves(predictor, row, substances, liquid)
    own = liquid if is_pure else LiquidRange()
    name = cell_title(substance) or results.structures[0] or ""
    composition = "" if is_pure or not fractions else f"{fractions} by {basis}"
    return DataSheet(name, results, float(mass), composition, own, found)


def _record(row: int, sheet: DataSheet, target: Property) -> dict[str, Any]:
    return {"row": row, "substance": sheet.name, "property": target.name, "unit": target.unit}


def _answer(found: Prediction, row: int) -> dict[str, Any]:
    numbers = {"pred": found.values[row], "low": found.low[row], "high": found.high[row]}
    return numbers | {"domain": found.domains[row]}


def _columns(records: Sequence[dict[str, Any]], names: str) -> Columns:
    columns: Columns = {"row": np.array([each["row"] for each in records], np.int64)}
    for name in ("substance", "property", "unit", *names.split()):
        cells = [each.get(name) for each in records]
        is_text = name in ("substance", "property", "unit", "domain", "note", "source")
        columns[name] = np.array(cells, object) if is_text else rounded(np.array(cells, float))
    return columns
