"""The class that a plugin derives from, and the abilities that it may add."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol, runtime_checkable

import numpy as np

from molgauge.contract.conditions import STANDARD_CELSIUS
from molgauge.contract.descriptors import Descriptors
from molgauge.contract.estimates import Answer, Estimates
from molgauge.contract.properties import Property
from molgauge.workers import Workers
from molgauge_structures import Floats, Ints, Molecules

type State = Mapping[str, Any]
"""What was learnt: numbers, text, numeric arrays, and lists and dictionaries of those."""

type DiagnosticTable = Mapping[str, Sequence[Any]]
"""Columns of numbers or text, by name."""


_NONE: Any = None


@dataclass(frozen=True)
class NoOptions:
    pass


class Estimator(ABC):
    """A method of prediction. Its docstring, in Markdown, is its description for users.

    The host makes an instance with an empty `state` to fit, and one with the
    state that `fit` returned to predict.
    """

    id: ClassVar[str]
    title: ClassVar[str] = ""
    """Its name in menus; made from the id by default."""
    Options: ClassVar[type] = NoOptions
    predicts: ClassVar[tuple[str, ...]] = ()
    """The properties that it is limited to. An estimator without `fit` must name them."""
    polymers: ClassVar[bool] = False
    """Whether it understands repeat units. If not, it is never given one."""
    salts: ClassVar[bool] = False
    """Whether it understands ionic liquids, each as one graph that holds all its ions."""
    learns_temperature: ClassVar[bool] = False
    """Whether `fit` uses `Training.celsius` and `Training.weights`, for `predict_at`.

    If not, it gets one row for each molecule, and the host fits one trend with temperature.
    """
    transforms_targets: ClassVar[bool] = False
    """Whether it heeds `Property.logarithmic`. If not, the host gives it the logarithms."""
    multi_target: ClassVar[bool] = False
    """Whether one fit takes several targets, with gaps. If not, each is fitted apart."""

    def __init__(
        self, options: Any, targets: Sequence[Property], state: State, descriptors: Descriptors
    ) -> None:
        self.options = options
        self.targets = tuple(targets)
        self.state = state
        self.descriptors = descriptors

    def __init_subclass__(cls) -> None:
        if "id" in vars(cls) and "title" not in vars(cls):
            cls.title = cls.id.replace("-", " ").title()

    @classmethod
    def description(cls) -> str:
        return inspect.cleandoc(cls.__doc__ or cls.title)

    @abstractmethod
    def predict(self, molecules: Molecules) -> Answer:
        """A value or a `Refusal` for each molecule, or `Estimates` to say more."""


@dataclass(frozen=True)
class Training:
    """Measurements to learn from."""

    molecules: Molecules
    values: Floats
    """Shape (molecules, targets). Only an estimator with `multi_target` meets NaN."""
    seed: int = 0
    workers: Workers = field(default_factory=lambda: Workers(jobs=1))
    start: State | None = None
    """The state of an earlier model to go on from, for an estimator that is `Adaptable`."""
    calibrate: bool = True
    """False if `Fit.held_out` is not needed, so that any work done only for it can be spared."""
    celsius: Floats = _NONE
    """The temperature of each row. A molecule may have many rows."""
    weights: Floats = _NONE
    """Like `values`: how much each counts. Those of one molecule add up to 1, unless given."""

    def __post_init__(self) -> None:
        if self.celsius is _NONE:
            object.__setattr__(self, "celsius", np.full(len(self.values), STANDARD_CELSIUS))
        if self.weights is _NONE:
            object.__setattr__(self, "weights", np.isfinite(self.values).astype(float))

    def folds(self, count: int) -> Ints:
        """A random fold for each row. Repeats and stereoisomers of a molecule share one."""
        keys, group = np.unique(self.molecules.graphs.skeleton_key, return_inverse=True)
        return (np.random.default_rng(self.seed).permutation(len(keys)) % count)[group]


@dataclass(frozen=True)
class Fit:
    """The outcome of training."""

    state: State
    held_out: Estimates | None = None
    """For each training row, what the model would answer had it not seen that row.

    The intervals are calibrated on it. Without it, the host refits on five folds.
    """
    tables: Mapping[str, DiagnosticTable] = field(default_factory=dict)
    """Diagnostics by name, such as `equation` or `VIP`. They hold no training rows."""
    rows: Mapping[str, Floats] = field(default_factory=dict)
    """Diagnostics with a number for each training row, such as `leverage`."""
    left_out: Mapping[int, str] = field(default_factory=dict)
    """The training rows that the method could not use, each with the reason."""
    celsius_range: tuple[float, float] | None = None
    """The temperatures at which the model holds, if the method knows more than its rows show."""
    fitted: Floats | None = None
    """Like `Training.values`: what the finished model answers for its own rows.

    With it, the molecules whose measurements the model reproduces are not judged as new ones.
    """


@runtime_checkable
class Trainable(Protocol):
    def fit(self, training: Training) -> Fit | State:
        """Learn from measurements. Raise `MolgaugeError` if they do not suit the method."""


@runtime_checkable
class Adaptable(Protocol):
    def adapt(self, training: Training) -> Fit | State:
        """Like `fit`, going on from `training.start`."""


@runtime_checkable
class Explainable(Protocol):
    def contributions(self, molecules: Molecules) -> Floats:
        """Shape (atoms of `molecules.graphs`, targets): each atom's share, in the target's unit.

        What the shares leave of the prediction is shown as the baseline.
        """


@runtime_checkable
class TemperatureAware(Protocol):
    def predict_at(self, molecules: Molecules, celsius: Floats) -> Answer:
        """Like `predict`, at a temperature for each molecule."""


@runtime_checkable
class Blending(Protocol):
    def blend(self, units: Molecules, fractions: Floats) -> Floats:
        """Each target's value for the copolymer of these repeat units, by weight fractions."""
