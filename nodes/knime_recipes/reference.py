"""Writes the manual's node reference from the nodes: python -m knime_recipes.reference"""

from collections.abc import Iterator

import molgauge_estimators
from molgauge import Registry
from molgauge.knime_setup import extension_folder
from molgauge_knime.kit import Category, Choice, Column, Node, Port, Setting, Ticks
from molgauge_knime.nodes import all_nodes

PAGE = extension_folder().parent / "docs" / "knime-nodes.md"
_MOST_CHOICES = 15


def reference() -> str:
    nodes = all_nodes(Registry({"built-in": molgauge_estimators}, installed=False))
    lines = [
        "# KNIME node reference",
        "",
        "Written from the nodes by `python -m knime_recipes.reference`. "
        "[KNIME](knime.md) says how to install and use them.",
    ]
    for category in Category:
        lines += ["", f"## {category.name.title()}", "", category.value]
        described: dict[str, Setting] = {}
        for node in (node for node in nodes if node.category == category):
            lines += _node(node, described)
    return "\n".join(lines) + "\n"


def _node(node: Node, described: dict[str, Setting]) -> Iterator[str]:
    """What an earlier node of the folder has too is only named."""
    yield from ["", f"### {node.name}", "", node.description, "", f"Node id: `{node.id}`.", ""]
    views = [node.view] if node.view else []
    for side, ports in (("Input", node.inputs), ("Output", node.outputs), ("View", views)):
        for port in ports:
            yield f"- {side} **{port.name}**{_how_many(port)}: {port.description}"
    shared = [each for key, each in node.settings.items() if described.get(key) == each]
    if own := [each for each in node.settings.values() if each not in shared]:
        yield from ["", "| Setting | Default | Meaning |", "|---|---|---|", *map(_row, own)]
    if shared:
        yield from ["", f"As above: {', '.join(each.label for each in shared)}."]
    described |= node.settings


def _how_many(port: Port) -> str:
    return " (optional)" * port.optional + " (any number)" * port.many


def _row(setting: Setting) -> str:
    default, meaning = setting.default, setting.help
    if isinstance(default, list | tuple):
        default = ", ".join(default)
    elif isinstance(default, bool):
        default = "on" if default else "off"
    elif isinstance(setting, Column):
        default = "none" if setting.optional else ""
    choices = setting.choices if isinstance(setting, Choice | Ticks) else ()
    if not callable(choices) and 0 < len(choices) <= _MOST_CHOICES:
        meaning += f" Choices: {', '.join(choices)}."
    cells = (str(cell).replace("|", "\\|") for cell in (setting.label, default, meaning))
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
