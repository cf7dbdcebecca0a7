"""`molgauge evaluate`."""

import math
from pathlib import Path
from typing import Any

import click

from molgauge import Evaluation, evaluate, report
from molgauge.cli import options, terminal
from molgauge.tables import with_columns, write_batches
from molgauge.validation import STATISTICS


@click.command("evaluate")
@options.measurements()
@click.option(
    "-m",
    "--model",
    metavar="MODEL",
    help="A fitted model to score: an estimator's id or a file; by default the best shipped.",
)
@click.option("--estimator", metavar="ID", help="An estimator to train and validate instead.")
@options.split
@click.option(
    "--permutations", type=int, metavar="N", help="For y-randomisation; up to 20 by default, or 0."
)
@options.settings
@options.keep_outliers
@options.seed
@click.option("-o", "--output", metavar="FILE", help="Also write each row with its prediction.")
@options.report
@options.as_json
@options.jobs
def command(
    file: str, output: str | None, page: str | None, as_json: bool, **arguments: Any
) -> None:
    """Score a model, or train and validate an estimator, on measurements."""
    options.check_output(output, file, as_json)
    result = evaluate(Path(file), **arguments)
    if page:
        report(result, page)
    if output:
        rows = with_columns(result.dataset.table.table, result.columns())
        write_batches([rows], output, result.dataset.structure_column)
    if as_json:
        terminal.print_json(result.summary())
    elif output != "-":
        _print(result)
    for message in [*result.notes, result]:
        terminal.say(message)


def _print(result: Evaluation) -> None:
    is_shown = terminal.is_shown(None)
    sides = {"held_out": result.held_out, "training": result.training}
    terminal.report(
        [
            {"statistic": label if is_shown else name}
            | {s: each[name] for s, each in sides.items()}
            for name, label in STATISTICS.items()
            if not is_shown or not all(math.isnan(each[name]) for each in sides.values())
        ]
    )
    if is_shown:
        terminal.show([each._asdict() for each in result.criteria])
