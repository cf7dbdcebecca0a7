"""`molgauge compare`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from molgauge import compare, report
from molgauge.cli import options, terminal
from molgauge.validation import Standing


def _by_estimator(_: click.Context, __: click.Parameter, pairs: Sequence[str]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        estimator, _dot, option = name.strip().rpartition(".")
        if not (equals and estimator):
            raise click.BadParameter(f"'{pair}' is not ESTIMATOR.OPTION=VALUE")
        settings.setdefault(estimator, {})[option.replace("-", "_")] = value
    return settings


@click.command("compare")
@options.measurements()
@click.option(
    "--estimator",
    "estimators",
    multiple=True,
    metavar="ID",
    help="An estimator to compare; by default all that apply.",
)
@options.split
@click.option(
    "--set",
    "options",
    multiple=True,
    callback=_by_estimator,
    metavar="ESTIMATOR.OPTION=VALUE",
    help="An option of one estimator, such as graph-machine.hidden=10.",
)
@options.keep_outliers
@options.seed
@options.report
@options.as_json
@options.jobs
def command(file: str, page: str | None, as_json: bool, **arguments: Any) -> None:
    """Rank estimators on your measurements, all on the same folds."""
    result = compare(Path(file), **arguments)
    if page:
        report(result, page)
    if as_json:
        terminal.print_json(result.summary())
    elif terminal.is_shown(None):
        terminal.show([_readable(each) for each in result.ranking if each.rank])
        for each in result.ranking:
            if each.note:
                terminal.say(f"{each.estimator}: {each.note}")
    else:
        terminal.report([each._asdict() for each in result.ranking])
    for message in [*result.notes, result]:
        terminal.say(message)


def _readable(line: Standing) -> dict[str, Any]:
    return {
        "rank": f"{line.rank} ({line.rank_low}-{line.rank_high})",
        "estimator": line.estimator,
        "score": f"{line.score:.3g}",
        "first in": f"{line.chance_best:.0%}",
        "answered": f"{line.answered:.1%}",
        "CPU s": f"{line.seconds:.1f}",
    }
