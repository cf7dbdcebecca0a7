"""The columns of measurements, with their properties and units."""

from collections.abc import Collection
from typing import Any

from molgauge import MolgaugeError, Registry
from molgauge_knime.controls.conditions import conditions
from molgauge_knime.controls.models import property_entries
from molgauge_knime.controls.options import listed
from molgauge_knime.controls.structures import STRUCTURES, pick_structures, structures
from molgauge_knime.kit import Call, Choice, Column, Kind, ManyColumns, Port, Section, Table, Value

AS_NAMED = "as the column is named"
MEASURED = Port("Measurements", "A table with structures or names, and their measured values.")

MEASURED_KINDS = (Kind.NUMBER, Kind.TEXT)
_PICKED = "A column named after a property, such as `boiling_point_K`, is picked automatically."


def target_controls(registry: Registry, several: bool = False) -> Section:
    """The input section of a node that reads measurements."""
    section = dict(STRUCTURES)
    if several:
        section["targets"] = ManyColumns(
            "Target columns", f"What to learn. {_PICKED}", kinds=MEASURED_KINDS
        )
    else:
        section["target"] = Column(
            "Target column", f"The measurements. {_PICKED}", kinds=MEASURED_KINDS
        )
    named = "As the column is named", "A name that is no known property makes one of your own."
    section["property"] = Choice(
        "Property",
        "What the target holds.",
        AS_NAMED,
        choices={AS_NAMED: named, **property_entries(registry.properties.values())},
    )
    order = "in the order of the table's columns, separated by `;`."
    each = f" For several targets, give one unit, or one for each, {order}" * several
    section["unit"] = Value(
        "Unit of the measurements", f"Such as °C, if it is not the property's own.{each}"
    )
    if several:
        section["properties"] = Value(
            "Properties of several targets",
            f"In place of *Property*: a name for each target, {order}",
            advanced=True,
        )
    return section


def pick_targets(
    call: Call, table: Table, registry: Registry, among: Collection[str] = ()
) -> dict[str, Any]:
    """Pick the columns that are not chosen yet, and give `target`, `properties` and `unit`."""
    pick_structures(call, table)
    key = "targets" if "targets" in call.settings else "target"
    if not call[key]:
        wanted = _properties(call) or among or registry.properties
        named = named_after(wanted, table, registry)
        if not named:
            raise MolgaugeError("choose the column of measurements")
        call.settings[key] = named[:1] if key == "targets" else named[0]
        if len(named) > 1:
            call.warnings.append(f"Of several measured properties, '{named[0]}' was picked.")
    return {
        "target": _columns(call, table),
        "properties": _properties(call),
        "unit": listed(call["unit"]),
    }


def named_after(properties: Collection[str], table: Table, registry: Registry) -> list[str]:
    names = table.names(*MEASURED_KINDS)
    return [
        name for name in names if registry.property(name, True, aliases=False).name in properties
    ]


def data_arguments(call: Call, table: Table, registry: Registry) -> dict[str, Any]:
    """Those that every function which reads measurements takes."""
    column = structures(call, table, registry)
    common = {"seed": call["seed"], "jobs": call.workers, "registry": registry}
    return {"data": table.whole(), "column": column, **conditions(call), **common}


def target_arguments(call: Call) -> dict[str, Any]:
    """Those that name one column of measurements."""
    property = next(iter(_properties(call)), None)
    return {"target": call["target"], "property": property, "unit": call["unit"].strip() or None}


def _columns(call: Call, table: Table) -> list[str]:
    chosen = call.settings.get("targets") or [call["target"]]
    return [name for name in table.kinds if name in chosen]


def _properties(call: Call) -> list[str]:
    chosen = [] if call["property"] == AS_NAMED else [call["property"]]
    return listed(call.settings.get("properties", "")) or chosen
