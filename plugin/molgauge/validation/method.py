"""An estimator with its settings: all that is done again, from nothing, in each fold."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from molgauge.contract import Measurements, MolgaugeError, Prediction, Trainable
from molgauge.models import Evidence, Model
from molgauge.prediction import ModelSource, Predictor
from molgauge.registry import Registry
from molgauge.training import fit_model
from molgauge.validation.dataset import Dataset
from molgauge.workers import Workers
from molgauge_structures import Bools, Kind, Molecules


@dataclass(frozen=True)
class Method:
    estimator: str
    options: Mapping[str, Any] | None
    seed: int
    registry: Registry
    keep_outliers: bool

    @classmethod
    def of(
        cls, dataset: Dataset, estimator: str, options: Mapping[str, Any] | None, seed: int
    ) -> Method:
        return cls(estimator, options, seed, dataset.registry, dataset.keep_outliers)

    @property
    def learns(self) -> bool:
        return issubclass(self.registry.estimator(self.estimator), Trainable)

    def fit(
        self, data: Measurements, calibrate: bool = False, workers: Workers | None = None
    ) -> Predictor:
        """An estimator that does not learn is taken as it ships."""
        name, registry = data.properties[0].name, self.registry
        if not self.learns:
            return Predictor(name, self.estimator, options=self.options, registry=registry)
        model = fit_model(
            data,
            self.estimator,
            self.options,
            seed=self.seed,
            workers=workers,
            calibrate=calibrate,
            keep_outliers=self.keep_outliers,
            registry=registry,
        )
        return Predictor(name, model, registry=registry)


def fitted_predictor(
    dataset: Dataset, model: ModelSource | None, options: Mapping[str, Any] | None
) -> Predictor:
    target = dataset.measured_property
    predictor = Predictor(target.name, model, options=options, registry=dataset.registry)
    [its_own] = predictor.targets
    if target.unit and its_own.unit and its_own.conversion(target.unit) != (1, 0):
        raise MolgaugeError(f"the model predicts in {its_own.unit}, not in {target.unit}")
    return predictor


def values_of(predictor: Predictor, data: Measurements) -> Prediction:
    """Without the property's check, which changes no value."""
    return predictor.assess(data.molecules, data.conditions, check=False)


def model_of(predictor: Predictor, molecules: Molecules) -> Model:
    """The model for plain molecules, unless there are none."""
    return predictor.routes[0].model(Kind(int(molecules.kinds.min()))).model


def models_by_kind(
    predictor: Predictor, molecules: Molecules
) -> Iterator[tuple[Bools, Model, Evidence]]:
    """The rows of each kind, if their model has evidence for the property."""
    route = predictor.routes[0]
    for kind in np.unique(molecules.kinds):
        model = route.model(Kind(kind)).model
        if evidence := model.evidence.get(route.target.name):
            yield molecules.kinds == kind, model, evidence
