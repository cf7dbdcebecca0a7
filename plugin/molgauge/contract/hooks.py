"""The hooks through which a plugin lists what it brings."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pluggy

from molgauge.contract.descriptors import Descriptor
from molgauge.contract.estimates import Refusal
from molgauge.contract.estimator import Estimator
from molgauge.contract.measurements import Measurements
from molgauge.contract.properties import Property

PROJECT = "molgauge"
hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


@dataclass(frozen=True)
class Resolver:
    """Turns text that is no structure, such as a name or a registry number, into one."""

    name: str
    resolve: Callable[[Sequence[str]], Iterable[str | Refusal | None]]
    """For each text: a SMILES, a `Refusal`, or None if it does not know the text."""
    homonyms: frozenset[str] = frozenset()
    """Its names that are also valid SMILES. They are read as SMILES, with a note."""
    recognises: Callable[[str], object] | None = None
    """A quick test of whether a text is of its kind, for a resolver that is slow to ask.

    It serves to find the column of names. Without one, `resolve` is called on single cells.
    """
    usual_names: Callable[[], Mapping[str, str]] | None = None
    """Gives names by canonical SMILES, with which notes speak of a blend's components."""


@hookspec
def molgauge_estimators() -> Iterable[type[Estimator]]:
    """Estimator classes."""
    raise NotImplementedError


@hookspec
def molgauge_models() -> Iterable[Path]:
    """Model files that come with the plugin."""
    raise NotImplementedError


@hookspec
def molgauge_descriptors() -> Iterable[Descriptor]:
    """Descriptors, for `describe` and for any estimator that takes them by name."""
    raise NotImplementedError


@hookspec
def molgauge_properties() -> Iterable[Property]:
    """Properties, with their units and limits."""
    raise NotImplementedError


@hookspec
def molgauge_resolvers() -> Iterable[Resolver]:
    """Ways from text to structure. A plugin's are asked before the built-in ones."""
    raise NotImplementedError


@hookspec
def molgauge_measurements() -> Iterable[Measurements]:
    """Measured values, to show beside predictions. A plugin's go before the built-in ones."""
    raise NotImplementedError
