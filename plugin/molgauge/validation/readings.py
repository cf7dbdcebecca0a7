"""The numbers in a column as they were written, and as they would be under a slip of unit."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from molgauge.contract import ZERO_CELSIUS, Measurements
from molgauge.validation.dataset import Dataset
from molgauge_structures import Bools, Floats, Ints

_SLIPS = (10.0, 0.1, 100.0, 0.01, 1000.0, 0.001, 1e4, 1e-4)
_USUAL_CONVERSIONS = [
    ("it is in °C among kelvin", 1, ZERO_CELSIUS),
    ("it is in kelvin among °C", 1, -ZERO_CELSIUS),
    ("it is in calories among joules", 4.184, 0),
    ("it is in joules among calories", 1 / 4.184, 0),
]
"""For a property of the user's own, whose other units are unknown."""
_MUCH_CLOSER = 5


class Slip(NamedTuple):
    cause: str
    proposed: float
    """What the cell should then hold, in the column's unit."""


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
    def scaled(self) -> Floats:
        return self.dataset.scale(self.values)

    def errors(self, expected: Floats) -> Floats:
        """On the property's scale."""
        return np.abs(self.scaled - self.dataset.scale(expected))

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

    def slips(self, expected: Floats) -> dict[int, Slip]:
        """The entries that would fit much better if read otherwise."""
        target, (factor, offset) = self.dataset.measured_property, self.dataset.conversion
        units, scale = {target.unit: (1.0, 0.0), **target.other_units}, self.dataset.scale
        conversions = [(f"it is in {unit}", *each) for unit, each in units.items()]
        conversions += [("the decimal point slipped", each * factor, offset) for each in _SLIPS]
        if not (self.dataset.registry.declares(target) or scale.logarithmic):
            conversions += _USUAL_CONVERSIONS
        causes = [cause for cause, _, _ in conversions]
        others = [self.written * times + plus for _, times, plus in conversions]
        misses = np.nan_to_num(np.abs(scale(np.array(others)) - scale(expected)), nan=np.inf)
        best, least = misses.round(9).argmin(axis=0), misses.min(axis=0)
        # Dividing any number makes it near 0, so the reading must also be close in relative terms.
        near = np.log10(2) if scale.logarithmic else np.abs(expected) / 3
        fits = (_MUCH_CLOSER * least < self.errors(expected)) & (least < near)
        return {
            entry: Slip(causes[best[entry]], float(self.as_written(others[best[entry]][entry])))
            for entry in np.flatnonzero(fits).tolist()
        }
