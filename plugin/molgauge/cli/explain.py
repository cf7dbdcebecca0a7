"""`molgauge explain`."""

import math
from collections.abc import Iterator
from typing import Any

import click

from molgauge import Explainer, Explanation, explain, report
from molgauge.cli import options, terminal


@click.command("explain")
@click.argument("structure")
@click.option(
    "-p",
    "--property",
    metavar="PROPERTY",
    help="By default the refractive index, or what the model predicts.",
)
@click.option("-m", "--model", metavar="MODEL", help="An estimator's id or a model file.")
@click.option(
    "-o",
    "--output",
    callback=options.check_page,
    metavar="FILE.html",
    help="Write a page with the structures drawn.",
)
@options.conditions
@options.blends
@click.option(
    "--neighbours", default=Explainer.NEIGHBOURS, metavar="K", help="How many neighbours to show."
)
@options.as_json
def command(structure: str, output: str | None, as_json: bool, **arguments: Any) -> None:
    """Show what lies behind one prediction.

    That is each atom's contribution, the interval, the reasons for the domain and the nearest
    measured molecules. Piped, the contributions are CSV and the rest goes to standard error.
    """
    found = explain(structure, **arguments)
    if output:
        report(found, output)
    if as_json:
        terminal.print_json(found.as_dict())
        return
    is_shown = terminal.is_shown(None)
    click.echo(terminal.wrapped("\n".join(_lines(found))), err=not is_shown)
    if not output:
        columns = Explanation.contributions([found])
        names = ["smiles"] * (bool(found.units) or not is_shown) + ["atom", "group", "contribution"]
        rows = zip(*(columns[each].tolist() for each in names), strict=True)
        if records := [dict(zip(names, row, strict=True)) for row in rows]:
            terminal.report(records)


def _lines(found: Explanation) -> Iterator[str]:
    when = f" at {found.at}" if found.at else ""
    yield f"{found.smiles or 'No structure'}: {found.target.label}{when}, by {found.estimator}"
    if not math.isnan(found.value):
        interval = f"95 % interval {found.low:.5g} to {found.high:.5g}"
        yield f"  value: {found.value:.5g} ({'no interval' if math.isnan(found.low) else interval})"
    yield f"  domain: {found.domain}{', in the training set' if found.in_training else ''}"
    yield from (f"    {reason}" for reason in found.reasons)
    yield from (f"  {name}: {value:.4g}" for name, value in found.details.items())
    if found.neighbours:
        yield "  nearest measured:"
    for each in found.neighbours:
        yield f"    {each.measured:<8.5g} similarity {each.similarity:.2f}  {each.smiles}"
    yield from (f"  note: {remark}" for remark in found.remarks)
    for fraction, unit in found.units:
        yield f"{fraction:.1%} is this component:"
        yield from _lines(unit)
