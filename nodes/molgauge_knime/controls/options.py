"""An estimator's options: as controls where the estimator is known, and else as lines of text."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, get_args

from molgauge import MolgaugeError, Option
from molgauge_knime.kit import Call, Choice, Is, Lines, Section, Setting, Value, titled
from molgauge_knime.kit.saved import LARGEST

_PREFIX = "option_"  # so that no option can take the key of a node's own setting

JOBS: Section = {
    "jobs": Value(
        "Processes (0 for all cores)",
        "How many processes share long work. The result does not depend on it.",
        0,
        minimum=0,
        maximum=1024,
        advanced=True,
    ),
    "scheduler": Value(
        "Dask scheduler",
        "An address such as `tcp://host:8786`, to run on that cluster and not on this computer.",
        "",
        advanced=True,
    ),
}
SEED: Section = {
    "seed": Value(
        "Random seed", "The same seed gives the same result.", 0, 0, LARGEST, advanced=True
    )
}


def option_controls(options: Iterable[Option], defaults: Mapping[str, Any] = {}) -> Section:
    declared, section = {each.name: each for each in options}, {}
    for name, each in declared.items():
        rules = []
        # The control of a list holds text, which cannot be compared with the list's values.
        if each.when and each.when[0] in declared and not get_args(declared[each.when[0]].type):
            rules.append(Is(_PREFIX + each.when[0], each.when[1]))
        control = _control(each, defaults.get(name, each.default))
        section[_PREFIX + name] = replace(control, advanced=each.advanced, when=tuple(rules))
    return section


def option_lines(help: str, advanced: bool = True) -> Section:
    how = "One `name=value` a line, as with `--set` on the command line."
    return {
        "options": Lines(
            "Options of the estimator (name=value)", f"{help} {how}", advanced=advanced
        )
    }


def options(call: Call, settings: Mapping[str, Setting]) -> dict[str, Any]:
    """Those that were typed, or whose controls were moved from their defaults."""
    given = {
        key.removeprefix(_PREFIX): call[key]
        for key, setting in settings.items()
        if key.startswith(_PREFIX) and call[key] != setting.default
    }
    return given | {name.replace("-", "_"): value for name, value in _typed(call)}


def options_by_estimator(call: Call) -> dict[str, dict[str, str]]:
    given: dict[str, dict[str, str]] = {}
    for name, value in _typed(call):
        estimator, _, option = name.rpartition(".")
        if not estimator:
            raise MolgaugeError(f"Options: say whose option '{name}' is, as in mlr.{name}")
        given.setdefault(estimator, {})[option.replace("-", "_")] = value
    return given


def listed(text: str) -> list[str]:
    """What a line of text holds between semicolons."""
    return [part.strip() for part in text.split(";")] if text.strip() else []


def _typed(call: Call) -> Iterator[tuple[str, str]]:
    for line in filter(str.strip, call.settings.get("options", "").splitlines()):
        name, equals, value = line.partition("=")
        if not equals:
            raise MolgaugeError(f"Options: '{line}' is not name=value")
        yield name.strip(), value.strip()


def _control(option: Option, default: Any) -> Setting:
    label = option.label
    help = f"{(option.help or label).removesuffix('.')}."
    if option.since:
        help += f" Added in version {option.since}."
    if get_args(option.type):
        among = f", from {', '.join(option.choices)}" if option.choices else ""
        return Value(
            label, f"{help} Separate several with commas{among}.", ", ".join(map(str, default))
        )
    value = option.type(default)
    if option.choices and option.type is str:
        entries = option.choices
        if not isinstance(entries, Mapping):
            entries = {each: (titled(each), "") for each in entries}
        return Choice(label, help, value, choices=entries)
    if option.type in (int, float) and not abs(value) <= LARGEST:
        return Value(label, help, str(value))  # KNIME saves no infinity, and 32-bit integers
    return Value(label, help, value, option.minimum, option.maximum)
