"""A node's sections as KNIME's parameter groups, and the settings that those hold."""

from typing import Any

import knime.extension as knext

from molgauge_knime.adapter.parameters import parameter
from molgauge_knime.adapter.rules import condition
from molgauge_knime.kit import Column, Node
from molgauge_knime.kit.saved import NO_COLUMN, saved_default, section_key


def parameter_groups(node: Node) -> dict[str, Any]:
    """The attributes of the node's class."""
    parameters = {key: parameter(node, setting) for key, setting in node.settings.items()}
    for key, setting in node.settings.items():
        if setting.when:
            parameters[key].rule(condition(node, parameters, setting.when), knext.Effect.SHOW)
    return {section_key(title): _group(node, title, parameters) for title in node.sections}


def read_settings(node: Node, instance: Any) -> dict[str, Any]:
    settings = {}
    for title, section in node.sections.items():
        group = getattr(instance, section_key(title))
        for key, setting in section.items():
            value = getattr(group, key)
            is_unset = value is None or (isinstance(setting, Column) and value == NO_COLUMN)
            settings[key] = setting.default if is_unset else value
    return settings


def write_settings(node: Node, instance: Any, changed: dict[str, Any]) -> None:
    for title, section in node.sections.items():
        for key in changed.keys() & section.keys():
            setattr(getattr(instance, section_key(title)), key, changed[key])


def _group(node: Node, title: str, parameters: dict[str, Any]) -> Any:
    section = node.sections[title]
    defaults = {key: saved_default(setting) for key, setting in section.items()}
    declare = knext.parameter_group(
        title,
        since_version=node.added_sections.get(title),
        is_advanced=all(setting.advanced for setting in section.values()),
    )
    group = declare(
        type("Section", (), {key: parameters[key] for key in section} | {"__doc__": ""})
    )

    class Tolerant(group):  # type: ignore[misc,valid-type]
        def _validate(self, values: dict[str, Any], version: Any) -> None:
            """KNIME forgives a missing setting by the extension's version. A plugin has its own."""
            super()._validate(defaults | values, version)

    return Tolerant()
