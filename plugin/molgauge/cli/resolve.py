"""`molgauge resolve`."""

from typing import Any

import click

from molgauge import StructureFinder
from molgauge.cli import options, running


@click.command("resolve")
@options.inputs
@options.output
@options.column
@options.jobs
def command(**arguments: Any) -> None:
    """Append the structure of each name or CAS number.

    INPUT is a file, - for standard input, or names typed out.
    """
    running.append(StructureFinder(), **arguments)
