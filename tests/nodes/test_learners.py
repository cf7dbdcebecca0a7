from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pytest
from tests.nodes.java_side import NodeError

from molgauge import Registry, Trainable, load_model

TRAINABLE = [e.id for e in Registry.installed().estimators.values() if issubclass(e, Trainable)]
NEW = pa.table({"smiles": ["CCCCCCC(=O)O", "Cc1ccccc1C", "C(C"]})
QUICK = {
    "unrooted-graph-machine": {"option_networks": 2, "option_width": 16},
    "graph-machine": {"option_hidden": "3", "option_starts": 2, "option_keep": 2},
    "mlp": {"option_hidden": "4", "option_decay": "0.3"},
    "pls": {"option_runs": 1, "option_generations": 5},
    "pls-consensus": {"option_runs": 1, "option_generations": 5, "option_models": 2},
}

ALL_LIQUIDS = Path(__file__).parents[1] / "data" / "measured_liquids.csv"


def predictions(table):
    return table.select([name for name in table.column_names if name.endswith(("_pred", "_low"))])


@pytest.mark.parametrize("estimator", TRAINABLE)
def test_every_learner_feeds_its_own_predictor_and_the_common_one(run, estimator, liquids, acids):
    data = acids if estimator == "zep" else liquids
    result = run(f"learner.{estimator}", data, **QUICK.get(estimator, {}))
    model, scores = result.outputs
    [name] = model.card.names
    assert model.card.estimator == estimator
    assert scores["MAE"].to_pylist() == [result.variables[f"{name}_MAE"]]
    assert {type(value) for value in result.variables.values()} <= {int, float}
    predicted = run("model-predictor", model, NEW).table
    assert run(f"predictor.{estimator}", model, NEW).table == predicted
    expected = 35.9 if estimator == "zep" else 1.417  # heptanoic acid
    assert predicted.column(3)[0].as_py() == pytest.approx(expected, rel=0.03)


def test_a_connected_model_replaces_the_shipped_one_and_its_settings(run, model):
    own = run("predictor.mlr", model, NEW, properties=["critical_pressure"]).table
    assert predictions(own) == predictions(run("model-predictor", model, NEW).table)
    assert predictions(own) != predictions(run("predictor.mlr", NEW).table)
    with pytest.raises(NodeError, match="takes only pls models"):
        run("predictor.pls", model, NEW)


def test_training_takes_temperatures_from_a_column_in_a_stated_unit(run, liquids):
    index = liquids["refractive_index"].to_pylist()
    data = pa.table(
        {
            "smiles": liquids["smiles"].to_pylist() * 2,
            "refractive_index": [*index, *(each - 0.02 for each in index)],
            "warmth": [293.15] * len(index) + [333.15] * len(index),
        }
    )
    settings = {"temperature_column": "warmth", "option_descriptors": "Mp, Mi"}
    with pytest.raises(NodeError, match="kelvin"):
        run("learner.mlr", data, **settings)
    result = run("learner.mlr", data, temperature_unit="K", draw=True, **settings)
    assert "<img" in result.view
    table = {"smiles": ["CCCCO"] * 2, "T (°C)": [20, 60]}
    cool, warm = run("predictor.mlr", result.outputs[0], table).table["refractive_index_pred"]
    assert cool.as_py() - warm.as_py() == pytest.approx(0.02, abs=0.002)


def test_a_bare_name_is_a_file_that_goes_with_the_workflow(run, model):
    run("model-writer", model, path="mine")
    assert (run.folder / "data" / "mine.molgauge").is_file()
    [read] = run("model-reader", path="mine").outputs
    assert read.to_bytes() == model.to_bytes()
    with pytest.raises(NodeError, match="tick Overwrite"):
        run("model-writer", model, path="mine.molgauge")


def test_a_model_of_a_node_is_the_command_lines_and_loads_there(run, cli, liquids, tmp_path):
    model, _ = run("learner.graph-machine", liquids, seed=4, **QUICK["graph-machine"]).outputs
    written = run("model-writer", model, path=str(tmp_path / "node"))
    path = tmp_path / "node.molgauge"
    assert written.variables == {"model_file": str(path)}
    in_node = run("model-predictor", model, NEW).table
    assert predictions(in_node) == predictions(cli("predict", NEW, "-m", path))
    training = ["--estimator", "graph-machine", "--target", "refractive_index", "--jobs", 1]
    quick = ["--set", "hidden=3", "--set", "starts=2", "--set", "keep=2"]
    twin = cli("train", liquids, *training, *quick, "--seed", 4, output="a.molgauge")
    twin = load_model(twin)  # but for the name of its data file
    twin = replace(twin, card=replace(twin.card, sources=model.card.sources))
    assert twin.to_bytes() == path.read_bytes()


def test_a_model_of_the_command_line_loads_in_a_node(run, cli, liquids):
    training = ["--estimator", "mlr", "--target", "refractive_index", "--jobs", 1]
    path = cli("train", liquids, *training, output="cli.molgauge")
    [model] = run("model-reader", path=str(path)).outputs
    in_node = run("model-predictor", model, NEW).table
    assert predictions(in_node) == predictions(cli("predict", NEW, "-m", path))


