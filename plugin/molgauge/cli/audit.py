"""`molgauge audit`."""

from pathlib import Path
from typing import Any

import click

from molgauge import Audit, audit, report
from molgauge.cli import options, terminal
from molgauge.tables import with_columns, write_batches


@click.command("audit")
@options.measurements()
@click.option("--estimator", metavar="ID", help="The estimator that learns from the other rows.")
@click.option("-m", "--model", metavar="MODEL", help="A fitted model to judge by instead.")
@options.settings
@options.seed
@options.output
@options.report
@options.jobs
def command(file: str, output: str | None, page: str | None, **arguments: Any) -> None:
    """Find wrong measurements: append audit_score and audit_note."""
    options.check_output(output, file)
    result = audit(Path(file), **arguments)
    if page:
        report(result, page)
    if terminal.is_shown(output):
        _show(result)
    else:
        rows = with_columns(result.dataset.table.table, result.columns())
        write_batches([rows], output, result.dataset.structure_column)
    for message in [*result.notes, result]:
        terminal.say(message)


def _show(result: Audit) -> None:
    """On a screen, only the rows to look at, the worst first."""
    rows = [*result.suspects.tolist(), *result.remarked]
    written = result.dataset.table.cells(result.dataset.target)
    records = [
        {
            "row": row + 1,
            "structure": result.smiles[row],
            "value": written[row],
            "score": result.scores[row],
            "note": result.remarks[row],
        }
        for row in rows[: terminal.MOST_ROWS_SHOWN]
    ]
    if records:
        terminal.show(records)
    terminal.say(f"{len(records)} of {len(rows):,} rows with a note are shown; -o FILE keeps all.")
