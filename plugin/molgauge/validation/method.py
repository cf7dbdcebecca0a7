"""An estimator with its settings: all that is done again, from nothing, in each fold."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from molgauge.contract import MolgaugeError, Trainable
from molgauge.models import Model
from molgauge.prediction import Assessment, ModelSource, Predictor, Rows
from molgauge.registry import Registry
from molgauge.training import Measurements, fit_model
from molgauge.training.units import conversion
from molgauge.validation.dataset import Dataset
from molgauge.workers import Workers
from molgauge_structures import Floats, Molecules


@dataclass(frozen=True)
class Method:
    estimator: str
    options: Mapping[str, Any] | None
    seed: int
    registry: Registry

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
            registry=registry,
        )
        return Predictor(name, model, registry=registry)


def fitted_predictor(
    dataset: Dataset, model: ModelSource | None, options: Mapping[str, Any] | None
) -> Predictor:
    target = dataset.measured_property
    predictor = Predictor(target.name, model, options=options, registry=dataset.registry)
    its_own = predictor.routes[0].property
    if target.unit and its_own.unit and conversion(its_own, target.unit) != (1, 0):
        raise MolgaugeError(f"the model predicts in {its_own.unit}, not in {target.unit}")
    return predictor


def assess(predictor: Predictor, molecules: Molecules, celsius: Floats | None = None) -> Assessment:
    return predictor.assess(Rows.of(molecules), celsius)[0]


def model_of(predictor: Predictor, polymers: bool | np.bool_ = False) -> Model:
    return predictor.bound(predictor.routes[0], bool(polymers)).model
