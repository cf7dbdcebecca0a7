"""The four hooks through which a plugin lists what it brings."""

from collections.abc import Iterable
from pathlib import Path

import pluggy

from molgauge.contract.estimator import Estimator
from molgauge.contract.properties import Descriptor, Property

PROJECT = "molgauge"
hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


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
