"""The Consensus node."""

from collections.abc import Sequence
from typing import Any

from molgauge import CONSENSUS_RULES, Consensus, Model
from molgauge_knime.controls.conditions import ROW_CONTROLS, predictions
from molgauge_knime.controls.models import chosen_property, property_choice, shipping_estimators
from molgauge_knime.controls.options import JOBS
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
    Table,
    Ticks,
)

_RULE = Choice(
    "Rule",
    "CM0 is the mean of all models, and CM1 of those that qualify for the molecule. "
    "CM2 weights those by their errors on its neighbours, and CM3 takes the best of them.",
    Consensus.DEFAULT_RULE,
    choices=CONSENSUS_RULES,
)


class ConsensusPredictor(Node):
    """Combines two or more models into one prediction.

    Tick shipped models, add a port for each model of your own, or both.
    """

    id, name = "consensus", "Consensus"
    role, category, icon = "Predictor", Category.PREDICT, "consensus"
    inputs = (MOLECULES, Port("Models", "From Learners or Model Readers.", model=True, many=True))
    outputs = (
        Port("Predictions", "The columns of a Predictor, and each model's `_value` and `_share`."),
    )

    def dialog(self) -> Dialog:
        estimators = self.registry.estimators
        titles = {name: estimators[name].title for name in shipping_estimators(self.registry)}
        return {
            "Input": STRUCTURES,
            "Consensus": {
                "estimators": Ticks("Shipped models", "Whose to include.", [], choices=titles),
                "property": property_choice(self.registry),
                "consensus_rule": _RULE,
                **JOBS,
            },
            "Conditions": ROW_CONTROLS,
        }

    def configure(self, call: Call, table: Table, models: Sequence[ModelSpec] = ()) -> list[Any]:
        pick_structures(call, table)
        consensus = self._consensus(call, [each.stand_in() for each in models])
        return [Appended(table, [consensus.empty().columns(table.kinds)])]

    def execute(self, call: Call, table: Table, models: Sequence[Model] = ()) -> list[Any]:
        return [Appended(table, predictions(call, table, self._consensus(call, models)))]

    def _consensus(self, call: Call, models: Sequence[Model]) -> Consensus:
        shipped = [self.registry.estimator(name).id for name in call["estimators"]]
        return Consensus(
            [*shipped, *models],
            chosen_property(call),
            call["consensus_rule"],
            registry=self.registry,
        )