def test_the_generic_learner_equals_the_estimators_own(run, liquids):
    own = run("learner.mlr", liquids, option_descriptors="Mp, Mi")
    generic = run("learner", liquids, estimator="mlr", options="\ndescriptors = Mp,Mi\n")
    assert generic.outputs[0].to_bytes() == own.outputs[0].to_bytes()
    assert list(own.outputs[0].card.options["descriptors"]) == ["Mp", "Mi"]


def test_several_targets_with_their_own_names_and_units(run, liquids):
    index = liquids["refractive_index"]
    data = {"smiles": liquids["smiles"], "n": index, "bp": pc.multiply(index, 100)}
    settings = {"targets": ["bp", "n"], "properties": "mine; boiling_point", "unit": "cP; °C"}
    model, scores = run("learner.mlr", data, **settings).outputs
    assert scores.select(["property", "unit"]).to_pylist() == [
        {"property": "mine", "unit": "cP"},
        {"property": "boiling_point", "unit": "K"},
    ]
    assert model.evidence["boiling_point"].examples.measured[0] == pytest.approx(156.7 + 273.15)
    names = run("model-predictor", model, NEW, property="mine").table.column_names
    assert [name for name in names if name.endswith("_pred")] == ["mine_pred"]


def test_a_learner_adapts_a_shipped_model(run, liquids):
    [start] = run("model-reader", source="unrooted-graph-machine-optical").outputs
    adapted, scores = run(
        "learner.unrooted-graph-machine", liquids, start, option_networks=2
    ).outputs
    assert scores["MAE"].to_pylist() == [None]  # the start knew every row, so none is held out
    rows = run("model-predictor", adapted, pyarrow.csv.read_csv(ALL_LIQUIDS)).table.to_pandas()
    errors = rows["refractive_index_pred"] - rows["refractive_index"]
    assert errors.abs().mean() < 0.007  # these few rows alone give twice that
    with pytest.raises(NodeError, match="mlr cannot go on from"):
        run("learner", liquids, start, estimator="mlr")


def test_rows_left_out_are_counted_in_the_warning(run, liquids):
    values = [*map(str, liquids["refractive_index"].to_pylist()[:-2]), "n/a", None]
    result = run("learner.mlr", {"smiles": liquids["smiles"], "refractive_index": values})
    assert "left out 2 rows" in result.warning
    assert result.variables["refractive_index_rows"] == len(liquids) - 2


@pytest.mark.parametrize("estimator", ["unrooted-graph-machine", "graph-machine", "mlp", "pls"])
def test_training_can_be_cancelled(run, liquids, estimator):
    with pytest.raises(NodeError, match="Canceled"):
        run(f"learner.{estimator}", liquids, cancel_after=2)


@pytest.mark.parametrize(
    ("table", "settings", "message"),
    [
        ({"smiles": ["C"], "x": [1.0]}, {}, "choose the column of measurements"),
        ({"smiles": ["C"], "density": [1.0]}, {"unit": "K"}, "density takes"),
        ({"smiles": ["CCO"], "density": [0.8]}, {}, "at least 5 molecules"),
        ({"smiles": ["CCO"], "density": [0.8]}, {"options": "colour=1"}, "no option 'colour'"),
        ({"smiles": ["C"], "density": pa.nulls(1, pa.float64())}, {}, "no usable row"),
        ({"smiles": pa.nulls(0, pa.string()), "density": pa.nulls(0, pa.float64())}, {}, "empty"),
    ],
)
def test_a_mistake_in_training_is_named(run, table, settings, message):
    with pytest.raises(NodeError, match=message):
        run("learner", table, **settings)


def test_the_writer_keeps_an_old_file_unless_told(run, model, tmp_path):
    path = tmp_path / "old.molgauge"
    path.write_text("old")
    with pytest.raises(NodeError, match="tick Overwrite"):
        run("model-writer", model, path=str(path))
    assert path.read_text() == "old"
    with pytest.raises(NodeError, match="damaged"):
        run("model-reader", path=str(path))
    run("model-writer", model, path=str(path), overwrite=True)
    assert load_model(path).to_bytes() == model.to_bytes()


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("", "choose a file"),
        ("knime://knime.workflow/a", "data area"),
        ("~/no/such.molgauge", "no such f"),
    ],
)
def test_a_bad_path_is_named(run, model, path, message):
    with pytest.raises(NodeError, match=message):
        run("model-reader", path=path)
    with pytest.raises(NodeError, match=message):
        run("model-writer", model, path=path)


def test_the_inspector_gives_the_equation_and_the_training_rows(run, model, liquids):
    result = run("model-inspector", model, draw=True)
    equation, rows, scores = result.outputs
    assert equation["coefficient"].to_pylist() == list(model.tables["equation"]["coefficient"])
    assert rows["measured"] == liquids["refractive_index"]
    errors = pc.abs(pc.subtract(rows["held_out"], rows["measured"]))
    assert pc.mean(errors).as_py() == pytest.approx(scores["MAE"][0].as_py())
    assert "<img" in result.view
    with pytest.raises(NodeError, match="no table 'VIP'"):
        run("model-inspector", model, table="VIP")


@pytest.mark.parametrize("source", ["pls-polymers", "unrooted-graph-machine-polymers"])
def test_the_inspector_takes_shipped_models(run, source):
    [model] = run("model-reader", source=source).outputs
    result = run("model-inspector", model)
    assert result.outputs[2]["property"].to_pylist() == model.card.names
    assert bool(result.warning) != bool(model.tables)
