"""What the commands that study data share: a file of measurements in, a report out."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import click

from molgauge.cli import options
from molgauge.tables import atomic_path
from molgauge.validation import SPLITS

type Decorator = Callable[[Callable[..., None]], Callable[..., None]]


class _OnlyTryingError(Exception):
    pass


def check_output(destination: str | None, as_json: bool = False) -> None:
    """Before long work, so that none is lost to a mistyped folder."""
    if destination == "-" and as_json:
        raise click.UsageError("standard output takes the rows or the JSON, not both")
    if destination and destination != "-":
        with suppress(_OnlyTryingError), atomic_path(destination):
            raise _OnlyTryingError


def check_page(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    if name is not None and not name.lower().endswith((".html", ".htm")):
        raise click.BadParameter("a report's name ends in .html")
    check_output(name)
    return name


def _together(*decorators: Any) -> Decorator:
    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


measurements = _together(
    click.argument("file"),
    click.option("--target", required=True, metavar="COLUMN", help="The column of measurements."),
    click.option(
        "-p",
        "--property",
        metavar="PROPERTY",
        help="What the target holds, unless its name says so. Any new name is your own.",
    ),
    click.option("--unit", help="The target's unit, such as °C or MPa, if not the property's."),
    options.column,
)
split = _together(
    click.option(
        "--split",
        metavar="HOW",
        help=f"{', '.join(SPLITS)}, or a column of train and test or of folds; k-fold by default.",
    ),
    click.option("--folds", type=int, metavar="K", help="For k-fold; 5 by default."),
    click.option(
        "--test-fraction", type=float, metavar="SHARE", help="For one test set; 0.2 by default."
    ),
)
report = click.option(
    "--report", "page", callback=check_page, metavar="FILE.html", help="Also write a report."
)
