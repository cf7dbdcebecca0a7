"""What a value depends on besides the structure: the conditions, and a blend's fractions."""

from collections.abc import Iterable

from molgauge import BASES, CONDITIONS, Condition
from molgauge_knime.kit import (
    AnyOf,
    Call,
    Choice,
    Column,
    Is,
    IsNot,
    Kind,
    Section,
    Value,
    advanced,
    only_when,
)

_KINDS = (Kind.NUMBER, Kind.TEXT)
_AS_HEADED = "as the column is headed"


def fixed_conditions(names: Iterable[str]) -> Section:
    """One value of each, for a node that takes none from columns."""
    return {name: _number(CONDITIONS[name], "") for name in names}


def condition_controls(each: Condition) -> Section:
    title, column = each.name.capitalize(), f"{each.name}_column"
    found = f" While it is {each.reference:g}, a column headed *{each.name}* takes its place."
    units = {
        _AS_HEADED: ("As its heading says", f"In {each.unit}, if the heading gives no unit."),
        **{u: (u, "Whatever the heading says.") for u in (each.unit, *each.other_units)},
    }
    unit = Choice(
        f"Unit of the {each.name} column", "What its numbers are in.", _AS_HEADED, choices=units
    )
    return {
        **only_when({each.name: _number(each, found)}, Is(column, [""])),
        column: Column(
            f"{title} column", f"A {each.name} for each row.", kinds=_KINDS, optional=True
        ),
        **only_when({f"{each.name}_unit": unit}, IsNot(column, [""])),
    }


def _number(each: Condition, more: str) -> Value:
    label, lowest = f"{each.name.capitalize()} ({each.unit})", each.possible[0]
    return Value(label, f"The {each.name} of every row.{more}", each.reference, float(lowest))


FRACTIONS: Section = {
    "fractions": Column(
        "Fractions column",
        "The fractions of a blend's components or a copolymer's units, such as `0.72;0.28`.",
        kinds=_KINDS,
        optional=True,
    ),
}
BLENDS: Section = {
    **FRACTIONS,
    "fixed_fractions": Value(
        "Fractions of every blend (such as 0.6;0.4)",
        "In place of a column. A blend is written as `water + glycerol`.",
        when=(Is("fractions", [""]),),
    ),
    "basis": Choice(
        "Fractions by",
        "What the fractions are shares of.",
        BASES[0],
        choices={
            "mass": ("Mass", "As they are weighed."),
            "mole": ("Amount (moles)", "Of molecules, or of repeat units."),
            "volume": ("Volume", "Of the pure components, before they are mixed."),
        },
        when=(AnyOf((IsNot("fractions", [""]), IsNot("fixed_fractions", [""]))),),
    ),
}
BY_HEADING: Section = {
    "by_heading": Value(
        "Find condition columns by their headings",
        "Use a column such as `T (K)` unless the settings above state that condition. "
        "The node's warning says which column it used.",
        True,
        advanced=True,
        before=("0.2.0", False),
    )
}
_USUAL, *_RARE = map(condition_controls, CONDITIONS.values())
MEASURED_AT: Section = _USUAL | advanced({**each for each in _RARE}) | BY_HEADING
"""The conditions of measurements."""
ROW_CONTROLS: Section = {**condition_controls(c) for c in CONDITIONS.values()} | BLENDS | BY_HEADING


def conditions(call: Call) -> dict[str, float | str | None]:
    """For each condition a column or a number, or None if the host may look for a column."""
    return {name: _stated(call, each) for name, each in CONDITIONS.items() if name in call.settings}


def fractions(call: Call) -> dict[str, str | None]:
    given = call.settings.get("fractions") or call.settings.get("fixed_fractions", "").strip()
    return {"fractions": given or None, "basis": call.settings.get("basis", BASES[0])}


def _stated(call: Call, each: Condition) -> float | str | None:
    if column := call.settings.get(f"{each.name}_column"):
        unit = call[f"{each.name}_unit"]
        return str(column) if unit == _AS_HEADED else f"{column} ({unit})"
    is_open = call[each.name] == each.reference and call.settings.get("by_heading", True)
    return None if is_open else float(call[each.name])
