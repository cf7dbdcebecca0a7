"""A column of structures, parsed once, with each row's place kept."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rdkit import rdBase

from molgauge.contract import STANDARD_CELSIUS
from molgauge.inputs import Sheet
from molgauge.tables import numbers
from molgauge_structures import BadStructure, Bools, Floats, Ints, Molecules, canonical_units

NO_FRACTIONS = "a copolymer needs a column of weight fractions, such as 0.72;0.28"
_ROUNDING = 0.011  # three thirds may be written 0.33


@dataclass(frozen=True)
class Batch:
    """The cells that prediction reads from some rows of a table."""

    structures: Sequence[object]
    celsius: Floats
    fractions: Sequence[object] | None = None

    @classmethod
    def of(
        cls,
        sheet: Sheet,
        column: str | None = None,
        temperature: float | str | None = None,
        fractions: str | None = None,
    ) -> Batch:
        """`temperature` is in °C: a number, or the name of a column."""
        structures = sheet.structures(column)
        if isinstance(temperature, str):
            celsius = numbers(sheet.cells(temperature), temperature)[0]
        else:
            everywhere = STANDARD_CELSIUS if temperature is None else float(temperature)
            celsius = np.full(len(structures), everywhere)
        return cls(structures, celsius, sheet.cells(fractions) if fractions else None)

    def __len__(self) -> int:
        return len(self.structures)

    def rows(self, start: int, end: int) -> Batch:
        fractions = None if self.fractions is None else self.fractions[start:end]
        return Batch(self.structures[start:end], self.celsius[start:end], fractions)


@dataclass(frozen=True)
class Rows:
    """Each of `count` rows is one of `molecules`, a copolymer or a refusal."""

    count: int
    molecules: Molecules
    row_of: Ints
    """The row of each of `molecules`."""
    copolymers: dict[int, tuple[Molecules, Floats]]
    """By row: the repeat units and their weight fractions."""
    refusals: dict[int, str]

    @classmethod
    def parse(cls, structures: Sequence[object], fractions: Sequence[object] | None = None) -> Rows:
        smiles, row_of, copolymers, refusals = [], [], {}, {}
        with rdBase.BlockLogs():
            for row, structure in enumerate(structures):
                try:
                    units = canonical_units(structure)
                    if len(units) > 1 or fractions is not None:
                        weights = _weights(None if fractions is None else fractions[row], units)
                        units = list(weights)
                except BadStructure as error:
                    refusals[row] = str(error)
                    continue
                if len(units) > 1:
                    copolymers[row] = Molecules(units), np.array(list(weights.values()))
                else:
                    smiles.append(units[0])
                    row_of.append(row)
        return cls(len(structures), Molecules(smiles), np.array(row_of, int), copolymers, refusals)

    @classmethod
    def of(cls, molecules: Molecules) -> Rows:
        return cls(len(molecules), molecules, np.arange(len(molecules)), {}, {})

    @cached_property
    def is_polymer(self) -> Bools:
        mask = np.zeros(self.count, bool)
        mask[self.row_of] = self.molecules.is_polymer
        mask[list(self.copolymers)] = True
        return mask

    @cached_property
    def by_kind(self) -> list[tuple[bool, Molecules, Ints]]:
        """(whether they are polymers, the structures, their rows) for each kind present."""
        masks = {polymers: self.molecules.is_polymer == polymers for polymers in (False, True)}
        return [
            (polymers, self.molecules.take(mask), self.row_of[mask])
            for polymers, mask in masks.items()
            if mask.any()
        ]


def _weights(cell: object, units: list[str]) -> dict[str, float]:
    """The weight fraction of each distinct unit that is present, from a cell like `0.72;0.28`."""
    text = str(cell).strip()
    if text in ("", "None", "nan", "<NA>"):
        if len(units) > 1:
            raise BadStructure(NO_FRACTIONS)
        return {units[0]: 1.0}
    try:
        fractions = [float(part.replace(",", ".").strip(" %")) for part in text.split(";")]
    except ValueError:
        raise BadStructure(f"'{text[:40]}' is not weight fractions, such as 0.72;0.28") from None
    if len(fractions) != len(units):
        raise BadStructure(f"{len(fractions)} weight fractions, where {len(units)} would fit")
    total = sum(fractions)
    if min(fractions) < 0 or not min(abs(total - 1), abs(total / 100 - 1)) <= _ROUNDING:
        raise BadStructure("weight fractions must be positive, and add up to 1 or to 100")
    weights = dict.fromkeys(sorted(units), 0.0)
    for unit, fraction in zip(units, fractions, strict=True):
        weights[unit] += fraction / total
    return {unit: weight for unit, weight in weights.items() if weight > 0}
