"""Writes the manual's node reference from the nodes: python -m knime_recipes.reference"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

import molgauge_estimators
from molgauge import Registry
from molgauge.knime_setup import extension_folder
from molgauge_knime.kit import Category, Choice, Column, Node, Port, Setting, Ticks
from molgauge_knime.nodes import all_nodes

PAGE = extension_folder().parent / "docs" / "knime-nodes.md"
_MOST_CHOICES = 9
_SHARED_BY = 8


def reference() -> str:
    nodes = all_nodes(Registry({"built-in": molgauge_estimators}, installed=False))
    uses = Counter(_row(each) for node in nodes for each in node.settings.values())
    shared = [row for row, count in uses.items() if count >= _SHARED_BY]
    lines = [
        "# KNIME node reference",
        "",
        "Written from the nodes by `python -m knime_recipes.reference`. "
        "[KNIME](knime.md) says how to install and use them. "
        "⚙ marks an advanced setting. Beside a choice stands the value that sets it from a flow "
        "variable; for properties and estimators those are the names that `molgauge list` shows.",
        "",
        "## Shared settings",
        *_table(shared),
    ]
    first: dict[str, Node] = {}
    for category in Category:
        lines += ["", f"## {category.name.title()}", "", category.value]
        for node in (node for node in nodes if node.category == category):
            lines += _node(node, shared, first)
    return "\n".join(lines) + "\n"


def _node(node: Node, shared: Collection[str], first: dict[str, Node]) -> Iterator[str]:
    """`first` holds the node that first had each text, to which later ones point."""
    summary, _, more = node.description.partition("\n\n")
    views = [node.view] if node.view else []
    ports = "\n".join(
        f"- {side} **{port.name}**{_how_many(port)}: {port.description}"
        for side, each in (("Input", node.inputs), ("Output", node.outputs), ("View", views))
        for port in each
    )
    blocks, opening = [], f"{summary} Node id: `{node.id}`."
    for what, text in (("Method", more), ("Ports", ports)):
        if text and (earlier := first.setdefault(text, node)) is not node:
            opening += f" {what}: see [{earlier.name}](#{_anchor(earlier.name)})."
        elif text:
            blocks += ["", text]
    yield from ["", f"### {node.name}", "", opening, *blocks]
    rows = {_row(each): each.label for each in node.settings.values()}
    if own := [row for row in rows if row not in shared]:
        yield from _table(own)
    if labels := [label for row, label in rows.items() if row in shared]:
        yield from ["", f"Shared settings: {', '.join(labels)}."]


def _anchor(heading: str) -> str:
    return re.sub(r"[()]", "", heading.lower()).replace(" ", "-")


def _table(rows: Iterable[str]) -> list[str]:
    return ["", "| Setting | Default | Meaning |", "|---|---|---|", *rows]


def _how_many(port: Port) -> str:
    return " (optional)" * port.optional + " (any number)" * port.many


def _row(setting: Setting) -> str:
    default, meaning = setting.default, setting.help
    entries = setting.choices if isinstance(setting, Choice | Ticks) else {}
    titles = {value: title for value, (title, _) in entries.items()}
    if isinstance(default, list | tuple):
        default = (
            "all" if len(default) == len(entries) > 1 else ", ".join(titles[d] for d in default)
        )
    elif isinstance(setting, Choice):
        default = titles[default]
    elif isinstance(default, bool):
        default = "on" if default else "off"
    elif isinstance(setting, Column):
        default = "none" if setting.optional else ""
    if 1 < len(titles) <= _MOST_CHOICES:
        meaning += f" Choices: {', '.join(f'{t} (`{value}`)' for value, t in titles.items())}."
    label = setting.label + " ⚙" * setting.advanced
    cells = (str(cell).replace("|", "\\|") for cell in (label, default, meaning))
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    PAGE.write_text(reference())
