"""An estimator's options: one frozen dataclass, from which help texts and dialogs are made."""

import dataclasses
import math
import numbers
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, get_args, get_type_hints

from molgauge.errors import MolgaugeError, unknown

_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_KINDS = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}


@dataclass(frozen=True)
class Option:
    """One field of an options dataclass."""

    name: str
    type: Any
    """`int`, `float`, `bool`, `str`, or a `tuple[..., ...]` of one of them."""
    default: Any
    help: str = ""
    choices: tuple[str, ...] | Mapping[str, tuple[str, str]] = ()
    """The values that it may take. A mapping gives each a title and a description for dialogs."""
    minimum: float = -math.inf
    maximum: float = math.inf
    since: str | None = None
    """The version of the plugin that added it, so that workflows saved before then still load."""
    after_training: bool = False
    """Whether a fitted model can be used with another value."""
    title: str = ""
    """Its name in dialogs; made from the name by default."""
    unit: str = ""
    advanced: bool = False
    """Whether it is so seldom changed that a dialog shows it only on request."""
    when: tuple[str, tuple[Any, ...]] | None = None
    """Another option, and the values of that one under which this one has an effect."""

    @property
    def label(self) -> str:
        """Such as `Cut-off (Å)`."""
        title = self.title or self.name.replace("_", " ").capitalize()
        return f"{title} ({self.unit})" if self.unit else title

    def convert(self, value: Any) -> Any:
        """Check a value, which may be text: `24`, `true`, or `6,8,10` for a tuple."""
        if not get_args(self.type):
            return self._convert_one(self.type, value)
        if isinstance(value, str):
            value = [item.strip() for item in re.split("[,;]", value) if item.strip()]
        items = [value] if isinstance(value, numbers.Number) else value
        return tuple(self._convert_one(get_args(self.type)[0], item) for item in items)

    def _convert_one(self, kind: Any, value: Any) -> Any:
        try:
            converted = _TRUTH[str(value).lower()] if kind is bool else kind(str(value))
        except KeyError, ValueError:
            raise MolgaugeError(f"option {self.name} takes {_KINDS[kind]}, not '{value}'") from None
        if self.choices and converted not in self.choices:
            raise unknown(self.name, str(converted), self.choices)
        if kind in (int, float) and not self.minimum <= converted <= self.maximum:
            limits = f"from {self.minimum:g} to {self.maximum:g}"
            raise MolgaugeError(f"option {self.name} takes a number {limits}, not {value}")
        return converted


def option[Value](default: Value, help: str, **details: Any) -> Value:
    """Declare a field of an options dataclass.

    Args:
        default: Its value unless the user gives another.
        help: What it does, in a sentence or two.
        **details: Further fields of `Option`, such as `minimum`, `title` or `advanced`.

    >>> @dataclass(frozen=True)
    ... class Options:
    ...     reach: float = option(6.0, "Atoms further apart are ignored.", unit="Å")
    >>> options_of(Options)["reach"].label
    'Reach (Å)'
    """
    return dataclasses.field(default=default, metadata={"help": help, **details})


def options_of(options_class: type) -> dict[str, Option]:
    types = get_type_hints(options_class)
    return {
        field.name: Option(field.name, types[field.name], field.default, **field.metadata)
        for field in dataclasses.fields(options_class)
    }


def make_options(options_class: type, values: Mapping[str, Any]) -> Any:
    """An instance of the dataclass, from checked values."""
    known = options_of(options_class)
    for name in values:
        if name not in known:
            raise unknown("option", name, known)
    return options_class(**{name: known[name].convert(value) for name, value in values.items()})
