"""The controls of a dialog. A setting's key and its section's title are saved in workflows."""

import math
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

from molgauge_knime.kit.rules import Rule
from molgauge_knime.kit.tables import Kind

type Entries = Mapping[str, tuple[str, str]]
"""What can be chosen: for each value that is saved, the title and the description to show."""


@dataclass(frozen=True)
class Setting:
    label: str
    help: str
    """In Markdown."""
    default: Any = ""
    _: KW_ONLY
    advanced: bool = False
    when: tuple[Rule, ...] = ()
    """It applies only while all of these hold."""
    before: tuple[str, Any] | None = None
    """The version that added it, and its value in older workflows if that is not the default."""


@dataclass(frozen=True)
class Value(Setting):
    """A number, a tick box or a line of text, as the default's type says."""

    minimum: float = -math.inf
    maximum: float = math.inf


class Lines(Setting):
    """Several lines of text."""


@dataclass(frozen=True, kw_only=True)
class FilePath(Setting):
    """A path on this computer, which need not exist."""

    extension: str
    to_write: bool = False


@dataclass(frozen=True, kw_only=True)
class Choice(Setting):
    """A drop-down."""

    choices: Entries
    more: Callable[..., Entries] | None = None
    """Further choices, from what is known of each input, which may be None."""


@dataclass(frozen=True, kw_only=True)
class Ticks(Setting):
    """Any number of the choices."""

    choices: Entries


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
"""Sections by title. A workflow saved before a setting was added loads with its default.
One saved before a section was added loads only if `Node.added_sections` names that section."""


def only_when(section: Section, *rules: Rule) -> Section:
    """The same controls, which apply only while these rules hold as well."""
    return {key: replace(each, when=(*each.when, *rules)) for key, each in section.items()}


def advanced(section: Section) -> Section:
    return {key: replace(each, advanced=True) for key, each in section.items()}


def capitalised(words: str) -> str:
    """Unlike `str.capitalize`, it leaves the other capitals alone."""
    return words[:1].upper() + words[1:]


def titled(name: str) -> str:
    """A title for something that declares none."""
    return capitalised(name.replace("_", " ").replace("-", " "))
