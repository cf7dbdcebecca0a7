"""`molgauge describe`."""

from collections.abc import Sequence

import click

from molgauge.cli import options, terminal
from molgauge.cli.sources import input_batches
from molgauge.description import Describer, Gaps, stream_descriptors
from molgauge.inputs import Sheet
from molgauge.prediction import Batch
from molgauge.tables import with_columns
from molgauge.workers import Workers


@click.command("describe")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option(
    "-d",
    "--descriptor",
    "descriptors",
    multiple=True,
    required=True,
    metavar="DESCRIPTOR",
    help="A descriptor, or a group of them; `molgauge list descriptors` shows both.",
)
@options.output
@options.column
@click.option("--fractions", metavar="COLUMN", help="Copolymers' weight fractions, as 0.72;0.28.")
@options.jobs
def command(
    inputs: Sequence[str],
    descriptors: Sequence[str],
    output: str | None,
    column: str | None,
    fractions: str | None,
    workers: Workers,
) -> None:
    """Append descriptors to a table.

    INPUT is a file, - for standard input, or SMILES typed out.
    """
    first, tables = input_batches(inputs, column)
    column = Sheet.of(first).structure_column(column)
    describer, gaps = Describer(descriptors, taken=first.column_names), Gaps()
    batches = ((each, Batch.of(Sheet.of(each), column, fractions=fractions)) for each in tables)
    described = stream_descriptors(describer, batches, workers, gaps)
    terminal.emit((with_columns(*pair) for pair in described), output, column)
    terminal.say(gaps)
