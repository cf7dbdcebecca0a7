"""`molgauge explain`."""

import math
from collections.abc import Iterator

import click

from molgauge.cli import options, study, terminal
from molgauge.explanation import NEIGHBOURS, Explanation, contribution_columns, explain
from molgauge.reports import report
from molgauge.reports.page import label


@click.command("explain")
@click.argument("smiles")
@click.option(
    "-p",
    "--property",
    "name",
    metavar="PROPERTY",
    help="By default the refractive index, or what the model predicts.",
)
@click.option("-m", "--model", metavar="MODEL", help="An estimator's id or a model file.")
@click.option(
    "-o",
    "--output",
    callback=study.check_page,
    metavar="FILE.html",
    help="Write a page with the structures drawn.",
)
@click.option("--temperature", type=float, metavar="CELSIUS", help="In °C; 20 by default.")
@click.option("--fractions", metavar="LIST", help="A copolymer's weight fractions, as 0.72;0.28.")
@click.option("--neighbours", default=NEIGHBOURS, metavar="K", help="How many neighbours to show.")
@options.as_json
def command(
    smiles: str,
    name: str | None,
    model: str | None,
    output: str | None,
    temperature: float | None,
    fractions: str | None,
    neighbours: int,
    as_json: bool,
) -> None:
    """Show what lies behind one prediction.

    That is each atom's contribution, the interval, the reasons for the domain and the nearest
    measured molecules. Piped, the contributions are CSV and the rest goes to standard error.
    """
    found = explain(
        smiles, name, model, temperature=temperature, fractions=fractions, neighbours=neighbours
    )
    if output:
        report(found, output)
    if as_json:
        terminal.print_json(found.as_dict())
        return
    is_shown = terminal.is_shown(None)
    click.echo("\n".join(_lines(found)), err=not is_shown)
    if not output:
        columns = contribution_columns([found])
        names = ["smiles"] * (bool(found.units) or not is_shown) + ["atom", "group", "contribution"]
        rows = zip(*(columns[each].tolist() for each in names), strict=True)
        if records := [dict(zip(names, row, strict=True)) for row in rows]:
            terminal.report(records)


def _lines(found: Explanation) -> Iterator[str]:
    when = f" at {found.celsius:g} °C" if found.target.varies_with_temperature else ""
    yield f"{found.smiles or 'No structure'}: {label(found.target)}{when}, by {found.estimator}"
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
        yield f"{fraction:.1%} by weight is the unit of this polymer:"
        yield from _lines(unit)
