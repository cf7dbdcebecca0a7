"""Columns of KNIME's chemistry types, registered with the backend as the Java side would."""

import json
import os
import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from xml.etree import ElementTree

import pyarrow as pa
from tests.nodes.java_side import SOURCE, launcher

SMILES = "org.knime.chem.types.SmilesCellValueFactory"


def register(factory, storage_type):
    """Gives the logical type's name."""
    launcher()
    logical = json.dumps({"value_factory_class": factory}, separators=(",", ":"))
    if factory in _declared_types():
        _register(*_declared_types()[factory], logical, storage_type)
    return logical


def cells_of_type(factory, storage):
    """A column of the KNIME type that a Java value factory makes."""
    logical = register(factory, storage.type)
    converter = import_module("knime.api.types").get_converter(logical)
    kind = import_module("knime._arrow._types").LogicalTypeExtensionType
    return pa.ExtensionArray.from_storage(kind(converter, storage.type, logical), storage)


@cache
def _declared_types():
    """The chemistry types of the checkout, and RDKit's if KNIME_RDKIT_SRC names its types."""
    folders = [Path(SOURCE, "knime-extension/recipe/test"), os.environ.get("KNIME_RDKIT_SRC")]
    declared = {}
    for folder in map(Path, filter(None, folders)):
        sys.path += [str(folder), str(folder / "python3")]
        for module in ElementTree.parse(folder / "plugin.xml").iter("Module"):
            declared |= {each.get("ValueFactory"): (module, each) for each in module}
    return declared


@cache
def _register(module, entry, logical, storage):
    def described(kind):
        if not kind.num_fields:
            name = "string" if kind == pa.string() else "variable_width_binary"
            return name, {"type": "simple", "traits": {}}
        specs, traits = zip(*(described(field.type) for field in kind), strict=True)
        return {"type": "struct", "inner_types": specs}, {"type": "struct", "inner": traits}

    spec, traits = described(storage)
    traits["traits"] = {"logical_type": logical}
    import_module("knime.api.types").register_python_value_factory(
        module.get("moduleName"),
        entry.get("PythonClassName"),
        entry.get("PythonClassName"),
        json.dumps(spec),
        json.dumps(traits),
        entry.get("ValueTypeName"),
    )
