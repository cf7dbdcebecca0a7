"""An estimator with its settings: all that is done again, from nothing, in each fold."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from molgauge.contract import Trainable
from molgauge.models import Model
from molgauge.prediction import Assessment, Predictor, Rows
from molgauge.registry import Registry
from molgauge.training import Measurements, fit_model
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


def assess(predictor: Predictor, molecules: Molecules, celsius: Floats | None = None) -> Assessment:
    return predictor.assess(Rows.of(molecules), celsius)[0]


def model_of(predictor: Predictor, polymers: bool = False) -> Model:
    return predictor.bound(predictor.routes[0], polymers).model
