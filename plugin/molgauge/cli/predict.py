"""`molgauge predict`."""

import os
from collections.abc import Sequence
from typing import Any

import click

import molgauge
from molgauge import Prediction, Predictor, Results
from molgauge.cli import options, running, terminal

_CHOICES = ("properties", "model", "unit", "neighbours", "options")


@click.command("predict")
@options.inputs
@click.option(
    "-p",
    "--property",
    "properties",
    multiple=True,
    metavar="PROPERTY",
    help="What to predict, or `all`. By default the refractive index, or what the model predicts.",
)
@click.option(
    "-m",
    "--model",
    multiple=True,
    metavar="MODEL",
    help="An estimator's id or a model file; by default the best shipped model.",
)
@options.output
@options.column
@options.conditions
@options.blends
@click.option("--unit", multiple=True, help="Such as °C. It converts every result that it fits.")
@click.option("--brief", is_flag=True, help="Append only each value, its domain and its note.")
@click.option("--neighbours", default=0, metavar="K", help="Add the K nearest measured molecules.")
@options.settings
@options.jobs
def command(inputs: Sequence[str], output: str | None, brief: bool, **arguments: Any) -> None:
    """Append predictions to a table.

    INPUT is a file, - for standard input, or names and SMILES typed out. With -o FOLDER/, each
    input file (or each in an input folder) gets an output of its own, and a stopped run can be
    taken up.
    """
    if output and output.endswith(("/", os.sep)):
        kept = "The finished parts are kept, and the same command goes on from them"
        click.get_current_context().meta["if stopped"] = kept
        terminal.say(molgauge.predict_parts(inputs, output, brief=brief, **arguments))
    else:
        choices = {name: arguments.pop(name) for name in _CHOICES}
        predictor = Predictor(**choices, kinds=Predictor.BRIEF_KINDS if brief else None)
        running.append(predictor, inputs, output, show=show, **arguments)


def show(cells: list[str], results: Results) -> None:
    """All the columns would not fit on a screen, so each property gets a narrow table."""
    for target, prediction in results:
        rows = [{"structure": cell, **_readable(prediction, row)} for row, cell in enumerate(cells)]
        for name, values in results.members.items():
            for record, (value, share) in zip(rows, values.tolist(), strict=False):
                record[f"{name} (share)"] = f"{value:.5g} ({share:.0%})" if value == value else ""
        terminal.show(
            rows, title=f"{target.stem} ({', '.join(dict.fromkeys(prediction.estimators))})"
        )


def _readable(prediction: Prediction, row: int) -> dict[str, Any]:
    low, high = prediction.low[row], prediction.high[row]
    remarks = [
        *prediction.reasons[row],
        *["in the training set"] * int(prediction.in_training[row]),
    ]
    remarks += [
        f"{each.smiles} measures {each.measured:.5g}" for each in prediction.neighbours[row]
    ]
    return {
        "value": prediction.values[row],
        "95 % interval": f"{low:.4g} to {high:.4g}" if low == low else None,
        "domain": molgauge.Verdict(prediction.verdicts[row]).name.lower(),
        "note": "; ".join(remarks),
    }
