"""Options that several subcommands share. Each is named as the Python argument that it sets."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import click

from molgauge import BASES, CONDITIONS, Condition, Workers
from molgauge.tables import atomic_path, check_destination

type Decorator = Callable[[Callable[..., None]], Callable[..., None]]


class _OnlyTryingError(Exception):
    pass


def together(*decorators: Any) -> Decorator:
    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def check_output(
    destination: str | None, source: str | Sequence[str] | None = None, as_json: bool = False
) -> None:
    """Before long work, so that none is lost to a mistyped folder or format."""
    if destination == "-" and as_json:
        raise click.UsageError("standard output takes the rows or the JSON, not both")
    check_destination(destination, source)
    check_writable(destination)


def check_writable(destination: str | None) -> None:
    if destination and destination != "-":
        with suppress(_OnlyTryingError), atomic_path(destination):
            raise _OnlyTryingError


def check_page(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    if name is not None and not name.lower().endswith((".html", ".htm")):
        raise click.BadParameter("a report's name ends in .html")
    check_writable(name)
    return name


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


def condition(each: Condition, in_columns: bool = True) -> Any:
    other = ", ".join(list(each.other_units)[:8])
    by_column = ", or a column. By default a column that is headed so, or else"
    rest = f"{by_column if in_columns else '. By default'} {each.text(each.reference)}"
    return click.option(
        f"--{each.name}",
        metavar="VALUE",
        help=f"A number in {each.unit}, or with a unit ({other}){rest}.",
    )


inputs = click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
sheet = click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
column = together(
    click.option(
        "--column",
        metavar="NAME",
        help="The structure column, if it cannot be told from the others.",
    ),
    sheet,
)
conditions = together(*map(condition, CONDITIONS.values()))
fractions = click.option(
    "--fractions", metavar="LIST", help='Those of every blend, as "0.6;0.4", or a column of them.'
)
blends = together(
    fractions,
    click.option(
        "--basis",
        type=click.Choice(BASES),
        default=BASES[0],
        help="What the fractions are shares of.",
    ),
)
jobs = together(
    click.option(
        "--jobs",
        type=click.IntRange(1),
        callback=_workers,
        metavar="N",
        help="Processes to use; all cores by default.",
    ),
    click.option(
        "--scheduler",
        metavar="ADDRESS",
        is_eager=True,
        expose_value=False,
        callback=lambda context, _, address: context.meta.update(scheduler=address),
        help="Run on the Dask cluster of this scheduler.",
    ),
)
output = click.option(
    "-o", "--output", metavar="FILE", help="Where to write the table; its ending gives the format."
)
models = click.option(
    "-m",
    "--model",
    multiple=True,
    metavar="MODEL",
    help="An estimator's id or a model file; by default the best shipped model.",
)
unit = click.option(
    "--unit",
    multiple=True,
    metavar="UNIT",
    help="Such as °C. It converts each result that it fits.",
)
strict = click.option("--strict", is_flag=True, help="Stop with an error at the first refused row.")
keep_outliers = click.option(
    "--keep-outliers", is_flag=True, help="Train even on gross outliers and repeats that disagree."
)
seed = click.option("--seed", default=0, help="The same seed gives the same result.")
settings = click.option(
    "--set",
    "options",
    multiple=True,
    callback=_settings,
    metavar="OPTION=VALUE",
    help="An option of the estimator; `molgauge list estimators` shows them.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
report = click.option(
    "--report", "page", callback=check_page, metavar="FILE.html", help="Also write a report."
)


def properties(help: str) -> Decorator:
    return click.option(
        "-p", "--property", "properties", multiple=True, metavar="PROPERTY", help=help
    )


def measurements(several: bool = False) -> Decorator:
    """For the commands that read a file of measurements."""
    return together(
        click.argument("file"),
        click.option(
            "--target", multiple=several, required=True, metavar="COLUMN", help="The measurements."
        ),
        click.option(
            "-p",
            "--property",
            "properties" if several else "property",
            multiple=several,
            metavar="PROPERTY",
            help="What the target holds, unless its name says so. Any new name is your own.",
        ),
        click.option(
            "--unit", multiple=several, help="The target's unit, such as °C, if not the property's."
        ),
        column,
        conditions,
    )


split = together(
    click.option(
        "--split",
        metavar="HOW",
        help="k-fold (the default), leave-one-out, random, kennard-stone, scaffold, or a column "
        "of train and test or of folds.",
    ),
    click.option("--folds", type=int, metavar="K", help="For k-fold; 5 by default."),
    click.option(
        "--test-fraction", type=float, metavar="SHARE", help="For one test set; 0.2 by default."
    ),
)
