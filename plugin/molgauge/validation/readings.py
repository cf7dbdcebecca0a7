"""The numbers in a column as they were written, and as they would be under a slip of unit."""

from dataclasses import dataclass

import numpy as np

from molgauge.prediction import Rows
from molgauge.tables import numbers
from molgauge.validation.dataset import Dataset
from molgauge_structures import Bools, Floats, Ints, Molecules

_SLIPS = (10.0, 0.1, 100.0, 0.01, 1000.0, 0.001, 1e4, 1e-4)
_MUCH_CLOSER = 5


@dataclass(frozen=True)
class Readings:
    """The rows with a structure and a number, even one that is too wrong to train on."""

    dataset: Dataset
    rows: Ints
    molecules: Molecules
    written: Floats
    factor: float
    offset: float

    @classmethod
    def of(cls, dataset: Dataset) -> Readings:
        parsed = Rows.parse(dataset.sheet.structures(dataset.structure_column))
        written = numbers(dataset.sheet.cells(dataset.target), dataset.target)[0][parsed.row_of]
        target = dataset.measured_property
        kept = np.isfinite(written) & (target.polymers | ~parsed.molecules.is_polymer)
        factor, offset = dataset.conversion
        molecules = parsed.molecules.take(kept)
        return cls(dataset, parsed.row_of[kept], molecules, written[kept], factor, offset)

    @property
    def values(self) -> Floats:
        """In the property's unit."""
        return self.written * self.factor + self.offset

    @property
    def is_possible(self) -> Bools:
        return np.isin(self.rows, self.dataset.measurements.rows)

    def as_written(self, value: float) -> float:
        """From the property's unit to the column's."""
        return (value - self.offset) / self.factor

    def wrong_units(self, expected: Floats) -> dict[int, str]:
        """The entries that would fit much better if read otherwise."""
        target = self.dataset.measured_property
        units = {target.unit: (1.0, 0.0), **target.other_units}
        others = {f"it is in {name}": self.written * f + o for name, (f, o) in units.items()}
        for slip in _SLIPS:
            others[f"multiplied by {slip:g}"] = slip * self.written * self.factor + self.offset
        misses = np.abs(np.array(list(others.values())) - expected)
        errors, least = np.abs(self.values - expected), misses.min(axis=0)
        # Dividing any number makes it near 0, so the reading must also be close in relative terms.
        fits = (_MUCH_CLOSER * least < errors) & (least < np.abs(expected) / 3)
        names, best = list(others), misses.round(9).argmin(axis=0)
        entries = np.flatnonzero(fits).tolist()
        return {entry: f"it fits if {names[best[entry]]}" for entry in entries}
