"""The extension as a whole: its ids, its files and its example workflows."""

import re
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import version
from xml.etree import ElementTree

import pyarrow as pa
import pytest
import yaml

from knime_recipes import reference, workflows
from molgauge.knime_setup import MANIFEST, extension_folder
from molgauge_knime.kit.saved import NO_COLUMN

FIXED = """
    property-predictor learner model-predictor model-reader model-writer model-inspector
    descriptor-calculator data-audit estimator-comparison model-validator
    explain consensus homologous-series virtual-library
"""
TRAINABLE = """
    unrooted-graph-machine graph-machine mlr rbf-network mlp pls pls-consensus zep
    geometrical-fragments group-additive
"""
PUBLISHED = "joback constantinou-gani"

LISTING = """
import sys, molgauge.models.file as file
read, original = set(), file.Archive.read
file.Archive.read = lambda archive, name: read.add(name) or original(archive, name)
from molgauge import Registry
from molgauge_knime.nodes import all_nodes
assert all(node.description and node.settings for node in all_nodes(Registry.installed()))
heavy = {"knime", "matplotlib", "numba", "pandas", "scipy", "sklearn"}
print(sorted(read), sorted(heavy & set(sys.modules)))
"""


def test_the_ids_that_workflows_save_are_frozen(arrow):
    manifest = yaml.safe_load((extension_folder() / MANIFEST).read_bytes())
    assert (manifest["group_id"], manifest["name"]) == ("org.molgauge", "molgauge")
    assert set(arrow.nodes) == {
        *FIXED.split(),
        *(f"learner.{name}" for name in TRAINABLE.split()),
        *(f"predictor.{name}" for name in (TRAINABLE + PUBLISHED).split()),
    }
    assert len({node.name for node in arrow.nodes.values()}) == len(arrow.nodes)


def test_no_setting_hides_another(arrow):
    for node in arrow.nodes.values():
        assert len(node.settings) == sum(map(len, node.sections.values()))
        assert not node.settings.keys() & {"rule", "validate", "validator"}  # KNIME's own


def test_listing_the_nodes_loads_no_weights_and_no_heavy_library():
    listed = subprocess.run([sys.executable, "-c", LISTING], capture_output=True, text=True)
    assert listed.stdout.strip() == "['card', 'format'] []", listed.stderr


def test_the_manifest_names_files_that_exist():
    folder = extension_folder()
    manifest = yaml.safe_load((folder / MANIFEST).read_bytes())
    assert manifest["version"] == version("molgauge")
    assert (folder / f"{manifest['extension_module']}.py").is_file()
    assert (folder / manifest["license_file"]).is_file()
    pixi = tomllib.loads((folder / manifest["pixi_toml_path"]).read_text())
    wheel = f"../dist/molgauge-{version('molgauge')}-py3-none-any.whl"
    assert pixi["pypi-dependencies"]["molgauge"]["path"] == wheel
    assert pixi["dependencies"] == {"python": "3.15.*"}


def test_the_nodes_keep_off_the_pandas_conversions_of_knime():
    """They fail on pandas 3, and change the types of the user's columns."""
    sources = {
        path.name: path.read_text() for path in extension_folder().glob("molgauge_*/**/*.py")
    }
    assert "to_pyarrow" in sources["ports.py"]
    assert not [name for name, text in sources.items() if re.search("(to|from)_pandas", text)]


def test_the_node_reference_is_up_to_date():
    page = reference.PAGE.read_text()
    assert page == reference.reference(), "run python -m knime_recipes.reference"


def settings_of(element):
    if element.tag.endswith("entry"):
        readers = {"xint": int, "xdouble": float, "xboolean": "true".__eq__, "xstring": str}
        return readers[element.get("type")](element.get("value"))
    children = {child.get("key"): settings_of(child) for child in element}
    if "array-size" in children:
        return [children[str(index)] for index in range(children["array-size"])]
    return {key: value for key, value in children.items() if not key.endswith("_Internals")}


def created_table(model):
    columns = {}
    for index, column in model["columnProperties"].items():
        read = float if "Double" in column["ColumnClass"]["cell_class"] else str
        cells = zip(model["columnIndices"], model["values"], strict=True)
        columns[column["ColumnName"]] = [read(cell) for at, cell in cells if at == int(index)]
    return pa.table(columns)


def replay(run, name):
    """Each node's outputs, from the settings and the wires in the file."""
    [folder] = zipfile.Path(workflows.FOLDER / name).iterdir()
    workflow = settings_of(ElementTree.fromstring((folder / "workflow.knime").read_bytes()))
    wires = sorted(workflow["connections"].values(), key=lambda wire: wire["destPort"])
    outputs = {}
    for node in workflow["nodes"].values():
        saved = settings_of(
            ElementTree.fromstring((folder / node["node_settings_file"]).read_bytes())
        )
        if not saved["factory_settings"]:
            outputs[node["id"]] = [created_table(saved["model"])]
            continue
        mine = [wire for wire in wires if wire["destID"] == node["id"]]
        inputs = [outputs[wire["sourceID"]][wire["sourcePort"] - 1] for wire in mine]
        sections = saved["model"].values()
        chosen = {k: v for each in sections for k, v in each.items() if v != NO_COLUMN}
        chosen |= {"jobs": 1} if "jobs" in chosen else {}
        outputs[node["id"]] = run(saved["factory_settings"]["node_id"], *inputs, **chosen).outputs
    return outputs


def test_the_workflow_that_predicts_runs(run):
    [table] = replay(run, "predict.knwf")[2]
    ethanol, *_, polystyrene, salt = table["refractive_index_pred"].to_pylist()
    assert [ethanol, polystyrene] == pytest.approx([1.361, 1.59], abs=0.015)
    assert salt is None


def test_the_workflow_that_swaps_estimators_runs(run):
    outputs = replay(run, "swap-estimators.knwf")
    toluene = outputs[6][0].to_pylist()[1]
    both = [toluene["refractive_index_pred"], toluene["refractive_index_pls_pred"]]
    assert both == pytest.approx([1.497, 1.497], abs=0.03)
    assert "coefficient" in outputs[7][0].column_names


def test_the_script_writes_the_workflows_that_ship():
    assert sorted(workflows.examples()) == sorted(path.name for path in workflows.FOLDER.iterdir())
