"""The nodes that append predictions."""

from abc import abstractmethod
from collections.abc import Iterable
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
from molgauge_knime.controls.conditions import ROW_CONTROLS, predictions
from molgauge_knime.controls.models import MODEL, chosen_shipped, shipped_choice
from molgauge_knime.controls.options import JOBS, option_controls, option_lines, options
from molgauge_knime.controls.structures import MOLECULES, STRUCTURES, pick_structures
from molgauge_knime.kit import (
    Appended,
    Call,
    Category,
    Choice,
    Dialog,
    ModelSpec,
    Node,
    Port,
    Section,
    Table,
    Ticks,
    Value,
)

_ALL = "all"
_AFTER_TRAINING = option_lines(
    "Those of the estimator's options that may change after training. "
    "A changed model has no intervals.",
    advanced=True,
)
_NEIGHBOURS = Value(
    "Neighbours",
    "How many of the nearest measured molecules to add, each with its value and similarity.",
    0,
    minimum=0,
    maximum=Predictor.MOST_NEIGHBOURS,
)


class _Predicting(Node):
    role, category, icon = "Predictor", Category.PREDICT, "predictor"
    inputs: tuple[Port, ...] = (MOLECULES,)
    outputs = (
        Port(
            "Predictions",
            "The same rows and columns and, for each property: the value (`_pred`), its 95 % "
            "interval (`_low`, `_high`), how far to trust it (`_domain`), the estimator "
            "(`_model`), whether the model saw the molecule (`_in_training`), and a `_note`. "
            "A row that cannot be answered has no value, and its note says why.",
        ),
    )

    @abstractmethod
    def controls(self) -> Section:
        """The settings that choose the models."""

    @abstractmethod
    def choice(self, call: Call, *models: Model) -> tuple[list[str], list[ModelSource]]:
        """The properties and the models."""

    def dialog(self) -> Dialog:
        return {
            "Input": STRUCTURES,
            "Prediction": {**self.controls(), "neighbours": _NEIGHBOURS, **JOBS},
            "Conditions": ROW_CONTROLS,
        }

    def configure(self, call: Call, *inputs: Any) -> list[Any]:
        *specs, table = inputs
        pick_structures(call, table)
        predictor = self._predictor(call, [spec.stand_in() for spec in specs])
        return [Appended(table, [predictor.empty().columns(table.kinds)])]

    def execute(self, call: Call, *inputs: Any) -> list[Any]:
        *models, table = inputs
        return [Appended(table, predictions(call, table, self._predictor(call, models)))]

    def _predictor(self, call: Call, models: list[Model]) -> Predictor:
        properties, sources = self.choice(call, *models)
        if not properties:
            raise MolgaugeError("tick at least one property")
        return Predictor(
            properties,
            sources,
            neighbours=call["neighbours"],
            options=options(call, self.settings),
            registry=self.registry,
        )


class PropertyPredictor(_Predicting):
    """Predicts refractive index, boiling point and other properties from structure.

    Tick the properties, and leave the estimator at *best available* or choose one. A polymer is
    a repeat unit with two `*`; a copolymer is its units joined by `.`, with a column of fractions.
    """

    id, name = "property-predictor", "Property Predictor"

    def controls(self) -> Section:
        cards = [shipped.card for shipped in self.registry.shipped]
        offered = [*self.registry.properties.values(), *(p for c in cards for p in c.properties)]
        return {
            "properties": _ticks(offered, [DEFAULT_PROPERTY]),
            "estimator": shipped_choice(self.registry),
            **_AFTER_TRAINING,
        }

    def choice(self, call: Call, *models: Model) -> tuple[list[str], list[ModelSource]]:
        estimator = chosen_shipped(call, self.registry)
        return call["properties"], [estimator] if estimator else []


class EstimatorPredictor(_Predicting):
    def __init__(self, registry: Registry, estimator: type[Estimator]) -> None:
        super().__init__(registry)
        self.estimator = estimator
        self.id, self.name = f"predictor.{estimator.id}", f"{estimator.title} Predictor"

    @property
    def description(self) -> str:
        summary = f"Predicts with the models that come with the estimator {self.estimator.id}."
        return f"{summary}\n\n{self.estimator.description()}"

    def controls(self) -> Section:
        estimator = self.estimator
        cards = [each.card for each in self.registry.shipped if each.card.estimator == estimator.id]
        usual = [
            each.name for each in Predictor(model=estimator.id, registry=self.registry).targets
        ]
        changeable = [
            each for each in options_of(estimator.Options).values() if each.after_training
        ]
        return {
            "properties": _ticks((each for card in cards for each in card.properties), usual),
            **option_controls(changeable, cards[0].options),
        }

    def choice(self, call: Call, *models: Model) -> tuple[list[str], list[ModelSource]]:
        return call["properties"], [self.estimator.id]


class ModelPredictor(_Predicting):
    """Predicts with the model of any Learner or of a Model Reader.

    Every Learner writes the same kind of port, so to swap estimators replace the Learner alone.
    """

    id, name, category = "model-predictor", "Model Predictor", Category.TRAIN
    inputs = (MODEL, MOLECULES)

    def controls(self) -> Section:
        def offered(model: ModelSpec | None, table: Table | None) -> list[str]:
            return [_ALL, *(model.names if model else ())]

        which = Choice("Property", "One of the model's properties, or all.", _ALL, choices=offered)
        return {"property": which, **_AFTER_TRAINING}

    def choice(self, call: Call, *models: Model) -> tuple[list[str], list[ModelSource]]:
        return [call["property"]], list(models)


def _ticks(properties: Iterable[Property], default: list[str]) -> Ticks:
    choices: dict[str, str] = {}
    for each in properties:
        details = "; ".join(filter(None, [each.unit, each.conditions]))
        choices.setdefault(each.name, details or "no unit")
    return Ticks("Properties", "What to predict.", default, choices=choices)
