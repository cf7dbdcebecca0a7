"""`molgauge consensus`."""

from collections.abc import Sequence
from typing import Any

import click

from molgauge import Consensus
from molgauge.cli import options, running, sheets


@click.command("consensus")
@options.inputs
@click.option(
    "-m",
    "--model",
    "models",
    multiple=True,
    required=True,
    metavar="MODEL",
    help="An estimator's id or a model file; give two or more.",
)
@click.option("-p", "--property", "name", metavar="PROPERTY", help="What they are to predict.")
@click.option(
    "--rule",
    default=Consensus.DEFAULT_RULE,
    show_default=True,
    metavar="RULE",
    help="CM0: the mean of all models. CM1: of those that qualify for the molecule. "
    "CM2: those, weighted by their errors on its neighbours. CM3: the best of them.",
)
@options.output
@options.column
@options.conditions
@options.blends
@options.strict
@options.report
@options.jobs
def command(models: Sequence[str], name: str | None, rule: str, **arguments: Any) -> None:
    """Append one prediction combined from several models.

    INPUT is a file, - for standard input, or names and SMILES typed out.
    """
    running.append(Consensus(models, name, rule), show=sheets.show, **arguments)
