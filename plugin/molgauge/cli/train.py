"""`molgauge train`."""

from collections.abc import Sequence
from pathlib import Path

import click

from molgauge.cli import options, study, terminal
from molgauge.models import Model, load_model
from molgauge.reports import report
from molgauge.tables import atomic_path, read_table
from molgauge.training import Measurements, fit_model
from molgauge.workers import Workers


@click.command("train")
@click.argument("file")
@click.option("--estimator", required=True, metavar="ID", help="See `molgauge list estimators`.")
@click.option(
    "--target", multiple=True, required=True, metavar="COLUMN", help="A column of measurements."
)
@click.option(
    "-p",
    "--property",
    "properties",
    multiple=True,
    metavar="PROPERTY",
    help="What each target holds, unless its name says so. Any new name is your own.",
)
@options.unit
@click.option("-o", "--output", required=True, metavar="FILE.molgauge", help="The model file.")
@options.settings
@options.seed
@click.option("--start-from", metavar="FILE.molgauge", help="A model to adapt to these data.")
@study.report
@options.column
@options.jobs
def command(
    file: str,
    estimator: str,
    target: Sequence[str],
    properties: Sequence[str],
    unit: Sequence[str],
    output: str,
    settings: dict[str, str],
    seed: int,
    start_from: str | None,
    page: str | None,
    column: str | None,
    workers: Workers,
) -> None:
    """Fit an estimator to measurements, and save the model."""
    if not output.endswith(".molgauge"):
        raise click.BadParameter("a model file's name ends in .molgauge", param_hint="-o")
    table = read_table(file, column)
    measurements = Measurements.read(table, target, properties, unit=unit, column=column)
    start = load_model(start_from) if start_from else None
    with atomic_path(output) as temporary:  # first, so that no training is lost to a bad folder
        model = fit_model(
            measurements, estimator, settings, seed=seed, workers=workers, start_from=start
        )
        Path(temporary).write_bytes(model.to_bytes())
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
