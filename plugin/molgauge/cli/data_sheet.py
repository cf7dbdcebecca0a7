"""`molgauge data-sheet`."""

from typing import Any

import click

from molgauge import DataSheet, data_sheet, report
from molgauge.cli import options, sheets, terminal
from molgauge.tables import strings_table, with_columns, write_batches


@click.command("data-sheet")
@click.argument("substance")
@click.option(
    "-o",
    "--output",
    "page",
    required=True,
    callback=options.check_page,
    metavar="FILE.html",
    help="Where to write the page.",
)
@click.option("--curves", metavar="FILE", help="Also write the curves and points as a table.")
@options.properties("What to show; by default all.")
@options.models
@options.conditions
@options.blends
@options.unit
def command(substance: str, page: str, curves: str | None, **arguments: Any) -> None:
    """Write one substance's page of values, curves and measurements.

    SUBSTANCE is a name, a SMILES or a blend.
    """
    if curves:
        options.check_output(curves)
    found = data_sheet(substance, **arguments)
    sheet = found.results.sheet(0)
    if sheet.refusal:
        raise click.ClickException(f"{terminal.printable(found.name)}: {sheet.refusal}")
    report(found, page)
    if curves:
        points = DataSheet.points([found])
        table = strings_table({"substance": points.pop("substance").tolist()})
        write_batches(
            [with_columns(table, {n: c for n, c in points.items() if n != "row"})], curves
        )
    if terminal.is_shown(None) and curves != "-":
        sheets.show_sheet(found.name, sheet, found.results.kinds)
    terminal.say(f"The data sheet is in {page}.")
