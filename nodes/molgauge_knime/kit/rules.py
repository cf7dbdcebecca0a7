"""When a control applies. One that does not is hidden, and counts as being at its default."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Is:
    """Another setting has one of these values. Of several ticks, one is enough."""

    key: str
    values: Collection[Any]


@dataclass(frozen=True)
class IsNot:
    """Another setting has a value besides these. Of several ticks, one is enough."""

    key: str
    values: Collection[Any]


@dataclass(frozen=True)
class Connected:
    """Something is connected to an optional input or, if not `wanted`, nothing is."""

    port: str
    wanted: bool = True


@dataclass(frozen=True)
class AnyOf:
    rules: tuple[Rule, ...]


type Rule = Is | IsNot | Connected | AnyOf


def holds(rule: Rule, settings: Mapping[str, Any], connected: Collection[str]) -> bool:
    match rule:
        case AnyOf(rules):
            return any(holds(each, settings, connected) for each in rules)
        case Connected(port, wanted):
            return (port in connected) == wanted
    value = settings[rule.key]
    ticks = value if isinstance(value, list | tuple) else [value]
    return any((each in rule.values) == isinstance(rule, Is) for each in ticks)
