"""The node that inspects a model, and the scores that it shares with the Learners."""

from collections.abc import Mapping
from typing import Any

from molgauge import Model, unknown
from molgauge.tables import record_columns
from molgauge_knime.controls.models import MODEL
from molgauge_knime.kit import (
    Call,
    Category,
    Choice,
    Columns,
    Dialog,
    Entries,
    ModelSpec,
    Node,
    Port,
    titled,
    view_of,
)
from molgauge_knime.kit.models import TYPES

FIT_VIEW = Port("Fit", "The model's held-out errors, plots and diagnostics.")
SCORES = Port("Scores", "For each property, the errors on rows held out in training.")

_SCORES = {"property": str, "unit": str, "rows": int, "answered": float}
_ROWS = {"property": str, "smiles": str, "measured": float, "held_out": float}
_FIRST = "the first"


def scores(model: Model | None = None) -> Columns:
    records = [
        {"property": each.name, "unit": each.unit, **model.card.scores.get(each.name, {})}
        for each in (model.card.properties if model else ())
        if model
    ]
    return record_columns(_SCORES | {"MAE": float, "RMSE": float}, records)


class ModelInspector(Node):
    """Gives a model's equation, its other diagnostics and its training rows as tables.

    What there is depends on the estimator, so the columns are known once the model is trained.
    """

    id, name = "model-inspector", "Property Model Inspector"
    role, category, icon = "Visualizer", Category.TRAIN, "inspector"
    inputs = (MODEL,)
    outputs = (
        Port("Diagnostics", "The chosen table, such as the equation or the VIP scores."),
        Port(
            "Training rows",
            "The measurements that the model carries, each with what was predicted when it was "
            "held out and with diagnostics such as its leverage.",
            structures="smiles",
        ),
        SCORES,
    )
    view = FIT_VIEW

    def dialog(self) -> Dialog:
        def offered(model: ModelSpec | None) -> Entries:
            tables = (model and model.tables) or {}
            return {
                n: (titled(n), f"Its columns: {', '.join(each)}.") for n, each in tables.items()
            }

        first = {_FIRST: ("The first", "The estimator's main table.")}
        how = "What the first output holds."
        which = Choice("Diagnostic table", how, _FIRST, choices=first, more=offered)
        return {"Output": {"table": which}}

    def configure(self, call: Call, model: ModelSpec) -> list[Any]:
        if model.tables is None:
            return [None, None, scores()]
        return [record_columns(_chosen(call, model)[1]), record_columns(_rows(model)), scores()]

    def execute(self, call: Call, model: Model) -> list[Any]:
        spec = ModelSpec.of(model)
        name, types = _chosen(call, spec)
        if not name:
            call.warnings.append(f"This {spec.estimator} model has no diagnostic table.")
        rows = []
        for target, examples in ((n, each.examples) for n, each in model.evidence.items()):
            own = {n: vars(examples)[n] for n in ("smiles", "measured", "held_out")}
            rows += [{"property": target} | r for r in _records({**examples.diagnostics, **own})]
        return [
            record_columns(types, _records(model.tables.get(name, {}))),
            record_columns(_rows(spec), rows),
            scores(model),
            view_of(model),
        ]


def _chosen(call: Call, model: ModelSpec) -> tuple[str, dict[str, type]]:
    """The table's name and the types of its columns. A model may have none."""
    tables = model.tables or {}
    name = next(iter(tables), "") if call["table"] == _FIRST else call["table"]
    if name and name not in tables:
        raise unknown("table", name, tables)
    layout = tables.get(name) or {"note": "str"}
    return name, {heading: TYPES[kind] for heading, kind in layout.items()}


def _rows(model: ModelSpec) -> dict[str, type]:
    return _ROWS | {name: float for name in model.diagnostics or () if name not in _ROWS}


def _records(table: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]
