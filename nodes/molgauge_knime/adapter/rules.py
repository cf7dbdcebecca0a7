"""Rules as the conditions under which KNIME's dialog shows a control."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import knime.extension as knext

from molgauge_knime.kit import AnyOf, Column, Connected, IsNot, Node, Rule, Ticks
from molgauge_knime.kit.saved import NO_COLUMN


def condition(node: Node, parameters: Mapping[str, Any], rules: Sequence[Rule]) -> Any:
    """That all the rules hold. `parameters` are the node's, by key."""

    def converted(rule: Rule) -> Any:
        if isinstance(rule, AnyOf):
            return knext.Or(*map(converted, rule.rules))
        if isinstance(rule, Connected):
            index = [port.name for port in node.inputs].index(rule.port)
            return knext.DialogContextCondition(
                lambda context: (context.get_input_specs()[index] is not None) == rule.wanted
            )
        setting, values = node.settings[rule.key], list(rule.values)
        if isinstance(setting, Column) and "" in values:
            values.append(NO_COLUMN)
        schema: Any = {"enum": values} if values else {"not": {}}  # an empty `enum` is invalid
        schema = {"not": schema} if isinstance(rule, IsNot) else schema
        is_list = isinstance(setting, Ticks)
        return _Matches(parameters[rule.key], {"contains": schema} if is_list else schema)

    return knext.And(*map(converted, rules))


class _Matches(knext.Condition):  # type: ignore[misc]
    """A parameter's value fits a JSON schema. KNIME's own conditions cannot say "not"."""

    def __init__(self, parameter: Any, schema: dict[str, Any]) -> None:
        self._parameter, self._schema = parameter, schema

    def to_dict(self, find_scope: Callable[[Any], Any], ctx: Any) -> dict[str, Any]:
        return {"scope": str(find_scope(self._parameter)), "schema": self._schema}
