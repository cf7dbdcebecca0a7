"""The mistakes of a first plugin, each caught with a message that says what to change."""

import inspect
import re
from typing import Any

import pluggy

from molgauge.contract import (
    CONDITIONS,
    TEMPERATURE,
    Descriptor,
    Estimator,
    Property,
    Trainable,
    hooks,
    make_options,
    options_of,
    unknown,
)

_HOOKS = [name for name in vars(hooks) if name.startswith(f"{hooks.PROJECT}_")]


def check_hooks(manager: pluggy.PluginManager, plugin: object) -> None:
    """pluggy would pass over a misspelt or unmarked hook in silence."""
    marks = {name: manager.parse_hookimpl_opts(plugin, name) for name in dir(plugin)}
    if not any(marks.values()):
        raise TypeError("it has no function marked with @molgauge.hookimpl")
    for name, mark in marks.items():
        if mark and not mark.get("optionalhook") and (mark.get("specname") or name) not in _HOOKS:
            raise unknown("hook", name, _HOOKS)
        if not mark and name in _HOOKS and inspect.isroutine(getattr(plugin, name)):
            raise TypeError(f"{name} is not marked with @molgauge.hookimpl")


def id_of(estimator: type[Estimator]) -> str:
    if not (isinstance(estimator, type) and issubclass(estimator, Estimator)):
        raise TypeError(f"{estimator!r} is not a subclass of molgauge.Estimator")
    if not re.fullmatch(r"\w[\w.-]*", getattr(estimator, "id", "")):
        raise TypeError(f"{estimator.__name__} needs an `id` of letters, digits and hyphens")
    if inspect.isabstract(estimator):
        raise TypeError(f"{estimator.id} lacks {', '.join(sorted(estimator.__abstractmethods__))}")
    if isinstance(estimator.predicts, str):
        raise TypeError(f"`predicts` of {estimator.id} must be a tuple, not one text")
    if not issubclass(estimator, Trainable) and not estimator.predicts:
        raise TypeError(f"{estimator.id} has neither a `fit` method nor properties in `predicts`")
    options = options_of(estimator.Options)
    make_options(estimator.Options, {name: each.default for name, each in options.items()})
    for name, each in options.items():
        if each.when and each.when[0] not in options.keys() - {name}:
            raise TypeError(f"`when` of option {name} must name another option of {estimator.id}")
    return estimator.id


def checked[Item](kind: type[Item], item: Any) -> Item:
    if not isinstance(item, kind):
        raise TypeError(f"{item!r:.80} is not a molgauge.{kind.__name__}")
    return item


def name_of(kind: type[Descriptor] | type[Property], item: Any) -> str:
    checked(kind, item)
    for name in getattr(item, "relations", ()):
        if name not in CONDITIONS or name == TEMPERATURE.name:
            raise TypeError(f"{item.name} cannot have a relation for '{name}'")
    return str(item.name)
