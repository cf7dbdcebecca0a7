"""The dialogs to draw, as KNIME's backend sends them, each with what it should show."""

import tempfile
from contextlib import suppress
from dataclasses import dataclass

from tests.nodes.java_side import JavaNode, NodeError
from tests.nodes.runners import InKnime

from molgauge import Registry
from molgauge_knime.kit.rules import holds
from molgauge_knime.kit.saved import NO_COLUMN
from molgauge_knime.nodes import all_nodes

TABLE = {
    "name": ["ethanol"],
    "smiles": ["CCO"],
    "refractive_index": [1.361],
    "T": [293.15],
    "fractions": ["1"],
}
_SHEET = ["refractive_index", "density", "boiling_point"]
_COLUMNS = {"temperature_column": "T", "temperature_unit": "K", "fractions": "fractions"}
CHANGED = {
    "sheet": ("property-predictor", {"properties": _SHEET, "units": "°C", **_COLUMNS}),
    "critical": ("property-predictor", {"properties": ["critical_pressure"]}),
    "test-set": ("model-validator", {"split": "random"}),
    "split-column": ("estimator-comparison", {"split": "as a column says"}),
    "given-limit": ("homologous-series", {"limit_from": "given"}),
    "shipped-model": ("model-reader", {"source": "mlr-liquids"}),
    "published": ("learner.pls-consensus", {"option_published": True}),
}
"""Settings under which other controls appear."""
IN_MANUAL = ("sheet", "learner.pls", "index-matching")


@dataclass
class Scene:
    name: str
    dialog: dict
    labels: list
    """Those of the controls that the node takes to be in effect, in order."""


def scenes():
    """Each node plain, with its advanced settings, and with its optional ports connected."""
    nodes = {node.id: node for node in all_nodes(Registry.installed())}
    with tempfile.TemporaryDirectory() as folder:
        knime = InKnime(folder)
        [model] = knime.node("model-reader", source="pls-polymers").execute()
        ports = {True: model, False: knime.port(TABLE)}

        def scene(name, node, advanced=False, every_port=False, **chosen):
            taken = [p for p in node.inputs if every_port or not (p.optional or p.many)]
            inputs, java = [ports[port.model] for port in taken], JavaNode(node.id, folder)
            java.choose(**chosen)
            with suppress(NodeError):  # it picks columns, but may need more than that
                java.configure(*inputs)
            dialog = java.dialog(*inputs)
            saved = {**section for section in dialog["data"]["model"].values()}
            saved = {key: "" if each in (NO_COLUMN, None) else each for key, each in saved.items()}
            labels = [
                each.label
                for each in node.settings.values()
                if all(holds(rule, saved, [port.name for port in taken]) for rule in each.when)
                and (advanced or not each.advanced)
            ]
            layout = dialog["ui_schema"] if advanced else _basic(dialog["ui_schema"])
            return Scene(name, dialog | {"ui_schema": layout}, labels)

        for node in nodes.values():
            yield scene(node.id, node)
            if any(each.advanced for each in node.settings.values()):
                yield scene(f"{node.id}.advanced", node, advanced=True)
            if any(port.optional for port in node.inputs):
                yield scene(f"{node.id}.connected", node, every_port=True)
        for name, (node_id, chosen) in CHANGED.items():
            yield scene(name, nodes[node_id], **chosen)


def _basic(element):
    """KNIME's program hides the advanced settings; its renderer alone does not."""
    if "elements" not in element:
        return element
    kept = [each for each in element["elements"] if not each.get("options", {}).get("isAdvanced")]
    return element | {"elements": list(map(_basic, kept))}
