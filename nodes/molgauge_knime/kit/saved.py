"""How KNIME saves settings in a workflow."""

from collections.abc import Mapping
from typing import Any

from molgauge_knime.kit.node import Node
from molgauge_knime.kit.settings import Column, ManyColumns, Setting, Ticks

NO_COLUMN = "<none>"
LARGEST = 2**31 - 1


def section_key(title: str) -> str:
    return title.lower().replace(" ", "_")


def saved_default(setting: Setting) -> Any:
    if isinstance(setting, Column) and setting.optional:
        return NO_COLUMN
    return list(setting.default) if isinstance(setting, Ticks | ManyColumns) else setting.default


def saved_settings(node: Node, chosen: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """All of a node's settings by section, at their defaults but for those chosen."""
    if strays := chosen.keys() - node.settings.keys():
        raise KeyError(f"{node.name} has no setting {', '.join(strays)}")
    return {
        section_key(title): {key: chosen.get(key, saved_default(s)) for key, s in section.items()}
        for title, section in node.sections.items()
    }
