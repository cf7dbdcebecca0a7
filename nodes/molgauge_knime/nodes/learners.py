"""The nodes that train."""

import warnings
from abc import abstractmethod
from typing import Any

from molgauge import (
    Adaptable,
    DataWarning,
    Estimator,
    Model,
    Registry,
    options_of,
    plan_training,
    train,
)
from molgauge_knime.controls.conditions import MEASURED_AT
from molgauge_knime.controls.models import estimator_choice
from molgauge_knime.controls.options import JOBS, SEED, option_controls, option_lines, options
from molgauge_knime.controls.targets import MEASURED, data_arguments, pick_targets, target_controls
from molgauge_knime.kit import (
    Call,
    Category,
    Dialog,
    ModelSpec,
    Node,
    Port,
    Section,
    Table,
    view_of,
)
from molgauge_knime.nodes.models import FIT_VIEW, SCORES, scores

_START = Port(
    "Start from",
    "A model of the same estimator, to adapt to these measurements.",
    model=True,
    optional=True,
)


class _Learning(Node):
    role, category, icon = "Learner", Category.TRAIN, "learner"
    inputs: tuple[Port, ...] = (MEASURED, _START)
    outputs = (Port("Model", "For a Predictor, or to save or inspect.", model=True), SCORES)
    view = FIT_VIEW
    added_sections = frozendict(Conditions="0.2.0")

    @abstractmethod
    def controls(self) -> Section: ...

    @abstractmethod
    def chosen(self, call: Call) -> type[Estimator]: ...

    def dialog(self) -> Dialog:
        return {
            "Input": target_controls(self.registry, several=True),
            "Training": {**self.controls(), **SEED, **JOBS},
            "Conditions": MEASURED_AT,
        }

    def configure(self, call: Call, table: Table, start: ModelSpec | None = None) -> list[Any]:
        card = plan_training(
            **self._arguments(call, table, start.stand_in() if start else None),
            registry=self.registry,
        )
        return [ModelSpec.planned(card.estimator, card.properties), scores()]

    def execute(self, call: Call, table: Table, start: Model | None = None) -> list[Any]:
        with warnings.catch_warnings(action="ignore", category=DataWarning):  # the card has them
            model = train(
                **self._arguments(call, table, start), **data_arguments(call, table, self.registry)
            )
        call.warnings += model.card.notes
        for name, figures in model.card.scores.items():
            call.variables |= {f"{name}_{figure}": value for figure, value in figures.items()}
        return [model, scores(model), view_of(model)]

    def _arguments(self, call: Call, table: Table, start: Model | None) -> dict[str, Any]:
        estimator = self.chosen(call)
        chosen = {
            "estimator": estimator.id,
            "options": options(call, self.settings),
            "start_from": start,
        }
        return chosen | pick_targets(call, table, self.registry, estimator.predicts)


class Learner(_Learning):
    """Fits any installed estimator to your measurements.

    It offers a plugin's estimators as soon as the plugin is installed, before they have nodes of
    their own. A published method that learns nothing is calibrated on your measurements.
    """

    id, name = "learner", "Property Model Learner"

    def controls(self) -> Section:
        return {
            "estimator": estimator_choice(self.registry),
            **option_lines(
                "The estimator's options, which its own Learner describes.", advanced=False
            ),
        }

    def chosen(self, call: Call) -> type[Estimator]:
        return self.registry.estimator(call["estimator"])


class EstimatorLearner(_Learning):
    def __init__(self, registry: Registry, estimator: type[Estimator]) -> None:
        super().__init__(registry)
        self.estimator, self.keywords = estimator, (estimator.id,)
        self.id, self.name = f"learner.{estimator.id}", f"{estimator.title} Learner (molgauge)"
        if not issubclass(estimator, Adaptable):
            self.inputs = (MEASURED,)

    @property
    def description(self) -> str:
        summary = "Fits this estimator to your measurements."
        return f"{summary}\n\n{self.estimator.description()}"

    def controls(self) -> Section:
        return option_controls(options_of(self.estimator.Options).values())

    def chosen(self, call: Call) -> type[Estimator]:
        return self.estimator
