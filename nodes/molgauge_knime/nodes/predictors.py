"""The nodes that append predictions."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from molgauge import (
    DEFAULT_PROPERTY,
    Estimator,
    Model,
    ModelSource,
    MolgaugeError,
    Predictor,
    Property,
    Registry,
    options_of,
)
from molgauge_knime.controls.conditions import ROW_CONTROLS
from molgauge_knime.controls.models import (
    MODEL,
    chosen_shipped,
    connected_properties,
    property_entries,
    shipped_choice,
    shipped_properties,
)
from molgauge_knime.controls.options import JOBS, listed, option_controls, option_lines, options
from molgauge_knime.controls.results import (
    OUTPUT,
    PREDICTIONS,
    PREDICTIONS_VIEW,
    conditions_of,
    ticked,
)
from molgauge_knime.controls.running import predictions
from molgauge_knime.controls.structures import MOLECULES, STRUCTURES, pick_structures
from molgauge_knime.kit import (
    Appended,
    Call,
    Category,
    Choice,
    Connected,
    Dialog,
    Node,
    Port,
    Section,
    Ticks,
    Value,
    only_when,
)

_ALL = "all"
_AFTER_TRAINING = option_lines(
    "Those of the estimator's options that may change after training. "
    "A changed model has no intervals."
)
_NEIGHBOURS = Value(
    "Nearest measured molecules to append",
    "Each comes with its value and its similarity.",
    0,
    minimum=0,
    maximum=Predictor.MOST_NEIGHBOURS,
    advanced=True,
)


class _Predicting(Node):
    role, category, icon = "Predictor", Category.PREDICT, "predictor"
    inputs: tuple[Port, ...] = (MOLECULES,)
    outputs, view = (PREDICTIONS,), PREDICTIONS_VIEW
    added_sections = frozendict(Output="0.2.0")

    @abstractmethod
    def controls(self) -> tuple[Section, Section]:
        """The settings that choose the models, and those of the conditions."""

    @abstractmethod
    def choice(self, call: Call, models: list[Model]) -> tuple[list[str], Sequence[ModelSource]]:
        """The properties and the models."""

    def dialog(self) -> Dialog:
        choosing, conditions = self.controls()
        return {
            "Input": STRUCTURES,
            "Prediction": {**choosing, "neighbours": _NEIGHBOURS, **JOBS},
            "Conditions": conditions,
            "Output": OUTPUT,
        }

    def configure(self, call: Call, *inputs: Any) -> list[Any]:
        *specs, table = inputs
        pick_structures(call, table)
        predictor = self._predictor(call, [spec.stand_in() for spec in specs if spec])
        return [Appended(table, [predictor.empty().columns(table.kinds)])]

    def execute(self, call: Call, *inputs: Any) -> list[Any]:
        *models, table = inputs
        return predictions(call, table, self._predictor(call, [each for each in models if each]))

    def _predictor(self, call: Call, models: list[Model]) -> Predictor:
        return Predictor(
            *self.choice(call, models),
            unit=listed(call["units"]),
            kinds=ticked(call, "kinds", "kind of column"),
            neighbours=call["neighbours"],
            options=options(call, self.settings),
            registry=self.registry,
        )

    def _of_own_model(self) -> Section:
        every = {_ALL: ("All", "Every property that the model predicts.")}
        own = partial(connected_properties, self.registry)
        which = Choice("Property", "Which of the model's.", _ALL, choices=every, more=own)
        return {"property": which, **_AFTER_TRAINING}


class PropertyPredictor(_Predicting):
    """Predicts refractive index, density, boiling point and more, from structures or names.

    Tick the properties, and leave the estimator at *Best available* or choose one. A polymer is
    a repeat unit with two `*`. A blend or a copolymer is its components joined by ` + ` or `.`,
    and needs fractions.
    """

    id, name = "property-predictor", "Property Predictor"

    def controls(self) -> tuple[Section, Section]:
        offered = shipped_properties(self.registry)
        choosing = {
            "properties": _ticks(offered, [DEFAULT_PROPERTY]),
            "estimator": shipped_choice(self.registry),
            **_AFTER_TRAINING,
        }
        return choosing, conditions_of(offered)

    def choice(self, call: Call, models: list[Model]) -> tuple[list[str], Sequence[ModelSource]]:
        estimator = chosen_shipped(call, self.registry)
        return ticked(call, "properties", "property"), [estimator] if estimator else []


class EstimatorPredictor(_Predicting):
    inputs = (
        replace(MODEL, description="From this estimator's Learner, or a file.", optional=True),
        MOLECULES,
    )

    def __init__(self, registry: Registry, estimator: type[Estimator]) -> None:
        super().__init__(registry)
        self.estimator, self.keywords = estimator, (estimator.id,)
        self.id, self.name = f"predictor.{estimator.id}", f"{estimator.title} Predictor (molgauge)"
        self._cards = [s.card for s in registry.shipped if s.card.estimator == estimator.id]

    @property
    def description(self) -> str:
        shipped = "the shipped models, or with " * bool(self._cards)
        summary = f"Predicts with {shipped}a model of your own at its optional port."
        return f"{summary}\n\n{self.estimator.description()}"

    def controls(self) -> tuple[Section, Section]:
        if not self._cards:
            return self._of_own_model(), ROW_CONTROLS
        estimator, registry, own = self.estimator, self.registry, Connected(MODEL.name)
        offered = shipped_properties(registry, estimator.id)
        usual = [each.name for each in Predictor(model=estimator.id, registry=registry).targets]
        changeable = [o for o in options_of(estimator.Options).values() if o.after_training]
        shipped = {
            "properties": _ticks(offered, usual),
            **option_controls(changeable, self._cards[0].options),
        }
        choosing = only_when(shipped, Connected(MODEL.name, wanted=False))
        return choosing | only_when(self._of_own_model(), own), conditions_of(offered, own)

    def choice(self, call: Call, models: list[Model]) -> tuple[list[str], Sequence[ModelSource]]:
        for model in models:
            if model.card.estimator != self.estimator.id:
                raise MolgaugeError(
                    f"this node takes only {self.estimator.id} models, and this one is of "
                    f"{model.card.estimator}; the {ModelPredictor.name} takes any"
                )
            return [call["property"]], models
        if not self._cards:
            raise MolgaugeError(f"{self.estimator.title} ships no model; connect its Learner")
        return ticked(call, "properties", "property"), [self.estimator.id]


class ModelPredictor(_Predicting):
    """Predicts with the model of any Learner or of a Property Model Reader.

    Every Learner writes the same kind of port, so to swap estimators replace the Learner alone.
    """

    id, name, category = "model-predictor", "Property Model Predictor", Category.TRAIN
    inputs = (MODEL, MOLECULES)

    def controls(self) -> tuple[Section, Section]:
        return self._of_own_model(), ROW_CONTROLS

    def choice(self, call: Call, models: list[Model]) -> tuple[list[str], Sequence[ModelSource]]:
        return [call["property"]], models


def _ticks(properties: Sequence[Property], default: list[str]) -> Ticks:
    return Ticks("Properties", "What to predict.", default, choices=property_entries(properties))
