"""A user's table with the one column of measurements that is being studied."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from molgauge.contract import Measurements, MolgaugeError, Property
from molgauge.inputs import InputTable, Stated
from molgauge.prediction import ALL_PROPERTIES, ModelSource, choose_routes
from molgauge.registry import Registry
from molgauge.training.api import limited_to, origin_of
from molgauge.training.fitting import prepared
from molgauge.training.reading import possible_only, read_targets
from molgauge.training.scale import Scale
from molgauge.training.targets import Target, find_targets
from molgauge.validation.statistics import Scores, statistics
from molgauge_structures import Bools, Floats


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
    keep_outliers: bool = False
    """Whether they are trained on. They are always scored."""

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
        keep_outliers: bool = False,
        may_be_mixed: bool = False,
        registry: Registry | None = None,
        **conditions: Stated,
    ) -> Dataset:
        registry = registry or Registry.installed()
        table = InputTable.of(data, column, sheet=sheet, registry=registry)
        found = study.target(table.name(target), property, unit, registry)
        column = table.structure_column(column, registry)
        readings = read_targets(
            table, [found], registry, study.offered, may_be_mixed, column=column, **conditions
        )
        usable = possible_only(readings)
        if not len(usable):
            raise MolgaugeError(f"no value in column '{found.column}' is a possible one")
        return cls(
            table, found.column, found.unit, column, usable, readings, registry, keep_outliers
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

    @property
    def origin(self) -> str:
        """The file and the column."""
        return origin_of(self.table, [self.target])

    @cached_property
    def scale(self) -> Scale:
        return Scale.of(self.measured_property, self.values, self.target, self.unit)

    def for_training(self, entries: Bools) -> Measurements:
        """Some entries as an estimator meets them. The remarks name those that are left out."""
        return prepared(self.measurements.take(entries), self.registry, self.keep_outliers)

    def scores(self, entries: Bools, predicted: Floats, **more: Any) -> Scores:
        """The `statistics` of some entries, from a prediction for every entry."""
        molecule = self.measurements.molecule[entries]
        return statistics(
            self.values[entries], predicted[entries], molecule=molecule, scale=self.scale, **more
        )

    def notes(self) -> list[str]:
        notes = self.measurements.notes()
        if self.conversion != (1, 0):
            what = "values" if self.scale.logarithmic else "values and errors"
            notes.append(f"{what} are in {self.scale.unit}, converted from {self.unit}")
        if self.scale.logarithmic:
            notes.append("errors are those of log₁₀ of the values: 0.3 is a factor of 2")
        return notes

    def spread_out(self, values: NDArray[Any], blank: Any = np.nan) -> NDArray[Any]:
        """A value for each measurement as a column of the table."""
        column = np.full(self.count, blank, values.dtype)
        column[self.measurements.rows] = values
        return column
