"""`molgauge list`."""

from typing import Any

import click

from molgauge import LISTINGS, Registry
from molgauge.cli import options, terminal

_JSON_ONLY = {"models": ("conditions", "options", "sources", "answered")}


@click.command("list")
@click.argument("kind", type=click.Choice(list(LISTINGS)))
@options.as_json
def command(kind: str, as_json: bool) -> None:
    """Show what is installed. A model's errors are those on its held-out rows."""
    registry = Registry.installed()
    records = LISTINGS[kind](registry)
    if as_json:
        terminal.print_json(records)
    elif kind == "estimators" and terminal.is_shown(None):
        for record in records:
            click.echo(f"{click.style(record['id'], bold=True)}: {record['summary']}")
            for each in record["options"]:
                click.echo(f"    --set {_setting(each)}  {each['help']}")
    else:
        hidden = _JSON_ONLY.get(kind, ())
        for record in records if kind == "estimators" else ():
            record["options"] = [_setting(each) for each in record["options"]]
        terminal.report([{k: v for k, v in row.items() if k not in hidden} for row in records])
    registry.errors()  # warns of any faulty plugin


def _setting(option: dict[str, Any]) -> str:
    default = option["default"]
    items = default if isinstance(default, tuple) else [default]
    return f"{option['name']}={','.join(map(str, items))}"
