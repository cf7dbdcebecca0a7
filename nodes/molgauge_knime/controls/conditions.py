"""What a prediction depends on besides the structure: the conditions, and a blend's fractions."""

from collections.abc import Iterator
from typing import Any

from molgauge import BASES, CONDITIONS, Calculator, Columns, Condition, Run, Tally, Verdict
from molgauge_knime.controls.structures import structures
from molgauge_knime.kit import Call, Choice, Column, Kind, Section, Table, Value

_KINDS = (Kind.NUMBER, Kind.TEXT)


def _controls(each: Condition) -> Section:
    title = each.name.capitalize()
    return {
        each.name: Value(
            f"{title} ({each.unit})",
            f"For the properties that vary with it. While it is {each.reference:g}, a column "
            f"that is headed *{each.name}* takes its place.",
            each.reference,
        ),
        f"{each.name}_column": Column(
            f"{title} column",
            f"A {each.name} for each row, in place of the one above. It is in {each.unit}, unless "
            "the heading gives another unit.",
            kinds=_KINDS,
            optional=True,
        ),
    }


CONDITION_CONTROLS: Section = {**_controls(each) for each in CONDITIONS.values()}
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
    "basis": Choice("Fractions by", "What the fractions are shares of.", BASES[0], choices=BASES),
}
ROW_CONTROLS = CONDITION_CONTROLS | BLENDS


def conditions(call: Call) -> dict[str, float | str | None]:
    """For each condition a column's name or a number, unless that is the reference."""
    numbers = {n: call.settings.get(n, each.reference) for n, each in CONDITIONS.items()}
    moved = {n: number for n, number in numbers.items() if number != CONDITIONS[n].reference}
    return {name: call.settings.get(f"{name}_column") or moved.get(name) for name in CONDITIONS}


def run(call: Call, table: Table, calculator: Calculator[Any]) -> Run[Any]:
    started = calculator.run(
        table.in_batches(),
        jobs=call.workers,
        total=table.rows,
        strict=False,
        column=structures(call, table, calculator.registry),
        fractions=call.settings.get("fractions") or None,
        basis=call.settings.get("basis"),
        **conditions(call),
    )
    call.warnings += started.query.notes
    return started


def predictions(call: Call, table: Table, calculator: Calculator[Any]) -> Iterator[Columns]:
    started = run(call, table, calculator)
    yield from (result.columns(table.kinds) for _, result in started)
    report_tally(call, started.tally)


def report_tally(call: Call, tally: Tally) -> None:
    call.variables |= {verdict.name.lower(): tally.verdicts[verdict] for verdict in Verdict}
    if tally.verdicts[Verdict.REFUSED]:
        call.warnings.append(str(tally))
