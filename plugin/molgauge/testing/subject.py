"""An estimator under test: the models that are made of it, and ways to ask them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from molgauge.commands.predict import predict
from molgauge.contract import STANDARD_CELSIUS, Estimator, Measurements, Property, Trainable
from molgauge.inputs import InputTable
from molgauge.models import Model
from molgauge.prediction import BoundModel
from molgauge.registry import Registry
from molgauge.testing.probes import SPELLINGS
from molgauge.training import fit_model, read_measurements
from molgauge.workers import Jobs, Workers
from molgauge_structures import Molecules

LIQUIDS = Path(__file__).with_name("handbook.csv")
"""Measured liquids, from the CRC Handbook and other handbooks through the `chemicals` package
1.5.2 (Caleb Bell, MIT)."""


@dataclass(frozen=True, repr=False)
class Subject:
    estimator: str
    registry: Registry
    options: Mapping[str, Any]
    data: Any
    targets: Sequence[str]
    structures: Sequence[str]
    _answers: dict[Model, Any] = field(default_factory=dict, init=False)

    @property
    def kind(self) -> type[Estimator]:
        return self.registry.estimator(self.estimator)

    @property
    def is_trainable(self) -> bool:
        return issubclass(self.kind, Trainable)

    @cached_property
    def spellings(self) -> list[tuple[str, ...]]:
        return [*SPELLINGS, *((structure,) for structure in self.structures)]

    @cached_property
    def probes(self) -> list[str]:
        return [first for first, *_ in self.spellings]

    @cached_property
    def models(self) -> list[Model]:
        """One that is trained here, if it can be, and all that are shipped."""
        shipped = [s.model for s in self.registry.shipped if s.card.estimator == self.estimator]
        return [self.train(calibrate=True), *shipped] if self.is_trainable else shipped

    @cached_property
    def first_fit(self) -> Model:
        """What further fits must repeat."""
        return self.train()

    def measurements(self) -> Measurements:
        targets = self.targets or self.kind.predicts[:1] or ["refractive_index"]
        if self.data is not None:
            return read_measurements(self.data, targets, registry=self.registry)
        liquids = InputTable.of(LIQUIDS)
        properties = [self.registry.property(target, or_new=True) for target in targets]
        columns = {each.name: _values(each, liquids) for each in properties}
        table = {"smiles": liquids.structures(), **columns}
        return read_measurements(table, list(columns), registry=self.registry)

    def train(
        self,
        measurements: Measurements | None = None,
        workers: Workers | None = None,
        calibrate: bool = False,
    ) -> Model:
        return fit_model(
            measurements or self.measurements(),
            self.estimator,
            self.options,
            workers=workers,
            calibrate=calibrate,
            registry=self.registry,
        )

    def ask(
        self, model: Model, structures: Sequence[str], celsius: Sequence[float] = (), jobs: Jobs = 1
    ) -> Any:
        """The host's answer, as a frame without the structures."""
        table = {"smiles": structures, "celsius": celsius or [STANDARD_CELSIUS] * len(structures)}
        answer = predict(
            table, "all", model, temperature="celsius", jobs=jobs, registry=self.registry
        )
        return answer.drop(columns=[*table, "structure_used"])

    def answers(self, model: Model) -> Any:
        """To the probes, in one batch."""
        if model not in self._answers:
            self._answers[model] = self.ask(model, self.probes)
        return self._answers[model]

    def instances(self, model: Model) -> list[tuple[Estimator, Molecules]]:
        """Each fit of a model, with a new batch of those probes that the host would pass it."""
        probes, card = Molecules.parse(self.probes), model.card
        graphs, bound = probes.graphs, BoundModel(model, self.registry)
        instances = []
        for part in model.parts:
            passed = np.isin(probes.kinds, card.kinds)
            if part.elements is not None:
                passed[graphs.molecule[~np.isin(graphs.element, part.elements)]] = False
            estimator = bound.part(part.targets[0].name).estimator
            instances.append((estimator, Molecules(probes.take(passed).smiles[:])))
        return instances


def _values(target: Property, liquids: InputTable) -> Any:
    """For a property that the table lacks, the refractive indices are moved into its range.

    The kit tests no accuracy, so any values that follow the structure will do.
    """
    if target.stem in liquids.names:
        return liquids.cells(target.stem)
    indices = np.array(liquids.cells("refractive_index"), float)
    low, high = np.clip(target.typical, *target.possible)
    if not np.isfinite(low):
        low = min(0, high - 10)
    share = (indices - indices.min()) / np.ptp(indices)
    return low + (0.25 + share / 2) * (high - low if np.isfinite(high) else 10)
