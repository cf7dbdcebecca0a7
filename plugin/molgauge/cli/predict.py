"""`molgauge predict`."""

import os
from collections.abc import Sequence
from typing import Any

import click

import molgauge
from molgauge import Predictor
from molgauge.cli import options, running, sheets, terminal

_CHOICES = ("properties", "model", "unit", "neighbours", "options")


@click.command("predict")
@options.inputs
@options.properties(
    "What to predict, such as n, bp or all. Repeat it for several. By default the refractive "
    "index, or what the model predicts."
)
@options.models
@options.output
@options.column
@options.conditions
@options.blends
@options.unit
@click.option("--brief", is_flag=True, help="Append only each value, its domain and its note.")
@click.option("--neighbours", default=0, metavar="K", help="Add the K nearest measured molecules.")
@options.strict
@options.report
@options.settings
@options.jobs
def command(inputs: Sequence[str], output: str | None, brief: bool, **arguments: Any) -> None:
    """Append predictions to a table.

    INPUT is a file, - for standard input, or names and SMILES typed out. With -o FOLDER/, each
    input file (or each in an input folder) gets an output of its own, and a stopped run can be
    taken up.
    """
    if output and output.endswith(("/", os.sep)):
        if arguments.pop("page"):
            raise click.UsageError("a report is of one table, and -o FOLDER/ writes several")
        kept = "The finished parts are kept, and the same command goes on from them"
        click.get_current_context().meta["if stopped"] = kept
        terminal.say(molgauge.predict_parts(inputs, output, brief=brief, **arguments))
    else:
        choices = {name: arguments.pop(name) for name in _CHOICES}
        predictor = Predictor(**choices, kinds=Predictor.BRIEF_KINDS if brief else None)
        running.append(predictor, inputs, output, show=sheets.show, **arguments)
