"""`molgauge describe`."""

from collections.abc import Sequence

import click

from molgauge.cli import options, terminal
from molgauge.cli.sources import input_batches
from molgauge.description import Describer, Gaps, stream_descriptors
from molgauge.prediction import Reading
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
@options.fractions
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
    reading = Reading(column, fractions=fractions).of(first)
    describer, gaps = Describer(descriptors, taken=first.column_names), Gaps()
    described = stream_descriptors(describer, reading.batches(tables), workers, gaps)
    terminal.emit((with_columns(*pair) for pair in described), output, reading.column)
    terminal.say(gaps)
