"""`molgauge train`."""

import warnings
from pathlib import Path
from typing import Any

import click

from molgauge import DataWarning, Model, report, train
from molgauge.cli import options, terminal


@click.command("train")
@options.measurements(several=True)
@click.option(
    "--estimator",
    metavar="ID",
    help="See `molgauge list estimators`; by default the one marked so.",
)
@click.option("-o", "--output", required=True, metavar="FILE.molgauge", help="The model file.")
@options.settings
@options.keep_outliers
@options.seed
@click.option(
    "--start-from",
    metavar="MODEL",
    help="A model to adapt to these data: a file, or a name from `molgauge list models`.",
)
@options.report
@options.jobs
def command(file: str, output: str, page: str | None, **arguments: Any) -> None:
    """Fit an estimator to measurements, and save the model."""
    if not output.endswith(".molgauge"):
        raise click.BadParameter("a model file's name ends in .molgauge", param_hint="-o")
    options.check_writable(output)
    with warnings.catch_warnings(action="ignore", category=DataWarning):  # the card has them
        model = train(Path(file), **arguments)
    model.save(output)
    if page:
        report(model, page)
    _describe(model)


def _describe(model: Model) -> None:
    for note in model.card.notes:
        terminal.say(note)
    if terminal.is_shown(None):
        for name, table in model.tables.items():
            rows = zip(*table.values(), strict=True)
            terminal.show([dict(zip(table, row, strict=True)) for row in rows], title=name)
    terminal.say("Errors on held-out rows:")
    terminal.report([{"property": name, **scores} for name, scores in model.card.scores.items()])
