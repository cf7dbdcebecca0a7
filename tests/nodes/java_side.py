"""What KNIME's Java side does for the real Python backend, which runs here unchanged.

Only the JVM is stood in for: its callbacks, its files, and three calls that build Java objects.
"""

import copy
import json
import os
import sys
import uuid
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import yaml

from molgauge.knime_setup import MANIFEST, extension_folder

SOURCE = os.environ.get("KNIME_PYTHON_SRC")
_PLUGINS = ("", ".nodes", ".arrow", ".views", ".arrow.types")
_TYPE_NAMES = {"preferred_value_type": "a type", "displayed_column_type": "a type"}
_TABLE = "org.knime.core.node.BufferedDataTable"


class NodeError(Exception):
    """What KNIME would show on a red node."""


class _Jvm:
    """Swallows the Java twin of a table's schema, which the backend builds call by call."""

    def __getattr__(self, name):
        return self

    def __call__(self, *arguments):
        return self

    def __setitem__(self, index, item):
        pass

    def getTypeNameForLogicalTypeString(self, logical_type):
        return logical_type


@cache
def launcher():
    sys.path += [str(Path(SOURCE, f"org.knime.python3{p}", "src/main/python")) for p in _PLUGINS]
    module = import_module("_node_backend_launcher")
    import_module("knime._views")
    import_module("knime._arrow._backend")
    module.kg.client_server = _Jvm()
    module._to_java_list = list
    module.JavaClass = lambda name, client: dict
    return module


@cache
def backend():
    """With the extension loaded as its `knime.yml` says."""
    folder = extension_folder()
    manifest = yaml.safe_load((folder / MANIFEST).read_bytes())
    sys.path.append(str(folder))
    loaded = launcher()._KnimeNodeBackend()
    extension = f"{manifest['group_id']}.{manifest['name']}"
    loaded.loadExtension(extension, manifest["extension_module"], manifest["version"])
    return loaded


@cache
def listing():
    return {node["id"]: node for node in json.loads(backend().retrieveNodesAsJson())}


def _getters(**values):
    return SimpleNamespace(**{name: partial(lambda v, *_: v, v) for name, v in values.items()})


class TableFile:
    """An Arrow file: the backend's sink, its source, and the port that carries it."""

    def __init__(self, folder):
        self.path = Path(folder, uuid.uuid4().hex)

    @classmethod
    def of(cls, batches, folder):
        file = cls(folder)
        with launcher().kg.data_sink_mapper(file) as sink:
            for batch in batches:
                sink.write(import_module("knime._arrow._types").wrap_primitive_arrays(batch))
        return file

    def read(self):
        return launcher().kat.ArrowSourceTable(launcher().kg.data_source_mapper(self))

    def getSpec(self):
        spec = self.read().schema.serialize()
        spec["columnMetaData"] = [_TYPE_NAMES] * len(spec["columnNames"])
        name = "org.knime.core.data.DataTableSpec"
        return _getters(getJavaClassName=name, toJsonString=json.dumps(spec))

    def __getattr__(self, name):
        answers = _getters(
            getJavaClassName=_TABLE,
            getDataSource=self,
            getIdentifier="org.knime.python3.arrow",
            getAbsolutePath=str(self.path),
            isFooterWritten=True,
            hasColumnNames=False,
            reportBatchWritten=None,
            setColumnarSchema=None,
            setFinalSize=None,
        )
        return getattr(answers, name)


def by_port(inputs, can_be_added, absent):
    """One for each port. With too few inputs, ports that the user could add are `absent`."""
    given, spare = iter(inputs), len(inputs) - can_be_added.count(False)
    return [
        absent if added and (spare := spare - 1) < 0 else next(given, None)
        for added in can_be_added
    ]


