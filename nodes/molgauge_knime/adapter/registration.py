"""Nodes as KNIME's node classes."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import knime.extension as knext

from molgauge import MolgaugeError, Progress
from molgauge_knime.adapter import dialogs, ports
from molgauge_knime.kit import Call, Cancelled, Category, Node, Port

_KEYWORDS = ["molgauge", "QSPR", "chemistry", "molecule", "property"]


def register(nodes: Iterable[Node]) -> None:
    for name in ("matplotlib", "PIL"):  # KNIME forwards every debug message to Java
        logging.getLogger(name).setLevel(logging.WARNING)
    summary = "Predict physical properties from molecular structure."
    root = knext.category("/community", "molgauge", "molgauge", summary, _icon("molgauge"))
    paths, previous = {}, ""
    for category in Category:
        level = category.name.lower()
        details = level.title(), category.value, _icon("molgauge"), previous
        paths[category], previous = knext.category(root, level, *details), level
    for node in nodes:
        role, icon = knext.NodeType(node.role), _icon(node.icon)
        keywords = [*_KEYWORDS, *node.keywords]
        declare = knext.node(node.name, role, icon, paths[node.category], None, keywords, node.id)
        declare(_node_class(node))


class _Steps:
    node: Node

    def configure(self, context: Any, *specs: Any) -> list[Any]:
        inputs = [ports.spec_in(spec) for spec in specs]
        settings = self.node.in_effect(dialogs.read_settings(self.node, self), inputs)
        call = Call(dict(settings))
        try:
            self.node.check_columns(call, inputs)
            outputs = self.node.configure(call, *inputs)
        except (MolgaugeError, OSError) as error:
            raise knext.InvalidParametersError(str(error)) from error
        picked = {key: value for key, value in call.settings.items() if value != settings[key]}
        dialogs.write_settings(self.node, self, picked)
        _tell(context, call)
        table = next((spec for spec in specs if isinstance(spec, knext.Schema)), None)
        return [
            ports.spec_out(*each, table) for each in zip(outputs, self.node.outputs, strict=True)
        ]

    def execute(self, context: Any, *inputs: Any) -> list[Any]:
        settings = self.node.in_effect(dialogs.read_settings(self.node, self), inputs)
        call = Call(settings, _progress(context), Path(context.get_workflow_data_area_dir()))
        try:
            outputs = self.node.execute(call, *map(ports.object_in, inputs))
            # Streams do their work here, and so before the view, which comes last, is made.
            declared = filter(None, [*self.node.outputs, self.node.view])
            written = list(map(ports.object_out, outputs, declared, strict=True))
        except Cancelled:
            raise MolgaugeError("Canceled") from None
        _tell(context, call)
        return written


def _node_class(node: Node) -> type:
    attributes = {"node": node, "__doc__": node.description, **dialogs.parameter_groups(node)}
    node_class = type("Node", (_Steps,), attributes)
    decorators = [*map(_input, node.inputs), *map(_output, node.outputs)]
    if node.view:
        decorators.append(knext.output_view(node.view.name, node.view.description))
    for decorate in reversed(decorators):
        decorate(node_class)
    return node_class


def _input(port: Port) -> Any:
    details = port.name, port.description, _port_type(port)
    if port.many:
        return knext.input_port_group(*details)
    return knext.input_port(*details, optional=port.optional)


def _output(port: Port) -> Any:
    return knext.output_port(port.name, port.description, _port_type(port))


def _port_type(port: Port) -> Any:
    return ports.MODEL_PORT if port.model else knext.PortType.TABLE


def _icon(name: str) -> str:
    return f"icons/{name}.png"


def _progress(context: Any) -> Progress:
    def report(what: str, done: int, total: int | None) -> None:
        if context.is_canceled():
            raise Cancelled
        count = f"{done:,} of {total:,}" if total else f"{done:,}"
        context.set_progress(min(done / total, 1.0) if total else 0.0, f"{what}: {count}")

    return report


def _tell(context: Any, call: Call) -> None:
    if call.warnings:
        context.set_warning("\n".join(call.warnings))  # a node shows only one
    context.flow_variables.update({f"molgauge_{n}": value for n, value in call.variables.items()})
