"""`molgauge library`."""

from pathlib import Path
from typing import Any

import click

from molgauge import Library, Workers
from molgauge.cli import options, terminal
from molgauge.tables import strings_table


@click.command("library")
@click.argument("scaffold")
@click.option(
    "--substituents",
    required=True,
    metavar="FILE",
    help="One a row, such as *OC; [*:2]OC goes on position 2 only. - is standard input.",
)
@click.option(
    "--at-most",
    type=click.IntRange(1),
    metavar="K",
    help="Substitute up to K positions at once, and leave hydrogen on the rest.",
)
@options.output
@options.column
def command(scaffold: str, substituents: str, output: str | None, **arguments: Any) -> None:
    """Put substituents on a scaffold, in every distinct way.

    SCAFFOLD is the SMILES of a molecule or a repeat unit, with its positions marked [*:1], [*:2]
    and so on. Pipe the products into `molgauge predict -`.
    """
    options.check_output(output, substituents)
    library = Library(scaffold, Path(substituents), **arguments)
    for note in library.notes:
        terminal.say(note)
    batches = library.batches(Workers.of(1).progress)
    tables = (strings_table({name: each[name].tolist() for name in each}) for each in batches)
    terminal.emit(tables, output, next(iter(library.first)))
    terminal.say(library)
