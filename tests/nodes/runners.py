"""Two ways to run a node, on Arrow tables alone and in KNIME's backend, with one result.

Both fail if what `configure` promised is not what `execute` gave.
"""

import json
import tempfile
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pandas as pd
import pyarrow as pa
from tests.nodes import cell_types
from tests.nodes.java_side import JavaNode, NodeError, TableFile, by_port

from molgauge import Model, MolgaugeError, Registry, load_model
from molgauge.tables import with_columns
from molgauge_knime import kit
from molgauge_knime.kit import Appended, Call, Cancelled, Kind, ModelSpec, Table
from molgauge_knime.nodes import all_nodes

ROW_ID = "<RowID>"


@dataclass
class Result:
    outputs: list
    """Models, and Arrow tables, whose first column is the row id if they continue an input."""
    view: str | None
    """Its page, if the run was asked to draw it."""
    warning: str
    variables: dict
    settings: dict
    progress: list
    structures: list
    """The new columns that KNIME would draw as structures."""

    @property
    def table(self):
        return self.outputs[0]


def batches_of(columns, size=16):
    """With row ids that KNIME would not make itself."""
    table = pa.table(columns)
    if ROW_ID not in table.column_names:
        ids = pa.array([f"id {row}" for row in range(len(table))], pa.string())
        table = table.add_column(0, ROW_ID, ids)
    batches = table.combine_chunks().to_batches(size) if len(table) else []
    return [pa.table(batch) for batch in batches] or [table.schema.empty_table()]


def added(table, to):
    """The columns that were appended."""
    return table.select(table.column_names[table.column_names.index(to.column_names[-1]) + 1 :])


def assert_alike(one, other):
    """In single precision, the last digit of a number may depend on its place in a batch."""
    assert one.schema == other.schema
    pd.testing.assert_frame_equal(one.to_pandas(), other.to_pandas(), rtol=2e-6)


def _each(convert, given):
    return [convert(each) for each in given] if isinstance(given, list) else convert(given)


def _views(draw):
    """Drawing takes longer than most nodes do."""
    return nullcontext() if draw else mock.patch.dict(vars(kit.node), report=lambda result: "<p>")


class OnArrow:
    def __init__(self, registry=None):
        self._scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self._scratch.name)
        self.nodes = {node.id: node for node in all_nodes(registry or Registry.installed())}

    def __call__(self, node_id, *inputs, cancel_after=None, draw=False, **chosen):
        node, progress = self.nodes[node_id], []

        def report(what, done, total):
            if len(progress) == cancel_after:
                raise Cancelled("Canceled")
            progress.append(done / total if total else 0.0)

        assert chosen.keys() <= node.settings.keys()
        settings = {key: each.default for key, each in node.settings.items()} | chosen
        inputs = by_port(inputs, [port.optional or port.many for port in node.inputs], None)
        inputs = [
            [] if p.many and i is None else i for p, i in zip(node.inputs, inputs, strict=True)
        ]
        inputs = [None if each is None else _each(self._input, each) for each in inputs]
        specs = [each and _each(self._spec, each) for each in inputs]
        call = Call(node.in_effect(settings, specs) | {"jobs": chosen.get("jobs", 1)}, report)
        try:
            node.check_columns(call, specs)
            promised = [self._output(each, True) for each in node.configure(call, *specs)]
            call.data_folder = self.folder / "data"
            with _views(draw):
                outputs = [self._output(each) for each in node.execute(call, *inputs)]
        except (MolgaugeError, Cancelled) as error:
            raise NodeError(str(error)) from error
        view = outputs.pop() if node.view else None
        for _, spec, output in zip(node.outputs, promised, outputs, strict=True):
            if isinstance(output, Model):
                assert spec in (None, ModelSpec.of(output))
            elif isinstance(spec, tuple):
                assert list(output.schema)[1:] == [*list(output.schema)[1 : spec[0] + 1], *spec[1]]
            elif spec is not None:
                assert (len(spec), spec.schema) == (0, output.schema)
        warning = "\n".join(call.warnings)
        own = [*each.kinds for each in specs if isinstance(each, Table)]
        structures = [
            name
            for port, output, spec in zip(node.outputs, outputs, promised, strict=True)
            for name in getattr(output, "column_names", ())
            if port.holds_structures(name) and not (isinstance(spec, tuple) and name in own)
        ]
        return Result(outputs, view, warning, call.variables, call.settings, progress, structures)

    def _input(self, given):
        if isinstance(given, Model):
            return given
        batches = batches_of(given)
        kinds = {field.name: _kind(field.type) for field in list(batches[0].schema)[1:]}
        return Table(kinds, sum(map(len, batches)), lambda: batches)

    def _spec(self, given):
        return ModelSpec.of(given) if isinstance(given, Model) else Table(given.kinds)

    def _output(self, output, promised=False):
        if callable(output):
            return output()
        if isinstance(output, dict):
            return with_columns(pa.table({}), output)
        if isinstance(output, Appended) and promised:
            return len(output.table.kinds), self._output(next(iter(output.pieces))).schema
        return pa.concat_tables(output.batches()) if isinstance(output, Appended) else output


