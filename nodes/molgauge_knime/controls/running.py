"""Running a calculator over a node's table, and telling how it went."""

from collections.abc import Iterator
from typing import Any

from molgauge import Calculator, Columns, Predictor, Run, Tally, Verdict
from molgauge_knime.controls.conditions import conditions, fractions
from molgauge_knime.controls.structures import structures
from molgauge_knime.kit import Appended, Call, Table, view_of


def run(call: Call, table: Table, calculator: Calculator[Any]) -> Run[Any]:
    started = calculator.run(
        table.in_batches(),
        jobs=call.workers,
        total=table.rows,
        column=structures(call, table, calculator.registry),
        strict=call.settings.get("strict", False),
        **fractions(call),
        **conditions(call),
    )
    call.warnings += started.query.notes
    return started


def predictions(call: Call, table: Table, predictor: Predictor) -> list[Any]:
    """The output table, which does the work as it is written, and then the view."""
    started = run(call, table, predictor)

    def pieces() -> Iterator[Columns]:
        yield from (result.columns(table.kinds) for _, result in started)
        report_tally(call, started.tally)

    return [Appended(table, pieces()), lambda: view_of(started.preview(call["rows_shown"]))()]


def report_tally(call: Call, tally: Tally) -> None:
    call.variables |= {verdict.name.lower(): tally.verdicts[verdict] for verdict in Verdict}
    if tally.verdicts[Verdict.REFUSED]:
        call.warnings.append(str(tally))
