"""`molgauge describe`."""

from collections.abc import Sequence
from typing import Any

import click

from molgauge import Describer
from molgauge.cli import options, running


@click.command("describe")
@options.inputs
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
def command(descriptors: Sequence[str], **arguments: Any) -> None:
    """Append descriptors to a table.

    INPUT is a file, - for standard input, or names and SMILES typed out.
    """
    running.append(Describer(descriptors), **arguments)
