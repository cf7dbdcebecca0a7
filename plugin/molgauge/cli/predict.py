"""`molgauge predict`."""

import os
from collections.abc import Sequence
from typing import Any

import click

from molgauge.cli import options, terminal
from molgauge.cli.sources import input_batches
from molgauge.prediction import Predictor, Reading, Tally, predicted_tables, write_parts
from molgauge.tables import write_batches
from molgauge.workers import Workers


@click.command("predict")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option(
    "-p",
    "--property",
    "properties",
    multiple=True,
    metavar="PROPERTY",
    help="What to predict, or `all`. By default the refractive index, or what the model predicts.",
)
@click.option(
    "-m",
    "--model",
    "models",
    multiple=True,
    metavar="MODEL",
    help="An estimator's id or a model file; by default the best shipped model.",
)
@options.output
@options.column
@options.temperature
@options.fractions
@click.option("--neighbours", default=0, metavar="K", help="Add the K nearest measured molecules.")
@options.settings
@options.jobs
def command(
    inputs: Sequence[str],
    properties: Sequence[str],
    models: Sequence[str],
    output: str | None,
    column: str | None,
    temperature: float | str | None,
    fractions: str | None,
    neighbours: int,
    settings: dict[str, str],
    workers: Workers,
) -> None:
    """Append predictions to a table.

    INPUT is a file, - for standard input, or SMILES typed out. With -o FOLDER/, each input file
    (or each in an input folder) gets an output of its own, and a stopped run can be taken up.
    """
    predictor = Predictor(properties, models, neighbours=neighbours, options=settings)
    reading = Reading(column, temperature, fractions)
    if output and output.endswith(("/", os.sep)):
        kept = "The finished parts are kept, and the same command goes on from them"
        click.get_current_context().meta["if stopped"] = kept
        terminal.say(write_parts(predictor, inputs, output, reading, workers))
        return
    first, tables = input_batches(inputs, column)
    reading, predictor, tally = reading.of(first), predictor.beside(first.column_names), Tally()
    results = predicted_tables(predictor, tables, reading, workers, tally)
    if terminal.is_shown(output):
        _show(terminal.first_records(results), str(reading.column), predictor)
    else:
        write_batches(results, output, reading.column)
    terminal.say(tally)


def _show(records: list[dict[str, Any]], column: str, predictor: Predictor) -> None:
    """All the columns would not fit on a screen, so each property gets a narrow table."""
    added = list(predictor.empty_columns())
    prefixes = [
        name.removesuffix("_pred") for name in added[:: len(added) // len(predictor.routes)]
    ]
    for prefix in prefixes:
        models = dict.fromkeys(record[f"{prefix}_model"] for record in records)
        rows = [_readable(record, column, prefix) for record in records]
        terminal.show(rows, title=f"{prefix} ({', '.join(models)})")


def _readable(record: dict[str, Any], column: str, prefix: str) -> dict[str, Any]:
    own = {n.removeprefix(f"{prefix}_"): c for n, c in record.items() if n.startswith(prefix)}
    remarks = [own["note"], own["in_training"] and "in the training set"]
    low, high, rank = own["low"], own["high"], 1
    while smiles := own.get(f"neighbour{rank}"):
        remarks.append(f"{smiles} measures {own[f'neighbour{rank}_measured']:.5g}")
        rank += 1
    return {
        "structure": str(record[column]).partition("\n")[0],
        "value": own["pred"],
        "95 % interval": None if low is None else f"{low:.4g} to {high:.4g}",
        "domain": own["domain"],
        "note": "; ".join(filter(None, remarks)),
    }
