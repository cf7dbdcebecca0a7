"""A third party's estimators become nodes with no KNIME code of their own."""

import json
import math
import os
import shutil
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import pytest
from tests.nodes.java_side import NodeError
from tests.nodes.runners import OnArrow
from tests.plugins import toy_property

import molgauge
from molgauge_knime.kit import Choice

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "docs" / "example-plugin"

USE = """
import json, sys, pyarrow.csv
from tests.nodes import java_side, runners
in_knime = sys.argv[1] == "knime"
run = runners.InKnime(sys.argv[2]) if in_knime else runners.OnArrow()
liquids = pyarrow.csv.read_csv("tests/data/measured_liquids.csv")[::7]
settings = {"targets": ["refractive_index"]}
own = run("learner.ridge", liquids, option_penalty=0.5, **settings).outputs[0]
generic = run("learner", liquids, estimator="ridge", options="penalty=0.5", **settings).outputs[0]
table = run("predictor.ridge", own, {"smiles": ["ClCCCl"]}).table
table = run("descriptor-calculator", table, groups=[], descriptors=["HalogenShare"]).table
nodes = list(java_side.listing() if in_knime else run.nodes)
print(json.dumps([nodes, own.to_bytes() == generic.to_bytes(), table.to_pylist()[0]]))
"""


def install(folder, name, entry_points):
    metadata = folder / f"{name}-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
    lines = [f"{key} = {target}" for key, target in entry_points.items()]
    (metadata / "entry_points.txt").write_text("\n".join(["[molgauge]", *lines]))


def test_the_example_plugin_appears_as_nodes_beside_a_broken_one(run, request, tmp_path):
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    shutil.copy(EXAMPLE / "molgauge_example.py", tmp_path)
    install(tmp_path, "molgauge_example", project["entry-points"]["molgauge"])
    install(tmp_path, "broken", {"broken": "no_such_module"})
    command = [sys.executable, "-c", USE, request.node.callspec.params["run"], tmp_path]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    nodes, is_same, row = json.loads(done.stdout)
    assert {"learner.ridge", "predictor.ridge", "property-predictor"} <= set(nodes)
    assert is_same
    assert row["refractive_index_pred"] == pytest.approx(1.445, abs=0.04)
    assert row["HalogenShare"] == 0.5


@dataclass(frozen=True)
class ToyOptions:
    seed: int = molgauge.option(2**40, "Named like a setting of every Learner.")
    cap: float = molgauge.option(math.inf, "The largest answer.", after_training=True)
    unit: str = molgauge.option("atoms", "What to count.", choices=("atoms", "bonds"))
    sizes: tuple[int, ...] = (1, 2)
    reach: float = molgauge.option(
        2.0, "Of a bond.", title="Cut-off", unit="Å", advanced=True, when=("unit", ("bonds",))
    )


class Toy(molgauge.Estimator):
    """Counts atoms."""

    id = "toy"
    predicts = ("size",)
    Options = ToyOptions

    def predict(self, molecules):
        return [min(mol.GetNumAtoms(), self.options.cap) for mol in molecules]


class TrainableToy(Toy):
    id = "trainable-toy"

    def fit(self, training):
        return {}


@pytest.fixture(scope="module")
def with_toys():
    plugin = SimpleNamespace(molgauge_estimators=molgauge.hookimpl(lambda: [Toy, TrainableToy]))
    return OnArrow(molgauge.Registry({"toys": plugin}))


def test_an_estimator_without_training_gets_a_predictor_and_its_own_words(with_toys):
    assert "learner.toy" not in with_toys.nodes
    assert with_toys.nodes["predictor.toy"].description.endswith("Counts atoms.")
    table = {"smiles": ["CCO", "CCCCC"]}
    assert with_toys("predictor.toy", table, option_cap="4").table["size_pred"].to_pylist() == [
        3,
        4,
    ]
    ticked = with_toys("property-predictor", table, properties=["size"], estimator="toy")
    assert ticked.table["size_pred"].to_pylist() == [3, 5]


def test_options_become_controls_that_knime_can_save(with_toys):
    settings = with_toys.nodes["learner.trainable-toy"].settings
    defaults = {key: each.default for key, each in settings.items() if key.startswith("option_")}
    assert defaults == {
        "option_seed": str(2**40),
        "option_cap": "inf",
        "option_unit": "atoms",
        "option_sizes": "1, 2",
        "option_reach": 2.0,
    }
    assert isinstance(settings["option_unit"], Choice)
    assert settings["seed"].default == 0


def test_a_plugins_declarations_shape_its_dialog(with_toys):
    node = with_toys.nodes["learner.trainable-toy"]
    reach = node.settings["option_reach"]
    assert (reach.label, reach.advanced) == ("Cut-off (Å)", True)
    saved = {key: each.default for key, each in node.settings.items()} | {"option_reach": 5.0}
    assert node.in_effect(saved, [None])["option_reach"] == 2.0
    assert node.in_effect(saved | {"option_unit": "bonds"}, [None])["option_reach"] == 5.0


def test_an_estimator_that_ships_no_model_asks_for_its_learner(with_toys):
    with pytest.raises(NodeError, match="connect its Learner"):
        with_toys("predictor.trainable-toy", {"smiles": ["CCO"]})


def test_a_rule_that_names_no_option_is_the_plugins_fault():
    @dataclass(frozen=True)
    class Faulty:
        depth: int = molgauge.option(1, "Of the tree.", when=("tre", (True,)))

    toy = type("Toy", (Toy,), {"Options": Faulty})
    registry = molgauge.Registry(
        {"toys": SimpleNamespace(molgauge_estimators=molgauge.hookimpl(lambda: [toy]))}, False
    )
    assert not registry.estimators
    assert "`when` of option depth" in str(registry.errors())


USE_TOY = """
import json, sys
from tests.nodes import runners
run = runners.InKnime(sys.argv[2]) if sys.argv[1] == "knime" else runners.OnArrow()
table = {"smiles": ["CCO", "CCO + O"], "T (K)": [373.15, 293.15], "x": ["1", "0.5;0.5"]}
nodes = {"predictor.sticky": {}, "property-predictor": {"properties": ["stickiness"]}}
done = [run(node, table, fractions="x", basis="mole", **more) for node, more in nodes.items()]
print(json.dumps([each.table["stickiness_St_pred"].to_pylist() for each in done]))
"""


def test_a_plugins_property_with_its_conditions_and_mixing_rule(
    run, request, install_plugin, tmp_path
):
    install_plugin("toy_property", Path(toy_property.__file__).read_text())
    command = [sys.executable, "-c", USE_TOY, request.node.callspec.params["run"], tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [pytest.approx([20, math.sqrt(28 * 8)])] * 2
