"""Settings as KNIME's parameters."""

import math
from functools import partial
from typing import Any

import knime.extension as knext

from molgauge_knime.adapter.ports import kind_of, spec_in
from molgauge_knime.kit import (
    Choice,
    Column,
    FilePath,
    Lines,
    ManyColumns,
    Node,
    Section,
    Setting,
    Ticks,
    Value,
)
from molgauge_knime.kit.saved import LARGEST, NO_COLUMN, saved_default, section_key


def parameter_groups(node: Node) -> dict[str, Any]:
    """The attributes of the node's class."""
    return {section_key(title): _group(node, title, each) for title, each in node.sections.items()}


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


def _group(node: Node, title: str, section: Section) -> Any:
    parameters = {key: _parameter(node, setting) for key, setting in section.items()}
    for key, setting in section.items():
        if setting.when:
            condition = knext.OneOf(parameters[setting.when[0]], list(setting.when[1]))
            parameters[key].rule(condition, knext.Effect.SHOW)
    defaults = {key: saved_default(setting) for key, setting in section.items()}
    group = knext.parameter_group(title)(type("Section", (), {**parameters, "__doc__": ""}))

    class Tolerant(group):  # type: ignore[misc,valid-type]
        def _validate(self, values: dict[str, Any], version: Any) -> None:
            """KNIME forgives a missing setting by the extension's version. A plugin has its own."""
            super()._validate(defaults | values, version)

    return Tolerant()


class _OpenSet(knext.EnumSetParameter):  # type: ignore[misc]
    def _default_validator(self, value: Any) -> None:
        """A tick whose plugin has gone is kept, for `configure` to name, and costs no settings."""


def _parameter(node: Node, setting: Setting) -> Any:
    def make(parameter: type, **details: Any) -> Any:
        return parameter(setting.label, setting.help, is_advanced=setting.advanced, **details)

    with_default = partial(make, default_value=saved_default(setting))
    match setting:
        case Column(kinds=kinds) | ManyColumns(kinds=kinds):
            offer = {"port_index": node.table_port, "column_filter": lambda c: kind_of(c) in kinds}
            if not isinstance(setting, Column):
                return make(knext.MultiColumnParameter, **offer)
            none = {"include_none_column": True, "default_value": NO_COLUMN}
            return make(knext.ColumnParameter, **offer, **none if setting.optional else {})
        case Choice(choices=choices):
            if callable(choices):
                return with_default(knext.StringParameter, choices=partial(_choices, choices))
            return with_default(knext.StringParameter, enum=list(choices))
        case Ticks(choices=described):
            members = {name: (name, description) for name, description in described.items()}
            return with_default(_OpenSet, enum=knext.EnumParameterOptions("Ticks", members))
        case FilePath():
            return make(knext.LocalPathParameter, validator=lambda path: None)
        case Lines():
            return with_default(knext.MultilineStringParameter)
        case Value(default=bool()):
            return with_default(knext.BoolParameter)
        case Value(default=int(), minimum=low, maximum=high):
            low, high = (int(end) if abs(end) <= LARGEST else math.inf for end in (low, high))
            return with_default(knext.IntParameter, **_limits(low, high))
        case Value(default=float(), minimum=low, maximum=high):
            return with_default(knext.DoubleParameter, **_limits(low, high))
    return with_default(knext.StringParameter)


def _limits(low: float, high: float) -> dict[str, float]:
    limits = {"min_value": low, "max_value": high}
    return {name: limit for name, limit in limits.items() if math.isfinite(limit)}


def _choices(choices: Any, context: Any) -> list[str]:
    return list(choices(*map(spec_in, context.get_input_specs())))
