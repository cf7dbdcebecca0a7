"""Where a table's conditions come from: a number, a named column, or a column that says so."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from molgauge.contract import Condition, MolgaugeError
from molgauge.contract.units import Conversion, find_unit
from molgauge.inputs.table import InputTable
from molgauge.tables import numbers
from molgauge_structures import Floats

type Stated = float | str | None
"""A number in the condition's unit, a text such as `"300 K"`, or the name of a column."""

_QUANTITY = re.compile(r"\s*([-+\N{MINUS SIGN}]?[\d.,]+(?:[eE][-+]?\d+)?)\s*(\D*)")
_WITH_UNIT = re.compile(
    r"(.*?)(?:[\s_,/(\[]+(?:in )?(?:[°º] |deg\w*[ _])?|(?=[°º])|(?<=[a-z]{2})(?=[KCF]$))"
    r"([^\s_,/()\[\]]+)[)\]]?"
)


@dataclass(frozen=True)
class ConditionColumn:
    condition: Condition
    name: str
    unit: str
    blank: float = np.nan
    """What an empty cell stands for."""

    def __str__(self) -> str:
        return f"the {self.condition.name} is that of column '{self.name}', in {self.unit}"

    def values(self, table: InputTable) -> Floats:
        """In the condition's unit. A cell may carry a unit of its own."""
        values, faults = table.numbers(self.name)
        cells = table.cells(self.name) if faults else []
        factor, offset = _conversion(self.condition, self.unit)
        values = values * factor + offset
        for row, reason in faults.items():
            found = self.blank if reason == "empty" else quantity(self.condition, str(cells[row]))
            values[row] = np.nan if found is None else found
        lowest, highest = self.condition.possible
        return np.where((lowest < values) & (values < highest), values.round(9), np.nan)


def settle(condition: Condition, stated: float | str, table: InputTable) -> float | ConditionColumn:
    """What the user meant by a condition that they stated."""
    value = quantity(condition, stated) if isinstance(stated, str) else float(stated)
    if value is not None:
        if not condition.possible[0] < value < condition.possible[1]:
            raise MolgaugeError(f"{condition.text(value)} is not a possible {condition.name}")
        return value
    name, unit = _split(condition, str(stated))
    with suppress(MolgaugeError):  # the unit is part of the heading, or else follows it
        name = table.name(str(stated))
    try:
        name = table.name(name)
    except MolgaugeError as error:
        units = ", ".join([condition.unit, *condition.other_units])
        problem = f"the {condition.name} '{stated}' is no number in {units}, and {error}"
        raise MolgaugeError(problem) from None
    return _checked(condition, table, name, unit)


def find_column(
    condition: Condition, table: InputTable, ignored: Collection[str]
) -> ConditionColumn | None:
    """The column whose heading says that it holds a condition, such as `T (K)`."""
    found = []
    for heading in (name for name in table.names if isinstance(name, str) and name not in ignored):
        name, unit = _split(condition, heading)
        pattern = (
            f"(?i:{condition.name})|{condition.headings}|{condition.symbols if unit else '$^'}"
        )
        if re.fullmatch(pattern, name.strip()):
            values, faults = table.numbers(heading)
            if set(faults.values()) <= {"empty"} and np.isnan(values).all():
                blank = condition.reference  # an unused column of a template
                found.append(ConditionColumn(condition, heading, unit or condition.unit, blank))
            elif len(heading) > 1 or np.isfinite(values).any():
                found.append(_checked(condition, table, heading, unit))
    found = [each for each in found if np.isnan(each.blank)] or found[:1]
    if len(found) > 1:
        names = " or ".join(f"'{each.name}'" for each in found)
        raise MolgaugeError(f"the {condition.name} could be in {names}; name the column to use")
    return found[0] if found else None


def quantity(condition: Condition, text: str) -> float | None:
    """The value of a text such as `25` or `15 mmHg`, in the condition's unit."""
    if match := _QUANTITY.fullmatch(text):
        typed = match[2].strip() or condition.unit
        if unit := find_unit(typed, condition.unit, condition.other_units):
            [value], _ = numbers([match[1]], condition.name)
            factor, offset = _conversion(condition, unit)
            return None if np.isnan(value) else round(float(value) * factor + offset, 9)
    return None


def _split(condition: Condition, heading: str) -> tuple[str, str | None]:
    """A heading without its unit, and that unit if it is one of the condition's."""
    match = _WITH_UNIT.fullmatch(heading.strip())
    if not match or re.fullmatch(r"[Tt]_[cf]", heading):  # critical and freezing points
        return heading, None
    unit = find_unit(match[2], condition.unit, condition.other_units)
    return (match[1], unit) if unit else (heading, None)


def _checked(
    condition: Condition, table: InputTable, name: str, unit: str | None
) -> ConditionColumn:
    values = table.numbers(name)[0]
    median = np.nanmedian(values) if np.isfinite(values).any() else condition.reference
    if not unit and not condition.usual[0] <= median <= condition.usual[1]:
        read_as = {unit: np.polyval(each, median) for unit, each in condition.other_units.items()}
        likely = min(read_as, key=lambda unit: abs(read_as[unit] - condition.reference))
        raise MolgaugeError(
            f"column '{name}' has no unit, and its median of {median:g} looks more like "
            f"{likely.replace('K', 'kelvin')} than {condition.unit}; rename it, or give "
            f"the {condition.name} as '{name} ({likely})' or as '{name} ({condition.unit})'"
        )
    return ConditionColumn(condition, name, unit or condition.unit)


def _conversion(condition: Condition, unit: str) -> Conversion:
    return condition.other_units.get(unit, (1.0, 0.0))
