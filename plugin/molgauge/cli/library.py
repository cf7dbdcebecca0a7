"""`molgauge library`."""

import click

from molgauge.cli import options, terminal
from molgauge.enumeration import Library, substituent_cells
from molgauge.inputs import TYPED_COLUMN
from molgauge.progress import ProgressBar
from molgauge.tables import read_table, strings_table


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
def command(
    scaffold: str, substituents: str, at_most: int | None, output: str | None, column: str | None
) -> None:
    """Put substituents on a scaffold, in every distinct way.

    SCAFFOLD is the SMILES of a molecule or a repeat unit, with its positions marked [*:1], [*:2]
    and so on. Pipe the products into `molgauge predict -`.
    """
    cells = substituent_cells(read_table(substituents, column), column)
    library = Library(scaffold, cells, at_most)
    for note in library.notes:
        terminal.say(note)
    batches = library.batches(ProgressBar())
    tables = (strings_table({name: each[name].tolist() for name in each}) for each in batches)
    terminal.emit(tables, output, TYPED_COLUMN)
    terminal.say(library)
