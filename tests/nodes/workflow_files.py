"""Reading a `.knwf` file, and running its nodes with the saved settings and wires."""

import io
import zipfile
from dataclasses import dataclass
from xml.etree import ElementTree

import pyarrow as pa
import pyarrow.csv
from tests.nodes.runners import InKnime

from molgauge_knime.kit.saved import NO_COLUMN


@dataclass
class SavedNode:
    id: int
    saved: dict
    wires: list
    """Its inputs, in order, each as (node, index of the output)."""

    @property
    def node_id(self):
        """None for one of KNIME's own."""
        return self.saved["factory_settings"].get("node_id")


def _read(element):
    if element.tag.endswith("entry"):
        readers = {"xint": int, "xlong": int, "xdouble": float, "xboolean": "true".__eq__}
        return readers.get(element.get("type"), str)(element.get("value").replace("%%00010", "\n"))
    children = {child.get("key"): _read(child) for child in element}
    if "array-size" in children:
        return [children[str(index)] for index in range(children["array-size"])]
    return {key: value for key, value in children.items() if key != "json-type_Internals"}


def saved_nodes(path):
    [folder] = zipfile.Path(path).iterdir()
    workflow = _read(ElementTree.fromstring((folder / "workflow.knime").read_bytes()))
    wires = sorted(workflow["connections"].values(), key=lambda wire: wire["destPort"])
    for node in workflow["nodes"].values():
        saved = _read(ElementTree.fromstring((folder / node["node_settings_file"]).read_bytes()))
        own = [(w["sourceID"], w["sourcePort"] - 1) for w in wires if w["destID"] == node["id"]]
        yield SavedNode(node["id"], saved, own)


def source_table(path, model):
    """What a CSV Reader or a Table Creator gives."""
    if "settings" in model:
        [folder] = zipfile.Path(path).iterdir()
        location = model["settings"]["file_selection"]["path"]
        assert location["file_system_specifier"] == "knime.workflow.data"
        return pyarrow.csv.read_csv(io.BytesIO((folder / "data" / location["path"]).read_bytes()))
    columns = {}
    for index, column in model["columnProperties"].items():
        read = float if "Double" in column["ColumnClass"]["cell_class"] else str
        cells = zip(model["columnIndices"], model["values"], strict=True)
        columns[column["ColumnName"]] = [read(cell) for at, cell in cells if at == int(index)]
    return pa.table(columns)


def run_saved(run, node_id, model, *inputs):
    """`model` is what a workflow keeps of a node: its sections, and the extension's version."""
    sections = {key: each for key, each in model.items() if isinstance(each, dict)}
    one_job = {"jobs": 1} if any("jobs" in each for each in sections.values()) else {}
    if not isinstance(run, InKnime):
        chosen = {k: v for each in sections.values() for k, v in each.items() if v != NO_COLUMN}
        known = run.nodes[node_id].settings
        return run(node_id, *inputs, **{k: v for k, v in chosen.items() if k in known} | one_job)
    node = run.node(node_id)
    node.load(sections, model["extension_version_Internals"])
    node.choose(**one_job)
    return run.run(node, *inputs)


def replay(run, path):
    """Each node's outputs, by its number."""
    outputs = {}
    for node in saved_nodes(path):
        if node.node_id:
            inputs = [outputs[source][index] for source, index in node.wires]
            outputs[node.id] = run_saved(run, node.node_id, node.saved["model"], *inputs).outputs
        else:
            outputs[node.id] = [source_table(path, node.saved["model"])]
    return outputs
