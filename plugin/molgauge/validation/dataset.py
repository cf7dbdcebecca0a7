"""A user's table with the one column of measurements that is being studied."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from molgauge.contract import Measurements, Property
from molgauge.inputs import InputTable, Stated
from molgauge.prediction import ALL_PROPERTIES, ModelSource, choose_routes
from molgauge.registry import Registry
from molgauge.training.api import limited_to
from molgauge.training.reading import possible_only, read_targets
from molgauge.training.targets import Target, find_targets
from molgauge_structures import Floats


@dataclass(frozen=True)
class Study:
    """What is to be done with a column, which tells the property where its heading does not."""

    offered: Sequence[Property] = ()
    assumed: Sequence[Property] = ()

    @classmethod
    def of_model(cls, model: ModelSource | None, registry: Registry) -> Study:
        """The column holds the property that it names, or else the model's usual one."""
        every, usual = (
            choose_routes(registry, n, [model] if model else []) for n in ([ALL_PROPERTIES], [])
        )
        return cls([route.target for route in every], [route.target for route in usual])

    @classmethod
    def of_estimator(cls, estimator: str, registry: Registry) -> Study:
        limits = limited_to(estimator, registry)
        return cls(limits, limits if len(limits) == 1 else ())

    def target(
        self, column: str, property: str | None, unit: str | None, registry: Registry
    ) -> Target:
        return find_targets(
            [column], property or None, unit or None, registry, self.offered, self.assumed
        )[0]


@dataclass(frozen=True)
class Dataset:
    table: InputTable
    target: str
    """The name of the column of measurements."""
    unit: str
    """That column's unit. `measurements` are in the property's."""
    structure_column: str
    measurements: Measurements
    readings: Measurements
    """The same with the impossible values too, which an audit must score."""
    registry: Registry

    @classmethod
    def read(
        cls,
        data: Any,
        target: str,
        property: str | None = None,
        study: Study = Study(),
        *,
        unit: str | None = None,
        column: str | None = None,
        sheet: str | None = None,
        registry: Registry | None = None,
        **conditions: Stated,
    ) -> Dataset:
        registry = registry or Registry.installed()
        table = InputTable.of(data, column, sheet=sheet, registry=registry)
        found = study.target(table.name(target), property, unit, registry)
        column = table.structure_column(column, registry)
        readings = read_targets(
            table, [found], registry, study.offered, column=column, **conditions
        )
        return cls(
            table, found.column, found.unit, column, possible_only(readings), readings, registry
        )

    @property
    def measured_property(self) -> Property:
        return self.measurements.properties[0]

    @property
    def values(self) -> Floats:
        return self.measurements.values[:, 0]

    @property
    def unused(self) -> dict[int, str]:
        """The table's rows that give no measurement, with the reason."""
        return dict(self.measurements.unused[self.measured_property.name])

    @property
    def count(self) -> int:
        """The rows of the table."""
        return len(self.measurements) + len(self.unused)

    @property
    def conversion(self) -> tuple[float, float]:
        """(factor, offset) from the column's unit to the property's."""
        return self.measured_property.conversion(self.unit) or (1.0, 0.0)

    def notes(self) -> list[str]:
        notes = self.measurements.notes()
        if self.conversion != (1, 0):
            unit = self.measured_property.unit
            notes.append(f"values and errors are in {unit}, converted from {self.unit}")
        return notes

    def spread_out(self, values: NDArray[Any], blank: Any = np.nan) -> NDArray[Any]:
        """A value for each measurement as a column of the table."""
        column = np.full(self.count, blank, values.dtype)
        column[self.measurements.rows] = values
        return column
