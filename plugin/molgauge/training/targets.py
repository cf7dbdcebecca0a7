"""What a column of measurements holds: its property, its unit and perhaps its conditions."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from molgauge.contract import CONDITIONS, TEMPERATURE, MolgaugeError, Property
from molgauge.contract.units import Conversion, find_unit
from molgauge.inputs import one_or_many
from molgauge.inputs.conditions import quantity
from molgauge.registry import DEFAULT_PROPERTY, Registry

# As in nD25, n25D, n_D^25 and n25/D.
_INDEX = re.compile(r"n[\s_^]*(?:D[\s_^(]*(\d{1,2})\)?|(\d{1,2})[\s_/]*D)", re.IGNORECASE)
_AT = re.compile(
    r"(?:[\s_,(\[]+at[\s_]|[\s_,(\[@]+)(-?\d+(?:\.\d+)?[\s_]*(?:°\s?)?[^\W\d_]+)(?![^\W_])[)\]]?"
)
_BEFORE_UNIT = re.compile(r"[\s_,/(\[]+(?:in[\s_])?|(?=°)")
_LONGEST_SYMBOL = 5


class Target(NamedTuple):
    column: str
    property: Property
    unit: str
    """The column's."""
    conditions: frozendict[str, float]
    """Those that the column's heading states."""
    remark: str = ""
    """On a unit that was read from the heading, or could not be."""

    def conversion(self) -> Conversion:
        return self.property.conversion(self.unit) or (1.0, 0.0)


def find_targets(
    columns: Sequence[str],
    properties: str | Sequence[str] | None,
    unit: str | Sequence[str] | None,
    registry: Registry,
    offered: Sequence[Property] = (),
    assumed: Sequence[Property] = (),
) -> list[Target]:
    """Each column's property is the one named, or else the one that its heading names.

    A heading such as `nD25` can name one of `offered`, which go before the declared properties.
    If it names none, the property is the one `assumed`, or else the user's own.
    """
    names, units = one_or_many(properties), one_or_many(unit)
    if not columns:
        raise MolgaugeError("name the target column")
    if len(names) not in (0, len(columns)) or len(units) not in (0, 1, len(columns)):
        raise MolgaugeError("give one property, and one unit, for each target column")
    targets = []
    for column, name, typed in zip(
        columns, names or columns, (units or [""]) * len(columns), strict=False
    ):
        if not name.strip():
            raise MolgaugeError("a property needs a name")
        wanted = registry.property(name, True, offered, aliases=bool(names))
        if not names and not registry.declares(wanted) and wanted not in offered:
            found = _named_by(column, registry, offered) or assumed or [wanted]
            if len(found) > 1:
                choices = ", ".join(each.name for each in found)
                raise MolgaugeError(f"say which of {choices} the column '{column}' holds")
            wanted = found[0]
        if not registry.declares(wanted) and not wanted.unit:
            wanted = replace(wanted, unit=typed)
        targets.append(_target(column, wanted, typed))
    return targets


def _target(column: str, wanted: Property, typed: str) -> Target:
    text, conditions = _heading(column, [TEMPERATURE.name, *wanted.relations])
    headed = next((unit for _, unit in _units_in(text, wanted)), None)
    unit = typed or headed or wanted.unit
    if wanted.conversion(unit) is None:
        known = ", ".join([wanted.unit or "no unit", *wanted.other_units])
        raise MolgaugeError(f"{wanted.name} takes {known}; not '{typed}'")
    is_notable = wanted.conversion(unit) != (1, 0) if headed else text.endswith((")", "]"))
    remark = f"'{column}' is taken to be in {unit}" * bool(is_notable and unit and not typed)
    return Target(column, wanted, unit, conditions, remark)


def _named_by(column: str, registry: Registry, offered: Sequence[Property]) -> list[Property]:
    """The property that a heading names, once its conditions or its unit are taken off."""
    text, conditions = _heading(column, CONDITIONS)
    if conditions and (found := [each for each in offered if each.is_called(text)]):
        return found
    for each in (*offered, *registry.properties.values()):
        for name, _ in _units_in(text, each):
            # A mere symbol may mean anything: to a polymer chemist, Tc is not critical.
            if each.is_called(name, len(name) > _LONGEST_SYMBOL) or name.lower() == each.title:
                return [each]
    return []


def _heading(column: str, names: Collection[str]) -> tuple[str, frozendict[str, float]]:
    """A heading without the conditions that it states, and the values of those."""
    text = unicodedata.normalize("NFKC", column.replace("º", "°")).strip()
    if match := _INDEX.fullmatch(text):
        return DEFAULT_PROPERTY, frozendict({TEMPERATURE.name: float(match[1] or match[2])})
    found = {}
    for match in _AT.finditer(text):
        for name in names:
            if (value := quantity(CONDITIONS[name], match[1].replace("_", ""))) is not None:
                found[name], text = value, text.replace(match[0], "")
    return text, frozendict(found)


def _units_in(text: str, target: Property) -> Iterator[tuple[str, str]]:
    """Each way to read a heading as some name and one of a property's units."""
    for match in _BEFORE_UNIT.finditer(text):
        name, typed = text[: match.start()], text[match.end() :]
        unit = find_unit(typed, target.unit, target.other_units)
        if name and unit and not (len(typed) == 1 and typed.islower()):  # T_c is not in °C
            yield name, unit
