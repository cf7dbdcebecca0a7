"""KNIME's workflow file: a zip of XML settings, one file for each node and one for the wiring."""

import io
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

import yaml

from molgauge.knime_setup import MANIFEST, extension_folder
from molgauge_knime.kit import Node
from molgauge_knime.kit.saved import saved_settings

_NAMESPACE = "http://www.knime.org/2008/09/XMLConfig"
_TYPES = {bool: "xboolean", int: "xint", float: "xdouble"}
_PYTHON_NODE = "org.knime.python3.nodes.extension.ExtensionNodeSetFactory"
_OBJECT = {"json-type_Internals": "OBJECT"}


@dataclass(frozen=True)
class Placed:
    """A node on the canvas."""

    name: str
    caption: str
    position: tuple[int, int]
    settings: Mapping[str, Any]
    outputs: int


def extension_node(node: Node, caption: str, position: tuple[int, int], **chosen: Any) -> Placed:
    manifest = yaml.safe_load((extension_folder() / MANIFEST).read_bytes())
    extension = f"{manifest['group_id']}.{manifest['name']}"
    model = {key: section | _OBJECT for key, section in saved_settings(node, chosen).items()}
    groups = [
        port.name if port.optional or port.many else f"{side} {port.name} # {index}"
        for side, ports in (("Input", node.inputs), ("Output", node.outputs))
        for index, port in enumerate(ports)
    ]
    settings = {
        "model": model | _OBJECT | {"extension_version_Internals": manifest["version"]},
        "factory": f"{_PYTHON_NODE}$DynamicExtensionNodeFactory",
        "factory-id-uniquifier": f"{extension}_!_{node.id}",
        "factory_settings": {"extension_id": extension, "node_id": node.id},
        "node_creation_config": {group: {} for group in groups},
        **_bundle(extension, manifest["version"]),
    }
    return Placed(node.name, caption, position, settings, len(node.outputs))


def table_creator(
    columns: Mapping[str, Sequence[str] | Sequence[float]], caption: str, position: tuple[int, int]
) -> Placed:
    cells = [
        (row, column, str(cell))
        for column, values in enumerate(columns.values())
        for row, cell in enumerate(values)
    ]
    rows, column_indices, values = map(list, zip(*cells, strict=True))
    model = {
        "rowIndices": rows,
        "columnIndices": column_indices,
        "values": values,
        "rowIdPrefix": "Row",
        "rowIdSuffix": "",
        "rowIdStartValue": 0,
        "highlightOutputTable": False,
        "columnProperties": {str(i): _column(n, c[0]) for i, (n, c) in enumerate(columns.items())},
    }
    settings = {
        "model": model,
        "factory": "org.knime.base.node.io.tablecreator.TableCreator2NodeFactory",
        "factory_settings": {},
        **_bundle("org.knime.base", "5.5.0"),
    }
    return Placed("Table Creator", caption, position, settings, 1)


def workflow(name: str, nodes: Sequence[Placed], wires: Sequence[tuple[int, ...]]) -> bytes:
    """A wire is (node, output, node, input), all counted from 1."""
    files, entries = {}, {}
    for number, node in enumerate(nodes, 1):
        path = f"{node.name} (#{number})/settings.xml"
        files[path] = _node_file(node)
        entries[f"node_{number}"] = {
            "id": number,
            "node_settings_file": path,
            "node_is_meta": False,
            "node_type": "NativeNode",
            "ui_classname": "org.knime.core.node.workflow.NodeUIInformation",
            "ui_settings": {"extrainfo.node.bounds": [*node.position, 80, 80]},
        }
    ends = "sourceID", "sourcePort", "destID", "destPort"
    files["workflow.knime"] = {
        "created_by": "5.5.0",
        "created_by_nightly": False,
        "version": "5.1.0",
        "name": None,
        "customDescription": None,
        "state": "IDLE",
        "workflow_credentials": {},
        "nodes": entries,
        "connections": {
            f"connection_{i}": dict(zip(ends, wire, strict=True)) for i, wire in enumerate(wires)
        },
    }
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for path, settings in files.items():
            content = _document(path.rpartition("/")[2], settings)
            archive.writestr(zipfile.ZipInfo(f"{name}/{path}"), content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def _bundle(name: str, version: str) -> dict[str, str]:
    details = {"name": name, "symbolic-name": name, "vendor": "", "version": version}
    return {f"node-bundle-{key}": value for key, value in details.items()}


def _column(name: str, cell: object) -> dict[str, Any]:
    kind = "String" if isinstance(cell, str) else "Double"
    return {
        "UserSetValues": True,
        "MissValuePattern": "",
        "FormatParameter": None,
        "ReadPossValsFromFile": False,
        "SkipThisColumn": False,
        "ColumnName": name,
        "ColumnClass": {"cell_class": f"org.knime.core.data.def.{kind}Cell", "is_null": False},
    }


def _node_file(node: Placed) -> dict[str, Any]:
    x, y = node.position
    white = 0xFFFFFF
    return {
        "node_file": "settings.xml",
        "flow_stack": {},
        "internal_node_subsettings": {"memory_policy": "CacheSmallInMemory"},
        **node.settings,
        "nodeAnnotation": {
            "text": node.caption,
            "contentType": "text/plain",
            "bgcolor": white,
            "x-coordinate": x - 60,
            "y-coordinate": y + 65,
            "width": 160,
            "height": 45,
            "alignment": "CENTER",
            "borderSize": 0,
            "borderColor": white,
            "defFontSize": 9,
            "annotation-version": 20151123,
            "styles": {},
        },
        "customDescription": None,
        "state": "IDLE",
        "node-name": node.name,
        "name": node.name,
        "hasContent": False,
        "isInactive": False,
        "ports": {
            f"port_{i}": {"index": i, "port_dir_location": None} for i in range(1, node.outputs + 1)
        },
        "filestores": {"file_store_location": None, "file_store_id": None},
    }


def _document(key: str, settings: Mapping[str, Any]) -> bytes:
    root = _element(key, settings)
    root.set("xmlns", _NAMESPACE)
    ElementTree.indent(root, "    ")
    return bytes(ElementTree.tostring(root, "UTF-8", xml_declaration=True))


def _element(key: str, value: Any) -> ElementTree.Element:
    if isinstance(value, list):
        value = {"array-size": len(value), **{str(i): item for i, item in enumerate(value)}}
    if isinstance(value, Mapping):
        config = ElementTree.Element("config", key=key)
        config.extend(_element(*item) for item in value.items())
        return config
    if value is None:
        return ElementTree.Element("entry", key=key, type="xstring", isnull="true", value="")
    text = str(value).lower() if isinstance(value, bool) else str(value).replace("\n", "%%00010")
    return ElementTree.Element(
        "entry", key=key, type=_TYPES.get(type(value), "xstring"), value=text
    )
