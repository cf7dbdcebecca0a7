"""Two ways to run a node, on Arrow tables alone and in KNIME's backend, with one result.

Both fail if what `configure` promised is not what `execute` gave.
"""

import json
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa
from tests.nodes.java_side import JavaNode, NodeError, TableFile

from molgauge import Model, MolgaugeError, Registry, load_model
from molgauge.tables import with_columns
from molgauge_knime.kit import Appended, Call, Cancelled, Kind, ModelSpec, Table
from molgauge_knime.nodes import all_nodes

ROW_ID = "<RowID>"


@dataclass
class Result:
    outputs: list
    """Models, and Arrow tables, whose first column is the row id if they continue an input."""
    view: str | None
    warning: str
    variables: dict
    settings: dict
    progress: list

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


class OnArrow:
    def __init__(self, registry=None):
        self.nodes = {node.id: node for node in all_nodes(registry or Registry.installed())}

    def __call__(self, node_id, *inputs, cancel_after=None, **chosen):
        node, progress = self.nodes[node_id], []

        def report(what, done, total):
            if len(progress) == cancel_after:
                raise Cancelled("Canceled")
            progress.append(done / total if total else 0.0)

        assert chosen.keys() <= node.settings.keys()
        settings = {key: each.default for key, each in node.settings.items()} | chosen
        call = Call(settings | {"jobs": chosen.get("jobs", 1)}, report)
        inputs = [_each(self._input, each) for each in inputs]
        specs = [_each(self._spec, each) for each in inputs]
        try:
            node.check_columns(call, specs)
            promised = [self._output(each, True) for each in node.configure(call, *specs)]
            outputs = [self._output(each) for each in node.execute(call, *inputs)]
        except (MolgaugeError, Cancelled) as error:
            raise NodeError(str(error)) from error
        view = outputs.pop() if node.view else None
        for _, spec, output in zip(node.outputs, promised, outputs, strict=True):
            if isinstance(output, Model):
                assert spec == ModelSpec.of(output)
            elif isinstance(spec, tuple):
                assert list(output.schema)[1:] == [*list(output.schema)[1 : spec[0] + 1], *spec[1]]
            elif spec is not None:
                assert (len(spec), spec.schema) == (0, output.schema)
        warning = "\n".join(call.warnings)
        return Result(outputs, view, warning, call.variables, call.settings, progress)

    def _input(self, given):
        if isinstance(given, Model):
            return given
        batches = batches_of(given)
        kinds = {field.name: _kind(field.type) for field in list(batches[0].schema)[1:]}
        return Table(kinds, sum(map(len, batches)), lambda: batches)

    def _spec(self, given):
        return ModelSpec.of(given) if isinstance(given, Model) else Table(given.kinds)

    def _output(self, output, promised=False):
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
        self._ports = {}  # so that a Learner's port itself goes to the next node

    def __call__(self, node_id, *inputs, cancel_after=None, **chosen):
        node = self.node(node_id, **chosen)
        node.cancel_after = cancel_after
        inputs = [_each(self.port, each) for each in inputs]
        promised = node.configure(*inputs)
        early = node.warning
        ports = node.execute(*inputs)
        for spec, port in zip(promised, ports, strict=True):
            assert spec is None or _essence(spec) == _essence(port.getSpec())
        return Result(
            [self.output(port) for port in ports],
            node.view and node.view.read_text(),
            node.warning or early,
            {name.removeprefix("molgauge_"): value for name, value in node.variables.items()},
            {key: v for section in node.settings["model"].values() for key, v in section.items()},
            node.progress,
        )

    def node(self, node_id, **chosen):
        node = JavaNode(node_id, self.folder)
        has_jobs = any("jobs" in section for section in node.settings["model"].values())
        node.choose(**({"jobs": 1} if has_jobs else {}) | chosen)
        return node

    def port(self, given):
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
