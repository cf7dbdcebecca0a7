"""`molgauge match`."""

from pathlib import Path
from typing import Any

import click

from molgauge import CONDITIONS, IndexMatcher, Matches
from molgauge.cli import options, terminal
from molgauge.tables import strings_table, with_columns, write_batches

_SHOWN = 20


@click.command("match")
@click.argument("target", type=float)
@click.option(
    "--from", "shelf", metavar="FILE", help="Your own liquids; by default, common solvents."
)
@options.together(*(options.condition(each, in_columns=False) for each in CONDITIONS.values()))
@click.option(
    "--top",
    type=click.IntRange(1),
    metavar="N",
    help=f"Keep the N best; a terminal shows {_SHOWN}.",
)
@options.output
@options.column
def command(
    target: float, shelf: str | None, top: int | None, output: str | None, **arguments: Any
) -> None:
    """List the liquids and miscible pairs whose refractive index is TARGET."""
    options.check_output(output, shelf)
    is_shown = terminal.is_shown(output)
    matcher = IndexMatcher(top or (_SHOWN if is_shown else None))
    found = matcher(target, None if shelf is None else Path(shelf), **arguments)
    for note in found.notes:
        terminal.say(note)
    if is_shown:
        _show(found)
    else:
        columns = dict(found.columns())
        first = strings_table({"name_1": columns.pop("name_1").tolist()})
        write_batches([with_columns(first, columns)], output, "smiles_1")
    terminal.say(found)


def _show(found: Matches) -> None:
    """All the columns would not fit on a screen."""
    cells = {n.removeprefix("refractive_index_"): c.tolist() for n, c in found.columns().items()}
    records = [
        {
            "liquid 1": cells["name_1"][row],
            "liquid 2": cells["name_2"][row],
            "1 by mass": f"{100 * cells['mass_fraction_1'][row]:.2f} %",
            "by volume": f"{100 * cells['volume_fraction_1'][row]:.2f} %",
            "n": f"{cells['pred'][row]:.4f} ± {(cells['high'][row] - cells['low'][row]) / 2:.4f}",
            "domain": cells["domain"][row],
        }
        for row in range(len(found))
    ]
    if records:
        terminal.show(records)
    for row, note in enumerate(cells["note"], 1):
        if note:
            terminal.say(f"Row {row}: {note}")
