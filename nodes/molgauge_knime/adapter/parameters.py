"""Each setting as one of KNIME's parameters."""

import math
from functools import partial
from typing import Any

import knime.extension as knext

from molgauge_knime.adapter.ports import kind_of, spec_in
from molgauge_knime.kit import (
    Choice,
    Column,
    Entries,
    FilePath,
    Lines,
    ManyColumns,
    Node,
    Setting,
    Ticks,
    Value,
)
from molgauge_knime.kit.saved import LARGEST, NO_COLUMN, saved_default


def parameter(node: Node, setting: Setting) -> Any:
    common = {"label": setting.label, "description": setting.help, "is_advanced": setting.advanced}
    with_default = common | {"default_value": saved_default(setting)}
    if setting.before:
        with_default |= {"since_version": setting.before[0]}
        with_default |= {"default_value": partial(_default_in, setting)}
    match setting:
        case Column(kinds=kinds) | ManyColumns(kinds=kinds):
            offer = {"port_index": node.table_port, "column_filter": lambda c: kind_of(c) in kinds}
            if not isinstance(setting, Column):
                return knext.MultiColumnParameter(**common, **offer)
            none = {"include_none_column": True, "default_value": NO_COLUMN}
            return knext.ColumnParameter(**common, **offer, **none if setting.optional else {})
        case Choice():
            return _DropDown(setting, **with_default)
        case Ticks(choices=entries):
            return _OpenSet(enum=knext.EnumParameterOptions("Ticks", dict(entries)), **with_default)
        case FilePath():
            return _FileChooser(setting, **common)
        case Lines():
            return knext.MultilineStringParameter(**with_default)
        case Value(default=bool()):
            return knext.BoolParameter(**with_default)
        case Value(default=int(), minimum=low, maximum=high):
            low, high = (int(end) if abs(end) <= LARGEST else math.inf for end in (low, high))
            return knext.IntParameter(**with_default, **_limits(low, high))
        case Value(default=float(), minimum=low, maximum=high):
            return knext.DoubleParameter(**with_default, **_limits(low, high))
    return knext.StringParameter(**with_default)


class _DropDown(knext.StringParameter):  # type: ignore[misc]
    """With titles, which KNIME's own has only from 5.8. Any text loads, for `configure` to name."""

    def __init__(self, setting: Choice, **details: Any) -> None:
        details["description"] = _described(setting.help, setting.choices)
        super().__init__(choices=lambda context: list(setting.choices), **details)
        self._setting = setting

    def _extract_schema(
        self, extension_version: Any = None, dialog_creation_context: Any = None
    ) -> dict[str, Any]:
        setting, entries = self._setting, dict(self._setting.choices)
        if setting.more and dialog_creation_context:
            more = setting.more(*map(spec_in, dialog_creation_context.get_input_specs()))
            entries |= {value: entry for value, entry in more.items() if value not in entries}
        return {
            "title": setting.label,
            "description": _described(setting.help, entries),
            "oneOf": [{"const": value, "title": title} for value, (title, _) in entries.items()],
        }


class _OpenSet(knext.EnumSetParameter):  # type: ignore[misc]
    def _default_validator(self, value: Any) -> None:
        """A tick whose plugin has gone is kept, for `configure` to name, and costs no settings."""


class _FileChooser(knext.LocalPathParameter):  # type: ignore[misc]
    def __init__(self, setting: FilePath, **details: Any) -> None:
        super().__init__(validator=lambda path: None, **details)
        self._setting = setting

    def _get_options(self, dialog_creation_context: Any) -> dict[str, Any]:
        """Without `isWriter`, Browse has no box in which to name a new file."""
        options = super()._get_options(dialog_creation_context)
        options["fileExtension"] = self._setting.extension
        return dict(options, isWriter=True) if self._setting.to_write else dict(options)


def _described(help: str, entries: Entries) -> str:
    """As KNIME describes a list of ticks."""
    lines = (
        f"- {title}: {description}".removesuffix(": ") for title, description in entries.values()
    )
    return "\n".join([help, "", "**Available options:**", "", *lines])


def _default_in(setting: Setting, version: Any) -> Any:
    since, value = setting.before or ("0.0.0", None)
    return value if version < knext.Version.parse_version(since) else saved_default(setting)


def _limits(low: float, high: float) -> dict[str, float]:
    limits = {"min_value": low, "max_value": high}
    return {name: limit for name, limit in limits.items() if math.isfinite(limit)}
