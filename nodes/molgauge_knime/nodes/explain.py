"""The Explain node."""

from typing import Any

from molgauge import Explainer, Explanation, Model, Predictor
from molgauge_knime.controls.conditions import ROW_CONTROLS
from molgauge_knime.controls.models import (
    OWN_MODEL,
    chosen_property,
    chosen_shipped,
    property_choice,
    shipped_choice,
)
from molgauge_knime.controls.options import JOBS
from molgauge_knime.controls.running import report_tally, run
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
    Columns,
    Connected,
    Dialog,
    ModelSpec,
    Node,
    Port,
    Table,
    Value,
    only_when,
    view_of,
)


class Explain(Node):
    """Shows what lies behind each prediction.

    That is each atom's contribution, the interval, the reasons for the domain and the nearest
    measured molecules. To explain a model of your own, add the model port.
    """

    id, name = "explain", "Prediction Explainer"
    role, category, icon = "Visualizer", Category.PREDICT, "explain"
    inputs = (MOLECULES, OWN_MODEL)
    outputs = (
        Port(
            "Predictions",
            "The same rows and columns, and those of a Predictor.",
            structures=APPENDED_SMILES,
        ),
        Port(
            "Contributions",
            "A row for each atom and one for the baseline, which add up to the prediction. "
            "`row_id` joins them to the first output.",
        ),
    )
    view = Port("Explanations", "The first 50 rows, drawn with their atoms' contributions.")

    def dialog(self) -> Dialog:
        how_many = "How many the view shows."
        return {
            "Input": STRUCTURES,
            "Explanation": {
                "property": property_choice(self.registry),
                **only_when(
                    {"estimator": shipped_choice(self.registry)}, Connected(OWN_MODEL.name, False)
                ),
                "neighbours": Value(
                    "Nearest measured molecules",
                    how_many,
                    Explainer.NEIGHBOURS,
                    0,
                    Predictor.MOST_NEIGHBOURS,
                ),
                **JOBS,
            },
            "Conditions": ROW_CONTROLS,
        }

    def configure(self, call: Call, table: Table, model: ModelSpec | None = None) -> list[Any]:
        pick_structures(call, table)
        explainer = self._explainer(call, model.stand_in() if model else None)
        return [
            Appended(table, [explainer.empty().columns(table.kinds)]),
            _contributions(table, []),
        ]

    def execute(self, call: Call, table: Table, model: Model | None = None) -> list[Any]:
        started = run(call, table, self._explainer(call, model))
        results = [result for _, result in started]
        found = [*result.explanations for result in results]
        report_tally(call, started.tally)
        call.warnings += dict.fromkeys(remark for each in found for remark in each.remarks)
        predicted = Appended(table, [result.columns(table.kinds) for result in results])
        return [predicted, _contributions(table, found), view_of(found)]

    def _explainer(self, call: Call, model: Model | None) -> Explainer:
        source = model or chosen_shipped(call, self.registry)
        return Explainer(
            chosen_property(call), source, neighbours=call["neighbours"], registry=self.registry
        )


def _contributions(table: Table, found: list[Explanation]) -> Columns:
    return table.with_row_ids(Explanation.contributions(found))
