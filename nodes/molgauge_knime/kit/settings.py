"""The controls of a dialog. A setting's key and its section's title are saved in workflows."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from molgauge_knime.kit.tables import Kind


@dataclass(frozen=True)
class Setting:
    label: str
    help: str
    """In Markdown."""
    default: Any = ""
    _: KW_ONLY
    advanced: bool = False
    when: tuple[str, Sequence[str]] | None = None
    """It is shown only while that drop-down of its section has one of those values."""


@dataclass(frozen=True)
class Value(Setting):
    """A number, a tick box or a line of text, as the default's type says."""

    minimum: float = -math.inf
    maximum: float = math.inf


class Lines(Setting):
    """Several lines of text."""


class FilePath(Setting):
    """A path on this computer, which need not exist."""


@dataclass(frozen=True, kw_only=True)
class Choice(Setting):
    """A drop-down. A function is given what is known of each input, which may be None."""

    choices: Sequence[str] | Callable[..., Sequence[str]]


@dataclass(frozen=True, kw_only=True)
class Ticks(Setting):
    """Any number of the choices."""

    choices: Mapping[str, str]
    """The description of each."""


@dataclass(frozen=True, kw_only=True)
class Column(Setting):
    """The name of a column, or nothing."""

    kinds: tuple[Kind, ...]
    optional: bool = False


@dataclass(frozen=True, kw_only=True)
class ManyColumns(Setting):
    default: Any = ()
    kinds: tuple[Kind, ...]


type Section = dict[str, Setting]
type Dialog = dict[str, Section]
"""Sections by title. A workflow saved before a setting was added loads with its default,
but one saved before a section was added does not load."""
