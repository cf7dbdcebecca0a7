"""`molgauge consensus`."""

from collections.abc import Sequence
from typing import Any

import click

from molgauge.cli import options, terminal
from molgauge.cli.sources import input_batches
from molgauge.combining import DEFAULT_RULE, Consensus
from molgauge.prediction import Reading, Tally, predicted_tables
from molgauge.tables import write_batches
from molgauge.workers import Workers


@click.command("consensus")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option(
    "-m",
    "--model",
    "models",
    multiple=True,
    required=True,
    metavar="MODEL",
    help="An estimator's id or a model file; give two or more.",
)
@click.option("-p", "--property", "name", metavar="PROPERTY", help="What they are to predict.")
@click.option(
    "--rule",
    default=DEFAULT_RULE,
    show_default=True,
    metavar="RULE",
    help="CM0: the mean of all models. CM1: of those that qualify for the molecule. "
    "CM2: those, weighted by their errors on its neighbours. CM3: the best of them.",
)
@options.output
@options.column
@options.temperature
@options.fractions
@options.jobs
def command(
    inputs: Sequence[str],
    models: Sequence[str],
    name: str | None,
    rule: str,
    output: str | None,
    column: str | None,
    temperature: float | str | None,
    fractions: str | None,
    workers: Workers,
) -> None:
    """Append one prediction combined from several models.

    INPUT is a file, - for standard input, or SMILES typed out.
    """
    first, tables = input_batches(inputs, column)
    reading = Reading(column, temperature, fractions).of(first)
    column = str(reading.column)
    consensus, tally = Consensus(models, name, rule, taken=first.column_names), Tally()
    results = predicted_tables(consensus, tables, reading, workers, tally)
    if terminal.is_shown(output):
        rows = [_readable(each, column, consensus) for each in terminal.first_records(results)]
        terminal.show(rows, title=f"{consensus.prefix} (consensus {consensus.rule})")
    else:
        write_batches(results, output, column)
    terminal.say(tally)


def _readable(record: dict[str, Any], column: str, consensus: Consensus) -> dict[str, Any]:
    own = {name.removeprefix(f"{consensus.prefix}_"): cell for name, cell in record.items()}
    answers = [
        f"{label} {own[f'{label}_value']:.5g} ({own[f'{label}_share']:.0%})"
        for label in consensus.labels
        if own[f"{label}_value"] is not None
    ]
    return {
        "structure": str(record[column]).partition("\n")[0],
        "value": own["pred"],
        "interval": None if own["low"] is None else f"{own['low']:.4g} to {own['high']:.4g}",
        "domain": own["domain"],
        "models (share)": "\n".join(answers),
        "note": own["note"],
    }
