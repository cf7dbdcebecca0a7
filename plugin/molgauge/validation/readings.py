"""The numbers in a column as they were written, and as they would be under a slip of unit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from molgauge.contract import Measurements
from molgauge.validation.dataset import Dataset
from molgauge_structures import Bools, Floats, Ints

_SLIPS = (10.0, 0.1, 100.0, 0.01, 1000.0, 0.001, 1e4, 1e-4)
_MUCH_CLOSER = 5


@dataclass(frozen=True)
class Readings:
    """The rows with a structure and a number, even one that is too wrong to train on."""

    dataset: Dataset

    @property
    def data(self) -> Measurements:
        return self.dataset.readings

    @property
    def rows(self) -> Ints:
        return self.data.rows

    @property
    def values(self) -> Floats:
        """In the property's unit."""
        return self.data.values[:, 0]

    @cached_property
    def written(self) -> Floats:
        return self.as_written(self.values)

    @property
    def is_possible(self) -> Bools:
        return np.isin(self.rows, self.dataset.measurements.rows)

    def as_written(self, values: Floats) -> Floats:
        """From the property's unit to the column's."""
        factor, offset = self.dataset.conversion
        return (values - offset) / factor

    def wrong_units(self, expected: Floats) -> dict[int, str]:
        """The entries that would fit much better if read otherwise."""
        target, (factor, offset) = self.dataset.measured_property, self.dataset.conversion
        units = {target.unit: (1.0, 0.0), **target.other_units}
        others = {f"it is in {name}": self.written * f + o for name, (f, o) in units.items()}
        for slip in _SLIPS:
            others[f"multiplied by {slip:g}"] = slip * self.written * factor + offset
        misses = np.abs(np.array(list(others.values())) - expected)
        errors, least = np.abs(self.values - expected), misses.min(axis=0)
        # Dividing any number makes it near 0, so the reading must also be close in relative terms.
        fits = (_MUCH_CLOSER * least < errors) & (least < np.abs(expected) / 3)
        names, best = list(others), misses.round(9).argmin(axis=0)
        entries = np.flatnonzero(fits).tolist()
        return {entry: f"it fits if {names[best[entry]]}" for entry in entries}
