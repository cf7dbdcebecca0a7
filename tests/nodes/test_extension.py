"""The extension as a whole: its ids, its words and its files."""

import re
import subprocess
import sys
import tomllib
from importlib.metadata import version

import yaml

from knime_recipes import reference
from molgauge.knime_setup import MANIFEST, extension_folder
from molgauge_knime.kit import Choice, Ticks

FIXED = """
    property-predictor learner model-predictor model-reader model-writer model-inspector
    descriptor-calculator data-audit estimator-comparison model-validator
    explain consensus homologous-series virtual-library name-to-structure data-sheet
    index-matching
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


def test_no_node_has_a_bare_name_or_one_of_knimes_own(arrow):
    knimes = {"model reader", "model writer", "multilayerperceptron predictor"}
    for node in arrow.nodes.values():
        assert " " in node.name
        assert node.name.lower().replace("layer p", "layerp") not in knimes
        assert node.name.endswith("(molgauge)") == ("." in node.id)  # a plugin's title may be any


def test_every_control_and_choice_has_plain_words(arrow):
    for node in arrow.nodes.values():
        for key, setting in node.settings.items():
            assert "_" not in setting.label
            assert setting.help.endswith(".")
            entries = setting.choices.values() if isinstance(setting, Choice | Ticks) else ()
            assert len({title for title, _ in entries}) == len(entries)
            for title, description in entries:
                assert description, (node.id, key, title)
                assert key == "descriptors" or not re.search(r"_|^[a-z]+-[a-z]+$", title)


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
