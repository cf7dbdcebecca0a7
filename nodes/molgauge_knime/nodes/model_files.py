"""The nodes that read and write models."""

from pathlib import Path
from typing import Any

from molgauge import Model, MolgaugeError, Shipped, load_model, unknown
from molgauge_knime.controls.models import MODEL
from molgauge_knime.kit import (
    Call,
    Category,
    Choice,
    Dialog,
    FilePath,
    Is,
    ModelSpec,
    Node,
    Port,
    Value,
    capitalised,
)

_FILE, _EXTENSION = "a file", "molgauge"
_WHERE = (
    "Give its whole path, or just a name such as `index.molgauge` for a file in the workflow's "
    "data area, which goes with the workflow when you share it."
)


class ModelReader(Node):
    """Reads a model file, or gives one of the models that come with molgauge.

    The files are those of the Property Model Writer, of `molgauge train` and of Python.
    Reading one never runs code from it.
    """

    id, name = "model-reader", "Property Model Reader"
    role, category, icon = "Source", Category.TRAIN, "reader"
    outputs = (Port("Model", "For a Predictor, or for a Learner to adapt.", model=True),)

    def dialog(self) -> Dialog:
        entries = {_FILE: ("A file", "A model that you or a colleague saved.")}
        entries |= {name: self._entry(name, each) for name, each in self._shipped().items()}
        source = Choice("Model", "A file, or a shipped model.", _FILE, choices=entries)
        path = FilePath("File", _WHERE, extension=_EXTENSION, when=(Is("source", [_FILE]),))
        return {"Input": {"source": source, "path": path}}

    def configure(self, call: Call) -> list[Any]:
        model = self._model(call)
        return [model and ModelSpec.of(model)]

    def execute(self, call: Call) -> list[Any]:
        return [self._model(call)]

    def _shipped(self) -> dict[str, Shipped]:
        """By a name that starts with the estimator, as two plugins may name files alike."""
        found: dict[str, Shipped] = {}
        for each in self.registry.shipped:
            estimator, stem = each.card.estimator, each.name
            found.setdefault(stem if stem.startswith(estimator) else f"{estimator}-{stem}", each)
        return found

    def _entry(self, name: str, shipped: Shipped) -> tuple[str, str]:
        card, registry = shipped.card, self.registry
        which = name.removeprefix(card.estimator).strip("-")
        titles = {each.stem: registry.declared(each).title for each in card.properties}
        words = titles.get(which) or which.replace("_", " ").replace("-", " ")
        title = f"{registry.estimator(card.estimator).title}: {words}".removesuffix(": ")
        return title, f"{capitalised(', '.join(titles.values()))}."

    def _model(self, call: Call) -> Model | None:
        if call["source"] == _FILE:
            path = _path(call)
            if path is None:
                return None
            return load_model(path if path.is_file() else _with_extension(path))
        if call["source"] not in self._shipped():
            raise unknown("shipped model", call["source"], self._shipped())
        return self._shipped()[call["source"]].model


class ModelWriter(Node):
    """Saves a model as a file.

    The Property Model Reader, `molgauge predict -m` and `molgauge.load_model` all read it.
    """

    id, name = "model-writer", "Property Model Writer"
    role, category, icon = "Sink", Category.TRAIN, "writer"
    inputs = (MODEL,)

    def dialog(self) -> Dialog:
        ending = f"The ending `.{_EXTENSION}` is added if it is absent."
        return {
            "Output": {
                "path": FilePath("File", f"{_WHERE} {ending}", extension=_EXTENSION, to_write=True),
                "overwrite": Value("Overwrite", "Replace the file if it exists.", False),
            }
        }

    def configure(self, call: Call, model: ModelSpec) -> list[Any]:
        if path := _path(call):
            self._destination(call, path)
        return []

    def execute(self, call: Call, model: Model) -> list[Any]:
        given = _path(call)
        assert given
        if call.data_folder and given.is_relative_to(call.data_folder):
            given.parent.mkdir(parents=True, exist_ok=True)  # a new workflow has no data area
        path = self._destination(call, given)
        model.save(path)
        call.variables["model_file"] = str(path)
        return []

    def _destination(self, call: Call, path: Path) -> Path:
        if path.is_dir():
            raise MolgaugeError(f"{path} is a folder; name a file in it")
        path = _with_extension(path)
        if not path.parent.is_dir():
            raise MolgaugeError(f"no such folder: {path.parent}")
        if path.exists() and not call["overwrite"]:
            raise MolgaugeError(f"{path} exists; tick Overwrite, or choose another name")
        return path


def _path(call: Call) -> Path | None:
    """None for a file in the workflow's data area, until KNIME says where that is."""
    if not call["path"].strip():
        raise MolgaugeError("choose a file")
    if "://" in call["path"]:
        raise MolgaugeError(f"{call['path']} is no file on this computer. {_WHERE}")
    path = Path(call["path"]).expanduser()
    return path if path.is_absolute() else call.data_folder and call.data_folder / path


def _with_extension(path: Path) -> Path:
    return path if path.suffix == f".{_EXTENSION}" else path.with_name(f"{path.name}.{_EXTENSION}")
