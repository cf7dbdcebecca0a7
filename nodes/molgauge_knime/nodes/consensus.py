"""The Consensus node."""

from collections.abc import Sequence
from typing import Any

from molgauge import CONSENSUS_RULES, Consensus, Model
from molgauge_knime.controls.conditions import ROW_CONTROLS
from molgauge_knime.controls.models import (
    chosen_property,
    estimator_entries,
    property_choice,
    shipping_estimators,
)
from molgauge_knime.controls.options import JOBS
from molgauge_knime.controls.results import PREDICTIONS_VIEW, REPORTING
from molgauge_knime.controls.running import predictions
from molgauge_knime.controls.structures import (
    APPENDED_SMILES,
    MOLECULES,
    STRUCTURES,
    pick_structures,
)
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
    "How the models' answers are combined for each molecule.",
    Consensus.DEFAULT_RULE,
    choices=CONSENSUS_RULES,
)


class ConsensusPredictor(Node):
    """Combines two or more models into one prediction.

    Tick shipped models, add a port for each model of your own, or both.
    """

    id, name = "consensus", "Consensus Predictor"
    role, category, icon = "Predictor", Category.PREDICT, "consensus"
    inputs = (MOLECULES, Port("Models", "From Learners or files.", model=True, many=True))
    outputs = (
        Port(
            "Predictions",
            "The columns of a Predictor, and each model's `_value` and `_share`.",
            structures=APPENDED_SMILES,
        ),
    )
    view = PREDICTIONS_VIEW

    def dialog(self) -> Dialog:
        titles = estimator_entries(self.registry, shipping_estimators(self.registry))
        return {
            "Input": STRUCTURES,
            "Consensus": {
                "estimators": Ticks("Shipped models", "Whose to include.", [], choices=titles),
                "property": property_choice(self.registry),
                "consensus_rule": _RULE,
                **REPORTING,
                **JOBS,
            },
            "Conditions": ROW_CONTROLS,
        }

    def configure(self, call: Call, table: Table, models: Sequence[ModelSpec] = ()) -> list[Any]:
        pick_structures(call, table)
        consensus = self._consensus(call, [each.stand_in() for each in models])
        return [Appended(table, [consensus.empty().columns(table.kinds)])]

    def execute(self, call: Call, table: Table, models: Sequence[Model] = ()) -> list[Any]:
        return predictions(call, table, self._consensus(call, models))

    def _consensus(self, call: Call, models: Sequence[Model]) -> Consensus:
        shipped = [self.registry.estimator(name).id for name in call["estimators"]]
        return Consensus(
            [*shipped, *models],
            chosen_property(call),
            call["consensus_rule"],
            registry=self.registry,
        )