class JavaNode:
    """One node on the canvas. It keeps its settings as JSON, and each call gets a new object."""

    def __init__(self, node_id, folder):
        self.id, self.folder = node_id, Path(folder)
        self.version = backend()._extension_version
        self.settings = json.loads(backend().createNodeFromExtension(node_id).getParameters())
        self.warning, self.variables, self.view = "", {}, None
        self.progress, self.cancel_after = [], None

    def choose(self, **chosen):
        for key, value in chosen.items():
            [section] = [each for each in self.settings["model"].values() if key in each]
            section[key] = value

    def load(self, settings, version):
        """Settings by section, as that version of the extension saved them."""
        self.settings, self.version = {"model": copy.deepcopy(settings)}, version

    def dialog(self, *inputs):
        """An input is a port, None if it is not connected, or a list for ports the user added."""
        self._connect(inputs)
        dialog = self._proxy().getDialogRepresentation(self._json(), self.version, self)
        return json.loads(self._checked(dialog))

    def configure(self, *inputs):
        self._connect(inputs)
        proxy = self._proxy()
        specs = self._checked(proxy.configure(self.get_input_specs(), self))
        self.settings, self.version = (
            json.loads(proxy.getParameters()),
            backend()._extension_version,
        )
        return specs

    def execute(self, *inputs):
        self._connect(inputs)
        return [_port(each) for each in self._checked(self._proxy().execute(self._ports, self))]

    def _json(self):
        return json.dumps(self.settings, allow_nan=False)

    def _connect(self, inputs):
        self._ports, self._port_map = [], {}
        declared = listing()[self.id]["input_port_specifier"]
        can_be_added = [port["group"] or port["optional"] for port in declared]
        given = by_port(inputs, can_be_added, [])
        for index, (port, added, ports) in enumerate(
            zip(declared, can_be_added, given, strict=True)
        ):
            ports = ports if isinstance(ports, list) else [ports]
            name = port["name"] if added else f"Input {port['name']} # {index}"
            self._port_map[name] = list(range(len(self._ports), len(self._ports) + len(ports)))
            self._ports += ports

    def _proxy(self):
        self._failure = None
        proxy = backend().createNodeFromExtension(self.id)
        proxy.initializeJavaCallback(self)
        if problem := proxy.validateParameters(self._json(), self.version):
            raise NodeError(problem)
        proxy.setParameters(self._json(), self.version)
        return proxy

    def _checked(self, result):
        if self._failure:
            raise self._failure
        return result

    # From here on, the callbacks.

    def set_failure(self, message, details, invalid_settings):
        self._failure = NodeError(message)
        self._failure.add_note(details)

    def set_warning(self, message):
        self.warning = message

    def set_progress(self, share, message=None):
        self.progress.append(share)

    def is_canceled(self):
        return self.cancel_after is not None and len(self.progress) >= self.cancel_after

    def get_flow_variables(self):
        return {}

    def set_flow_variables(self, variables):
        self.variables = dict(variables)

    def get_input_port_map(self):
        return self._port_map

    def get_input_specs(self):
        return [port and port.getSpec() for port in self._ports]

    def get_preferred_value_types_as_json(self, spec):
        return json.dumps([_TYPE_NAMES] * (len(json.loads(spec)["columnNames"]) - 1))

    def get_workflow_dir(self):
        return str(self.folder)

    def get_node_id(self):
        return "0:1"

    def log(self, message, severity):
        pass

    def create_sink(self):
        return TableFile(self.folder)

    def create_filestore_file(self):
        path = str(self.folder / uuid.uuid4().hex)
        return _getters(get_file_path=path, get_key=path)

    def create_view_sink(self):
        self.view = self.folder / f"{uuid.uuid4().hex}.html"
        kind = "org.knime.python3.views"
        return _getters(
            getIdentifier=kind, getOutputFilePath=str(self.view), setCanBeUsedInReport=None
        )


def _port(output):
    """An output as the next node's input."""
    if output.getJavaClassName() == _TABLE:
        return output.getPythonArrowDataSink()
    return _getters(
        getJavaClassName=output.getJavaClassName(),
        getSpec=output.getSpec(),
        getFilePath=output.getFileStoreKey(),
    )