def _kind(arrow_type):
    if arrow_type in (pa.float64(), pa.int32(), pa.int64()):
        return Kind.NUMBER
    return Kind.TEXT if arrow_type == pa.string() else Kind.OTHER


class InKnime:
    def __init__(self, folder):
        self.folder = folder
        self._smiles = cell_types.register(cell_types.SMILES, pa.string())
        self._ports = {}  # so that a Learner's port itself goes to the next node

    def __call__(self, node_id, *inputs, cancel_after=None, draw=False, **chosen):
        node = self.node(node_id, **chosen)
        node.cancel_after = cancel_after
        return self.run(node, *inputs, draw=draw)

    def run(self, node, *inputs, draw=False):
        inputs = [_each(self.port, each) for each in inputs]
        promised = node.configure(*inputs)
        early = node.warning
        with _views(draw):
            ports = node.execute(*inputs)
        for spec, port in zip(promised, ports, strict=True):
            assert spec is None or _essence(spec) == _essence(port.getSpec())
        own = [*self._drawn(each.read().to_pyarrow()) for each in inputs if type(each) is TableFile]
        outputs, structures = [self.output(port) for port in ports], []
        for index, table in enumerate(outputs):
            for name in (name for name in self._drawn(table) if name not in own):
                texts = pa.chunked_array([c.storage for c in table[name].chunks], pa.string())
                outputs[index] = outputs[index].set_column(
                    table.column_names.index(name), name, texts
                )
                structures.append(name)
        return Result(
            outputs,
            node.view and node.view.read_text(),
            node.warning or early,
            {name.removeprefix("molgauge_"): value for name, value in node.variables.items()},
            {key: v for section in node.settings["model"].values() for key, v in section.items()},
            node.progress,
            structures,
        )

    def _drawn(self, output):
        fields = getattr(output, "schema", ())
        return [f.name for f in fields if getattr(f.type, "logical_type", None) == self._smiles]

    def node(self, node_id, **chosen):
        node = JavaNode(node_id, self.folder)
        has_jobs = any("jobs" in section for section in node.settings["model"].values())
        node.choose(**({"jobs": 1} if has_jobs else {}) | chosen)
        return node

    def port(self, given):
        if isinstance(given, TableFile):
            return given
        if not isinstance(given, Model):
            return TableFile.of(batches_of(given), self.folder)
        if given not in self._ports:
            path = Path(self.folder, f"{len(self._ports)}.molgauge")
            given.save(path)
            [self._ports[given]] = self.node("model-reader", path=str(path)).execute()
        return self._ports[given]

    def output(self, port):
        if not isinstance(port, TableFile):
            model = load_model(port.getFilePath())
            self._ports[model] = port
            return model
        table = port.read().to_pyarrow()
        ids = table[ROW_ID].to_pylist()
        assert len(set(ids)) == len(ids)
        is_generated = ids == [f"Row{row}" for row in range(len(ids))]
        return table.remove_column(0) if ids and is_generated else table


def _essence(spec):
    read = json.loads(spec.toJsonString())
    if "columnNames" in read:
        return read["columnNames"], read["schema"]
    return ModelSpec(**read["data"])
