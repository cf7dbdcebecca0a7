"""`molgauge list`."""

from itertools import groupby
from typing import Any

import click

from molgauge import LISTINGS, Registry
from molgauge.cli import options, terminal

_JSON_ONLY = {"models": ("conditions", "options", "sources", "answered")}


@click.command("list", epilog=f"KIND is one of: {', '.join(LISTINGS)}.")
@click.argument("kind", type=click.Choice(list(LISTINGS)), metavar="KIND")
@options.as_json
def command(kind: str, as_json: bool) -> None:
    """Show what is installed."""
    registry = Registry.installed()
    records = LISTINGS[kind](registry)
    if as_json:
        terminal.print_json(records)
    elif kind in _SCREENS and terminal.is_shown(None):
        _SCREENS[kind](records)
    else:
        hidden = _JSON_ONLY.get(kind, ())
        for record in records if kind == "estimators" else ():
            record["options"] = [_setting(each) for each in record["options"]]
        terminal.report([{k: v for k, v in row.items() if k not in hidden} for row in records])
    registry.errors()  # warns of any faulty plugin


def _models(records: terminal.Records) -> None:
    marks = {text: str(n) for n, text in enumerate(_distinct(records, "scored_on"), 1)}
    for (name, unit), models in groupby(records, lambda each: (each["property"], each["unit"])):
        rows = [
            {
                "model": each["model"] + " *" * each["default"],
                "for": each["for"].replace(" and ", ", "),
                "rows": f"{each['rows']:,} ({marks[each['scored_on']]})" if "rows" in each else "",
                **_errors(each),
            }
            for each in models
        ]
        terminal.show(rows, f"{name} ({unit})" if unit else name)
    compared = (
        "Each model has its own rows, so these errors do not rank the models. They also differ "
        "from the README's and the benchmarks', which are for fixed sets of test molecules. "
        "`molgauge compare` scores several estimators on the same rows."
    )
    legend = {f"({mark})": [f"The errors are for {text}."] for text, mark in marks.items()}
    terminal.paragraphs({"*": ["The default."], **legend, "": [compared]})


def _errors(model: Any) -> dict[str, str]:
    """A mean says little of a property that spans decades."""
    if "median_percent" in model:
        return {"median error": f"{model['median_percent']:.1f} %"}
    return {name: f"{model[name]:#.3g}".rstrip(".") for name in ("MAE", "RMSE") if name in model}


def _estimators(records: terminal.Records) -> None:
    for record in records:
        terminal.heading(record["id"])
        terminal.paragraphs(
            {
                "About": [record["summary"]],
                "--set": [f"{_setting(each)}  {each['help']}" for each in record["options"]],
            }
        )


def _properties(records: terminal.Records) -> None:
    for each in records:
        terminal.heading(", ".join([each["name"], *each["aliases"]]))
        facts = {
            "Units": ", ".join(filter(None, [each["unit"], *each["other_units"]])),
            "Holds for": each["conditions"],
            "Columns": f"{each['stem']}_pred and so on",
            "Default": each["default"],
        }
        terminal.paragraphs({name: [text] for name, text in facts.items() if text})


def _distinct(records: terminal.Records, name: str) -> list[str]:
    return list(dict.fromkeys(record[name] for record in records if record[name]))


def _setting(option: dict[str, Any]) -> str:
    default = option["default"]
    items = default if isinstance(default, tuple) else [default]
    return f"{option['name']}={','.join(map(str, items))}"


_SCREENS = {"models": _models, "estimators": _estimators, "properties": _properties}
