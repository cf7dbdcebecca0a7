"""The Explain node."""

from collections import Counter
from functools import partial
from typing import Any

import numpy as np

from molgauge import Model, Verdict
from molgauge.explanation import NEIGHBOURS, Explainer, Explanation, contribution_columns
from molgauge.prediction import Batch, Tally
from molgauge.prediction.predictor import MOST_NEIGHBOURS
from molgauge.prediction.streaming import stream_columns
from molgauge_knime.controls.conditions import CONDITIONS, batches, report_tally
from molgauge_knime.controls.models import (
    chosen_property,
    chosen_shipped,
    property_choice,
    shipped_choice,
)
from molgauge_knime.controls.options import JOBS
from molgauge_knime.controls.structures import MOLECULES, STRUCTURES, pick_structures
from molgauge_knime.kit import (
    Appended,
    Call,
    Category,
    Columns,
    Dialog,
    ModelSpec,
    Node,
    Port,
    Table,
    Value,
)
lazy from molgauge.reports.explanation import explanation_report

_PIECE_ROWS = 200


class Explain(Node):
    """Shows what lies behind each prediction.

    That is each atom's contribution, the interval, the reasons for the domain and the nearest
    measured molecules. To explain a model of your own, add the model port.
    """

    id, name = "explain", "Explain"
    role, category, icon = "Visualizer", Category.PREDICT, "explain"
    inputs = (MOLECULES, Port("Model", "In place of a shipped one.", model=True, optional=True))
    outputs = (
        Port("Predictions", "The same rows and columns, and those of a Predictor."),
        Port(
            "Contributions",
            "A row for each atom and one for the baseline, which add up to the prediction. "
            "`row_id` joins them to the first output.",
        ),
    )
    view = Port("Explanations", "The first 50 rows, drawn with their atoms' contributions.")

    def dialog(self) -> Dialog:
        how_many = "How many of the nearest measured molecules the view shows."
        return {
            "Input": STRUCTURES,
            "Explanation": {
                "property": property_choice(self.registry),
                "estimator": shipped_choice(self.registry),
                "neighbours": Value("Neighbours", how_many, NEIGHBOURS, 0, MOST_NEIGHBOURS),
                **JOBS,
            },
            "Conditions": CONDITIONS,
        }

    def configure(self, call: Call, table: Table, model: ModelSpec | None = None) -> list[Any]:
        pick_structures(call, table)
        explainer = self._explainer(call, table, model.stand_in() if model else None)
        return [Appended(table, [explainer.predictor.empty_columns()]), _contributions(table, [])]

    def execute(self, call: Call, table: Table, model: Model | None = None) -> list[Any]:

        found: list[Explanation] = []
        task = partial(_explained, self._explainer(call, table, model))
        work = ((None, batch) for batch in batches(call, table))
        streamed = stream_columns(
            task, work, call.workers, found.extend, "Explaining", table.rows, _PIECE_ROWS
        )
        predicted = Appended(table, [columns for _, columns in streamed])
        refusals = Counter(each.reasons[0] for each in found if each.domain == "refused")
        report_tally(call, Tally(Counter(Verdict[each.domain.upper()] for each in found), refusals))
        call.warnings += dict.fromkeys(remark for each in found for remark in each.remarks)
        return [predicted, _contributions(table, found), explanation_report(found)]

    def _explainer(self, call: Call, table: Table, model: Model | None) -> Explainer:
        return Explainer(
            chosen_property(call),
            model or chosen_shipped(call, self.registry),
            taken=table.kinds,
            neighbours=call["neighbours"],
            registry=self.registry,
        )


def _explained(explainer: Explainer, batch: Batch) -> tuple[Columns, list[Explanation]]:
    explanations, columns = explainer.explain(batch)
    return columns, explanations


def _contributions(table: Table, found: list[Explanation]) -> Columns:
    columns = contribution_columns(found)
    return {"row_id": np.array(table.row_ids(), object)[columns["row"] - 1], **columns}
