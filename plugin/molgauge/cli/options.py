"""Options that several subcommands share."""

from collections.abc import Callable, Sequence

import click

from molgauge.workers import Workers


def _settings(context: click.Context, _: click.Parameter, pairs: Sequence[str]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for pair in pairs:
        if "=" not in pair:
            raise click.BadParameter(f"'{pair}' is not OPTION=VALUE")
        name, value = pair.split("=", 1)
        name = name.strip().replace("-", "_")
        if settings.setdefault(name, value) != value:
            raise click.BadParameter(f"{name} is set twice; a list is written {name}=A,B")
    return settings


def _workers(context: click.Context, _: click.Parameter, jobs: int | None) -> Workers:
    scheduler = context.meta.get("scheduler")
    if jobs and scheduler is not None:
        raise click.BadParameter("with --scheduler, the cluster's workers do the work")
    return Workers.of(jobs if scheduler is None else scheduler)


def _number_or_column(
    _: click.Context, __: click.Parameter, text: str | None
) -> float | str | None:
    try:
        return None if text is None else float(text)
    except ValueError:
        return text


column = click.option(
    "--column", metavar="NAME", help="The structure column, if it cannot be told from the others."
)
fractions = click.option(
    "--fractions", metavar="COLUMN", help="Copolymers' weight fractions, as 0.72;0.28."
)
_scheduler = click.option(
    "--scheduler",
    metavar="ADDRESS",
    is_eager=True,
    expose_value=False,
    callback=lambda context, _, address: context.meta.update(scheduler=address),
    help="Run on the Dask cluster of this scheduler.",
)
_jobs = click.option(
    "--jobs",
    "workers",
    type=click.IntRange(1),
    callback=_workers,
    metavar="N",
    help="Processes to use; all cores by default.",
)
output = click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="Where to write the table: CSV, unless the extension says otherwise.",
)
seed = click.option("--seed", default=0, help="The same seed gives the same result.")
settings = click.option(
    "--set",
    "settings",
    multiple=True,
    callback=_settings,
    metavar="OPTION=VALUE",
    help="An option of the estimator; `molgauge list estimators` shows them.",
)
temperature = click.option(
    "--temperature",
    callback=_number_or_column,
    metavar="CELSIUS",
    help="In °C, or the name of a column of temperatures; 20 by default.",
)
unit = click.option(
    "--unit", multiple=True, help="The target's unit, such as °C or MPa, if not the property's."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def jobs[Command: Callable[..., object]](command: Command) -> Command:
    """`--jobs` and `--scheduler`, which reach the command as one argument, `workers`."""
    return _jobs(_scheduler(command))
