"""A user's table with the one column of measurements that is being studied."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from molgauge.contract import MolgaugeError, Property
from molgauge.inputs import Sheet
from molgauge.prediction import ModelSource, choose_routes
from molgauge.registry import Registry
from molgauge.training import Measurements
from molgauge.training.units import conversion
from molgauge_structures import Floats


@dataclass(frozen=True)
class Dataset:
    sheet: Sheet
    target: str
    """The name of the column of measurements."""
    unit: str
    """That column's unit. `measurements` are in the property's."""
    structure_column: str
    measurements: Measurements
    registry: Registry

    @classmethod
    def read(
        cls,
        data: Any,
        target: str,
        property: str | None = None,
        *,
        unit: str | None = None,
        column: str | None = None,
        registry: Registry | None = None,
    ) -> Dataset:
        """Without `property` the target's name tells it, and any new name is the user's own."""
        registry, sheet = registry or Registry.installed(), Sheet.of(data, column)
        column = sheet.structure_column(column)
        measurements = Measurements.read(
            sheet, [target], property or None, unit=unit or None, column=column, registry=registry
        )
        unit = unit or measurements.properties[0].unit
        return cls(sheet, sheet.name(target), unit, column, measurements, registry)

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
        return conversion(self.measured_property, self.unit) or (1.0, 0.0)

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


def property_for(model: ModelSource | None, target: str, registry: Registry | None = None) -> str:
    """The property that a column is compared with: the one it names, or else the model's."""
    registry = registry or Registry.installed()
    named = registry.property(target, or_new=True).name
    if named in registry.properties:
        return named
    offered = [r.property.name for r in choose_routes(registry, [], [model] if model else [])]
    if named not in offered and len(offered) > 1:
        raise MolgaugeError(f"say which of {', '.join(offered)} the column '{target}' holds")
    return named if named in offered else offered[0]
