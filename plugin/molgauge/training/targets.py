"""What a column of measurements holds: its property, its unit and perhaps its temperature."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from molgauge.contract import TEMPERATURE, MolgaugeError, Property
from molgauge.contract.units import Conversion
from molgauge.inputs import one_or_many
from molgauge.inputs.conditions import quantity
from molgauge.registry import DEFAULT_PROPERTY, Registry

# As in nD25, n25D, n_D^25 and n25/D.
_INDEX = re.compile(r"n[\s_^]*(?:D[\s_^(]*(\d{1,2})\)?|(\d{1,2})[\s_/]*D)", re.IGNORECASE)
_AT = re.compile(
    r"(.+?)(?:[\s_]at[\s_]|[\s_,(\[@]+)(-?\d+(?:\.\d+)?[\s_]*(?:°\s?|deg)?[CKF])[)\]]?"
)


class Target(NamedTuple):
    column: str
    property: Property
    unit: str
    """The column's."""
    celsius: float | None
    """The temperature that the column's heading states."""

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
        meant, celsius = _heading(column)
        if not names and not registry.declares(wanted) and wanted not in offered:
            if (
                len(
                    found := [p for p in offered if celsius is not None and p.is_called(meant)]
                    or assumed
                )
                > 1
            ):
                choices = ", ".join(each.name for each in found)
                raise MolgaugeError(f"say which of {choices} the column '{column}' holds")
            wanted = found[0] if found else wanted
        if not registry.declares(wanted) and not wanted.unit:
            wanted = replace(wanted, unit=typed)
        if wanted.conversion(typed or wanted.unit) is None:
            known = ", ".join([wanted.unit or "no unit", *wanted.other_units])
            raise MolgaugeError(f"{wanted.name} takes {known}; not '{typed}'")
        targets.append(Target(column, wanted, typed or wanted.unit, celsius))
    if len({(each.property.name, each.celsius) for each in targets}) < len(targets):
        raise MolgaugeError("two target columns hold the same property")
    return targets


def _heading(column: str) -> tuple[str, float | None]:
    """A heading without the temperature that it states, and that temperature in °C."""
    plain = unicodedata.normalize("NFKC", column).strip()
    if match := _INDEX.fullmatch(plain):
        return DEFAULT_PROPERTY, float(match[1] or match[2])
    if match := _AT.fullmatch(plain):
        return match[1], quantity(TEMPERATURE, match[2].replace("_", ""))
    return column, None
