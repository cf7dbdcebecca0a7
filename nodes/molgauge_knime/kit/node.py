"""The class that every node derives from."""

import inspect
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from molgauge import MolgaugeError, Progress, Registry, Workers
from molgauge_knime.kit.rules import holds
from molgauge_knime.kit.settings import Column, Dialog, ManyColumns, Setting
from molgauge_knime.kit.tables import Table
lazy from molgauge import report


class Category(Enum):
    """The folders of the node repository, with their descriptions."""

    PREDICT = "Predict properties with the models that come with molgauge and its plugins."
    TRAIN = "Fit estimators to your own measurements, and use, keep and inspect the models."
    VALIDATE = "Check measurements, validate a model, and compare estimators."
    STRUCTURES = "Find, describe and enumerate structures."


@dataclass(frozen=True)
class Port:
    name: str
    description: str
    _: KW_ONLY
    model: bool = False
    """Whether it carries a model, and not a table."""
    optional: bool = False
    """An input that the user may add. Without it the node gets None."""
    many: bool = False
    """An input that the user may add any number of times. The node gets a list."""
    structures: str = "$^"
    """For an output, a pattern for the names of the new columns that hold SMILES."""

    def holds_structures(self, name: str) -> bool:
        return bool(re.fullmatch(self.structures, name))


class Cancelled(BaseException):
    """Like Ctrl-C, it passes the handlers that let work go on after one estimator has failed."""


@dataclass
class Call:
    """One `configure` or `execute`: the settings going in, and the messages coming out."""

    settings: dict[str, Any]
    """By key. What `configure` writes here is saved, which is how a column gets picked."""
    progress: Progress = Workers.progress
    data_folder: Path | None = None
    """The workflow's own, which KNIME names only for `execute`."""
    warnings: list[str] = field(default_factory=list)
    variables: dict[str, int | float | str] = field(default_factory=dict)
    """Flow variables for later nodes, which get the prefix `molgauge_`."""

    def __getitem__(self, key: str) -> Any:
        return self.settings[key]

    @property
    def workers(self) -> Workers:
        scheduler = self.settings.get("scheduler", "").strip()
        return Workers(self.settings.get("jobs") or None, self.progress, scheduler or None)


def view_of(result: Any) -> Callable[[], str]:
    """Draws the host's report when it is called, which is after the tables are written."""
    return partial(report, result)


class Node(ABC):
    """Its docstring, in Markdown, is its description for users; the first line stands alone.

    Both steps return one item for each output port. A table is `Appended` or new `Columns`,
    without rows in `configure`, or None if its columns cannot be known yet. A model is a
    `ModelSpec` in `configure`. `execute` ends with a function that gives the view's HTML, if any.
    """

    id: str
    """Saved in workflows, so it never changes."""
    name: str
    role: str
    """KNIME's node type, which gives the colour: `Learner`, `Predictor`, `Source` and so on."""
    category: Category
    icon: str
    inputs: tuple[Port, ...] = ()
    outputs: tuple[Port, ...] = ()
    view: Port | None = None
    keywords: tuple[str, ...] = ()
    """Further words by which a search of the node repository finds it."""
    added_sections: Mapping[str, str] = frozendict()
    """Sections that the node did not always have, each with the version that added it."""

    def __init__(self, registry: Registry) -> None:
        self.registry = registry

    @property
    def description(self) -> str:
        return inspect.cleandoc(type(self).__doc__ or "")

    @abstractmethod
    def dialog(self) -> Dialog: ...

    @abstractmethod
    def configure(self, call: Call, /, *args: Any, **kwargs: Any) -> Sequence[Any]:
        """Check the settings against each input's `Table` or `ModelSpec`."""

    @abstractmethod
    def execute(self, call: Call, /, *args: Any, **kwargs: Any) -> Sequence[Any]:
        """Work on each input's `Table` or `Model`, after `configure` has passed."""

    @cached_property
    def sections(self) -> Dialog:
        return self.dialog()

    @cached_property
    def settings(self) -> dict[str, Setting]:
        return {key: each for section in self.sections.values() for key, each in section.items()}

    @property
    def table_port(self) -> int:
        """The input whose columns the dialog offers."""
        return [port.model for port in self.inputs].index(False)

    def in_effect(self, settings: Mapping[str, Any], inputs: Sequence[Any]) -> dict[str, Any]:
        """The settings, with those that the dialog hides at their defaults."""
        ports = zip(self.inputs, inputs, strict=True)
        connected = [port.name for port, given in ports if given is not None]
        return {
            key: settings[key] if all(holds(r, settings, connected) for r in s.when) else s.default
            for key, s in self.settings.items()
        }

    def check_columns(self, call: Call, inputs: Sequence[Any]) -> None:
        """A dialog offers only fitting columns, but the table may have changed since."""
        for key, setting in self.settings.items():
            if isinstance(setting, Column | ManyColumns) and call[key]:
                table: Table = inputs[self.table_port]
                for name in call[key] if isinstance(setting, ManyColumns) else [call[key]]:
                    if name not in table.kinds:
                        raise MolgaugeError(f"{setting.label}: the table has no column '{name}'")
                    if table.kinds[name] not in setting.kinds:
                        wanted = " or ".join(kind.value for kind in setting.kinds)
                        raise MolgaugeError(f"{setting.label}: '{name}' does not hold {wanted}")
