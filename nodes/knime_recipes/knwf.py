"""KNIME's workflow file: a zip of XML settings, one file for each node and one for the wiring."""

import io
import re
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from xml.etree import ElementTree

import yaml

from molgauge.knime_setup import MANIFEST, extension_folder
from molgauge_knime.kit import Node
from molgauge_knime.kit.saved import saved_settings

_NAMESPACE = "http://www.knime.org/2008/09/XMLConfig"
_PYTHON_NODE = "org.knime.python3.nodes.extension.ExtensionNodeSetFactory"
_TABLE_PORT = "org.knime.core.node.BufferedDataTable"
_MODEL_PORT = "org.knime.python3.nodes.ports.PythonBinaryBlobFileStorePortObject"
_OBJECT = {"json-type_Internals": "OBJECT"}
_STATES = "CONFIGURED", "IDLE"


class Long(int):
    """KNIME reads a setting only as the type that it was saved with."""


_TYPES = {bool: "xboolean", int: "xint", Long: "xlong", float: "xdouble"}


@dataclass(frozen=True)
class Placed:
    """A node on the canvas."""

    name: str
    caption: str
    position: tuple[int, int]
    settings: Mapping[str, Any]
    outputs: int
    data: Mapping[str, bytes] = field(default_factory=dict)
    """For a reader, its file in the workflow's data area."""


def extension_node(
    node: Node, caption: str, position: tuple[int, int], add_port: bool = False, **chosen: Any
) -> Placed:
    """With `add_port`, its optional input is there to connect."""
    manifest = yaml.safe_load((extension_folder() / MANIFEST).read_bytes())
    extension = f"{manifest['group_id']}.{manifest['name']}"
    model = {key: section | _OBJECT for key, section in saved_settings(node, chosen).items()}
    groups: dict[str, Any] = {}
    for side, ports in (("Input", node.inputs), ("Output", node.outputs)):
        for index, port in enumerate(ports):
            if port.optional or port.many:
                added = {"port_0": {"object_class": _MODEL_PORT if port.model else _TABLE_PORT}}
                groups[port.name] = added if add_port else {}
            else:
                groups[f"{side} {port.name} # {index}"] = {}
    settings = {
        "model": model | _OBJECT | {"extension_version_Internals": manifest["version"]},
        "factory": f"{_PYTHON_NODE}$DynamicExtensionNodeFactory",
        "factory-id-uniquifier": f"{extension}_!_{node.id}",
        "factory_settings": {"extension_id": extension, "node_id": node.id},
        "node_creation_config": groups,
        **bundle(extension, manifest["version"]),
    }
    return Placed(node.name, caption, position, settings, len(node.outputs))


def workflow(name: str, nodes: Sequence[Placed], wires: Sequence[tuple[int, ...]]) -> bytes:
    """A wire is (node, output, node, input), all counted from 1, and leads to a later node."""
    files, entries, waiting = {}, {}, set()
    for number, node in enumerate(nodes, 1):
        # KNIME warns if a node's state on opening is not the saved one. A reader tells its
        # columns only when it has run, and until then the nodes after it are idle.
        sources = [source for source, _, target, _ in wires if target == number]
        if any(source in waiting or nodes[source - 1].data for source in sources):
            waiting.add(number)
        path = f"{node.name} (#{number})/settings.xml"
        files[path] = _document("settings.xml", _node_file(node, _STATES[number in waiting]))
        files |= {f"data/{file}": content for file, content in node.data.items()}
        entries[f"node_{number}"] = {
            "id": number,
            "node_settings_file": path,
            "node_is_meta": False,
            "node_type": "NativeNode",
            "ui_classname": "org.knime.core.node.workflow.NodeUIInformation",
            "ui_settings": {"extrainfo.node.bounds": [*node.position, 80, 80]},
        }
    ends = "sourceID", "sourcePort", "destID", "destPort"
    wiring = {
        "created_by": "5.5.0",
        "created_by_nightly": False,
        "version": "5.1.0",
        "name": None,
        "customDescription": None,
        "state": _STATES[bool(waiting)],
        "workflow_credentials": {},
        "nodes": entries,
        "connections": {
            f"connection_{i}": dict(zip(ends, wire, strict=True)) for i, wire in enumerate(wires)
        },
    }
    files["workflow.knime"] = _document("workflow.knime", wiring)
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for path, content in files.items():
            archive.writestr(zipfile.ZipInfo(f"{name}/{path}"), content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def bundle(name: str, version: str) -> dict[str, str]:
    details = {"name": name, "symbolic-name": name, "vendor": "", "version": version}
    return {f"node-bundle-{key}": value for key, value in details.items()}


def _node_file(node: Placed, state: str) -> dict[str, Any]:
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
        "state": state,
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
    text = str(value).lower() if isinstance(value, bool) else str(value)
    text = re.sub(r"[\x00-\x1f]", lambda found: f"%%{ord(found[0]):05}", text)
    return ElementTree.Element(
        "entry", key=key, type=_TYPES.get(type(value), "xstring"), value=text
    )
