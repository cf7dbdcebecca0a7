"""`molgauge series`."""

from pathlib import Path
from typing import Any

import click

from molgauge import report, series
from molgauge.cli import options, terminal
from molgauge.tables import with_columns, write_batches


@click.command("series")
@click.argument("file")
@click.option("--target", required=True, metavar="COLUMN", help="The refractive indices.")
@click.option("--repeats", required=True, metavar="COLUMN", help="The number of repeating units.")
@click.option("--group", metavar="COLUMN", help="Each row's series, if there are several.")
@click.option("--limit", type=float, help="The infinite chain's refractive index, if it is known.")
@click.option("--shared-limit", is_flag=True, help="Fit one limit to all the series.")
@click.option("-o", "--output", metavar="FILE", help="Write the rows with their fitted values.")
@options.sheet
@options.report
@options.as_json
def command(
    file: str, output: str | None, page: str | None, as_json: bool, **arguments: Any
) -> None:
    """Fit a homologous series, and give the limit of its refractive index.

    The law is n² = (limit² N + B) / (N + C), for N repeating units.
    """
    options.check_output(output, file, as_json)
    fit = series(Path(file), **arguments)
    if output:
        write_batches([with_columns(fit.table.table, fit.columns)], output)
    if page:
        report(fit, page)
    for note in fit.notes:
        terminal.say(note)
    summary = {name: cells.tolist() for name, cells in fit.summary.items()}
    records = [dict(zip(summary, row, strict=True)) for row in zip(*summary.values(), strict=True)]
    if terminal.is_shown(None) and not as_json:
        for record in records:  # on its side, as it would not fit a screen
            title = record.pop("series")
            terminal.show([{"figure": n, "value": cell} for n, cell in record.items()], title)
    elif output != "-":
        terminal.report(records, as_json)
