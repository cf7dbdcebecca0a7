"""Where a table's conditions come from: a number, a named column, or a column that says so."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from molgauge.contract import Condition, MolgaugeError
from molgauge.contract.units import find_unit
from molgauge.inputs.headings import Heading
from molgauge.inputs.table import InputTable
from molgauge.tables import numbers
from molgauge_structures import Floats

type Stated = float | str | None
"""A number in the condition's unit, a text such as `"300 K"`, or the name of a column."""

_QUANTITY = re.compile(r"\s*([-+\N{MINUS SIGN}]?[\d.,]+(?:[eE][-+]?\d+)?)\s*(\D*)")
_THEN_UNIT = re.compile(r"(.+?)\s*(\([^()]+\)|\[[^][]+\]|\s\S+)")


@dataclass(frozen=True)
class ConditionColumn:
    condition: Condition
    name: str
    unit: str | None
    """None if neither the heading nor the user says."""

    def __str__(self) -> str:
        unit = self.unit or self.condition.unit
        return f"the {self.condition.name} is that of column '{self.name}', in {unit}"

    def values(self, table: InputTable) -> Floats:
        """In the condition's unit; NaN where there is none. A cell may carry a unit of its own."""
        values, faults = table.numbers(self.name)
        if not self.unit and np.isfinite(values).any():
            self._check_usual(float(np.nanmedian(values)))
        values = self.condition.converted(values, self.unit)
        cells = table.cells(self.name) if faults else []
        for row in faults:
            found = quantity(self.condition, str(cells[row]))
            values[row] = np.nan if found is None else found
            if found is None and faults[row] != "empty":
                self._check_no_new_unit(str(cells[row]))
        lowest, highest = self.condition.possible
        return np.where((lowest < values) & (values < highest), values, np.nan)

    def _check_no_new_unit(self, cell: str) -> None:
        """Tables that were pasted together each bring their heading."""
        unit = Heading.read(self.condition, cell[:100]).unit or _unit(self.condition, cell[:100])
        if unit not in (None, self.unit or self.condition.unit) and not re.search(r"\d", cell):
            raise MolgaugeError(f"column '{self.name}' changes to {unit} at '{cell}'; use one unit")

    def _check_usual(self, median: float) -> None:
        condition, name = self.condition, self.name
        if not condition.usual[0] <= median <= condition.usual[1]:
            read_as = {u: condition.converted(np.array(median), u) for u in condition.other_units}
            likely = min(read_as, key=lambda unit: abs(read_as[unit] - condition.reference))
            raise MolgaugeError(
                f"column '{name}' has no unit, and its median of {median:g} looks more like "
                f"{likely.replace('K', 'kelvin')} than {condition.unit}; rename it, or give "
                f"the {condition.name} as '{name} ({likely})' or as '{name} ({condition.unit})'"
            )


def settle(condition: Condition, stated: object, table: InputTable) -> float | ConditionColumn:
    """What the user meant by a condition that they stated."""
    value = quantity(condition, str(stated))
    if value is not None:
        if not condition.possible[0] < value < condition.possible[1]:
            raise MolgaugeError(f"{condition.text(value)} is not a possible {condition.name}")
        return value
    try:
        name = table.name(str(stated))
    except MolgaugeError as error:
        match = _THEN_UNIT.fullmatch(str(stated))
        if match and (unit := _unit(condition, match[2])):
            return ConditionColumn(condition, table.name(match[1]), unit)
        problem = f"the {condition.name} '{stated}' is no number in {_units(condition)}"
        raise MolgaugeError(f"{problem}, and {error}") from None
    return _column(condition, table, name)


def find_columns(
    condition: Condition, table: InputTable, ignored: Collection[str]
) -> tuple[list[ConditionColumn], list[str]]:
    """The columns headed as a condition is, such as `T (K)`; and those that merely start so."""
    names = [name for name in table.names if isinstance(name, str) and name not in ignored]
    headings = {name: Heading.read(condition, name) for name in names}
    found = [_column(condition, table, name) for name, each in headings.items() if each.is_it]
    return found, [name for name, each in headings.items() if each.may_be_it and not each.is_it]


def quantity(condition: Condition, text: str) -> float | None:
    """The value of a text such as `25` or `15 mmHg`, in the condition's unit."""
    match = _QUANTITY.fullmatch(text)
    if match and (unit := _unit(condition, match[2].strip() or condition.unit)):
        [value] = condition.converted(numbers([match[1]], condition.name)[0], unit)
        return None if np.isnan(value) else float(value)
    return None


def _column(condition: Condition, table: InputTable, name: str) -> ConditionColumn:
    heading = Heading.read(condition, name)
    if heading.other_unit:
        raise MolgaugeError(
            f"'{heading.other_unit}' in column '{name}' is none of the units {_units(condition)}; "
            f"convert the column, or give the {condition.name} as '{name} ({condition.unit})'"
        )
    below = [
        cell
        for cell in table.cells(name, 1)
        if isinstance(cell, str) and not re.search(r"\d", cell)
    ]
    return ConditionColumn(condition, name, heading.unit or _unit(condition, "".join(below)))


def _unit(condition: Condition, typed: str) -> str | None:
    return find_unit(typed, condition.unit, condition.other_units)


def _units(condition: Condition) -> str:
    return ", ".join([condition.unit, *condition.other_units])
