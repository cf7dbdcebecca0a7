"""The nodes that read, write and inspect models."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from molgauge import Model, MolgaugeError, Shipped, load_model, unknown
from molgauge.tables import record_columns
from molgauge_knime.controls.models import MODEL
from molgauge_knime.kit import (
    Call,
    Category,
    Choice,
    Columns,
    Dialog,
    FilePath,
    ModelSpec,
    Node,
    Port,
    Value,
    view_of,
)
from molgauge_knime.kit.models import TYPES

FIT_VIEW = Port("Fit", "The model's held-out errors, plots and diagnostics.")
SCORES = Port("Scores", "For each property, the errors on rows held out in training.")

_SCORES = {"property": str, "unit": str, "rows": int, "answered": float}
_ROWS = {"property": str, "smiles": str, "measured": float, "held_out": float}
_FILE, _FIRST = "a file", "the first"


def scores(model: Model | None = None) -> Columns:
    records = [
        {"property": each.name, "unit": each.unit, **model.card.scores.get(each.name, {})}
        for each in (model.card.properties if model else ())
        if model
    ]
    return record_columns(_SCORES | {"MAE": float, "RMSE": float}, records)


class ModelReader(Node):
    """Reads a model file, or gives one of the models that come with molgauge.

    The files are those of the Model Writer, of `molgauge train` and of Python.
    Reading one never runs code from it.
    """

    id, name = "model-reader", "Model Reader"
    role, category, icon = "Source", Category.TRAIN, "reader"
    outputs = (Port("Model", "For a Model Predictor, or for a Learner to adapt.", model=True),)

    def dialog(self) -> Dialog:
        source = Choice("Model", "A file, or a shipped model.", _FILE, choices=self._sources())
        path = FilePath("File", "A `.molgauge` file.", when=("source", [_FILE]))
        return {"Input": {"source": source, "path": path}}

    def configure(self, call: Call) -> list[Any]:
        return [ModelSpec.of(self._model(call))]

    def execute(self, call: Call) -> list[Any]:
        return [self._model(call)]

    def _shipped(self) -> dict[str, Shipped]:
        """By a name that starts with the estimator, as two plugins may name files alike."""
        found: dict[str, Shipped] = {}
        for each in self.registry.shipped:
            estimator, stem = each.card.estimator, each.name
            found.setdefault(stem if stem.startswith(estimator) else f"{estimator}-{stem}", each)
        return found

    def _sources(self) -> list[str]:
        return [_FILE, *self._shipped()]

    def _model(self, call: Call) -> Model:
        if call["source"] == _FILE:
            return load_model(_path(call))
        if call["source"] not in self._sources():
            raise unknown("shipped model", call["source"], self._shipped())
        return self._shipped()[call["source"]].model


class ModelWriter(Node):
    """Saves a model as a file.

    The Model Reader, `molgauge predict -m` and `molgauge.load_model` all read it.
    """

    id, name = "model-writer", "Model Writer"
    role, category, icon = "Sink", Category.TRAIN, "writer"
    inputs = (MODEL,)

    def dialog(self) -> Dialog:
        return {
            "Output": {
                "path": FilePath("File", "Its name ends in `.molgauge`, which is added if absent."),
                "overwrite": Value("Overwrite", "Replace the file if it exists.", False),
            }
        }

    def configure(self, call: Call, model: ModelSpec) -> list[Any]:
        self._destination(call)
        return []

    def execute(self, call: Call, model: Model) -> list[Any]:
        path = self._destination(call)
        model.save(path)
        call.variables["model_file"] = str(path)
        return []

    def _destination(self, call: Call) -> Path:
        path = _path(call)
        if path.is_dir():
            raise MolgaugeError(f"{path} is a folder; name a file in it")
        path = path if path.suffix == ".molgauge" else path.with_name(f"{path.name}.molgauge")
        if not path.parent.is_dir():
            raise MolgaugeError(f"no such folder: {path.parent}")
        if path.exists() and not call["overwrite"]:
            raise MolgaugeError(f"{path} exists; tick Overwrite, or choose another name")
        return path


class ModelInspector(Node):
    """Gives a model's equation, its other diagnostics and its training rows as tables.

    What there is depends on the estimator, so the columns are known once the model is trained.
    """

    id, name = "model-inspector", "Model Inspector"
    role, category, icon = "Visualizer", Category.TRAIN, "inspector"
    inputs = (MODEL,)
    outputs = (
        Port("Diagnostics", "The chosen table, such as the equation or the VIP scores."),
        Port(
            "Training rows",
            "The measurements that the model carries, each with what was predicted when it was "
            "held out and with diagnostics such as its leverage.",
        ),
        SCORES,
    )
    view = FIT_VIEW

    def dialog(self) -> Dialog:
        def offered(model: ModelSpec | None) -> list[str]:
            return [_FIRST, *((model and model.tables) or ())]

        which = Choice("Table", "Which of the estimator's tables.", _FIRST, choices=offered)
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


def _path(call: Call) -> Path:
    if not call["path"]:
        raise MolgaugeError("choose a file")
    path = Path(call["path"]).expanduser()
    if not path.is_absolute():
        raise MolgaugeError(f"give the whole path of {path}: KNIME has no current folder")
    return path
