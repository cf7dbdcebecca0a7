import json

import pyarrow as pa
import pytest
from tests.nodes.java_side import NodeError
from tests.nodes.runners import added

TARGET = ["--target", "refractive_index", "--jobs", 1]
QUICK = {"estimator": "mlr", "options": "descriptors=Mp,Mi"}
QUICK_FLAGS = ["--estimator", "mlr", "--set", "descriptors=Mp,Mi"]


@pytest.fixture(scope="module")
def messy(liquids):
    """With a wrong value, a salt, a fold for each row, and columns whose names results want."""
    values, smiles = liquids["refractive_index"].to_pylist(), liquids["smiles"].to_pylist()
    values[20] += 0.3
    smiles[3] = "[Na+].[Cl-]"
    rows = range(len(values))
    others = {name: [f"fold {row % 3}" for row in rows] for name in ("audit_note", "part")}
    others["refractive_index_pred"] = [0.0] * len(values)
    return pa.table({"smiles": smiles, "refractive_index": values, **others})


def test_the_audit_equals_the_command_lines(run, cli, messy):
    result = run("data-audit", messy, draw=True, **QUICK)
    expected = cli("audit", messy, *TARGET, *QUICK_FLAGS)
    assert added(result.table, messy) == added(expected, messy)
    scores = result.table["audit_2_score"].to_pylist()
    assert max(filter(None, scores)) == scores[20]
    assert result.variables["suspects"] >= 1
    assert "suspect" in result.warning
    assert "<img" in result.view


def test_a_fitted_model_can_judge_the_audit(run, cli, messy, model, tmp_path):
    model.save(path := tmp_path / "judge.molgauge")
    expected = cli("audit", messy, *TARGET, "-m", path)
    assert added(run("data-audit", messy, model).table, messy) == added(expected, messy)


def test_a_split_column_may_have_the_name_of_a_split(run, liquids):
    sides = ["test" if row % 4 == 0 else "training" for row in range(len(liquids))]
    settings = {"split": "as a column says", "split_column": "random", "permutations": 0}
    table = liquids.append_column("random", [sides])
    result = run("model-validator", table, estimator="mlr", **settings)
    assert result.table["refractive_index_set"].to_pylist() == sides


def test_the_comparison_equals_the_command_lines(run, cli, messy):
    ids = ["mlr", "group-additive", "zep"]
    settings = {"options": "mlr.descriptors=Mp,Mi", "split": "as a column says", "draw": True}
    result = run("estimator-comparison", messy, estimators=ids, split_column="part", **settings)
    flags = [word for each in ids for word in ("--estimator", each)]
    flags += ["--set", settings["options"], "--split", "part", "--json"]
    expected = json.loads(cli("compare", messy, *TARGET, *flags, output=None))["ranking"]
    for line, twin in zip(result.table.to_pylist(), expected, strict=True):
        assert line | {"seconds": 0} == twin | {"seconds": 0}
    assert result.variables == {"best_estimator": expected[0]["estimator"]}
    assert "zep failed" in result.warning
    assert "<img" in result.view


@pytest.mark.parametrize(
    ("settings", "flags"),
    [
        ({"folds": 3, "permutations": 3}, ["--folds", 3, "--permutations", 3]),
        (
            {"split": "random", "test_fraction": 0.3, "seed": 2, "permutations": 0},
            ["--split", "random", "--test-fraction", 0.3, "--seed", 2, "--permutations", 0],
        ),
    ],
)
def test_the_validator_equals_the_command_line(run, cli, messy, settings, flags):
    result = run("model-validator", messy, draw="folds" in settings, **QUICK, **settings)
    rows, statistics, criteria = result.outputs
    command = ["evaluate", messy, *TARGET, *QUICK_FLAGS, *flags]
    assert added(rows, messy) == added(cli(*command), messy)
    expected = json.loads(cli(*command, "--json", output=None))
    assert {r["statistic"]: r["held_out"] for r in statistics.to_pylist()} == expected["held_out"]
    assert criteria.to_pylist() == expected["criteria"]
    assert result.variables["RMSE"] == expected["held_out"]["RMSE"]
    assert "a salt" in result.warning
    assert "folds" not in settings or "<img" in result.view


def test_the_validator_scores_a_fitted_model_on_a_column_of_any_name(run, cli, model, tmp_path):
    table = pa.table({"smiles": ["CCCO", "CCCCO", "CCCCCO"], "n": [1.385, 1.399, 1.41]})
    model.save(path := tmp_path / "fitted.molgauge")
    rows = run("model-validator", table, model, target="n").table
    assert added(rows, table) == added(cli("evaluate", table, "--target", "n", "-m", path), table)
    assert rows["refractive_index_residual"].null_count == 0


@pytest.mark.parametrize("node", ["data-audit", "estimator-comparison", "model-validator"])
def test_a_study_can_be_cancelled_and_needs_rows(run, node, liquids):
    quick = {"estimators": ["mlr", "group-additive"]} if node == "estimator-comparison" else QUICK
    with pytest.raises(NodeError, match="Canceled"):
        run(node, liquids, cancel_after=1, **quick)
    with pytest.raises(NodeError, match="the table is empty"):
        run(node, liquids[:0])


@pytest.mark.parametrize("node", ["data-audit", "model-validator"])
def test_a_study_gives_the_same_in_a_pool(knime, node, messy):
    settings = QUICK | ({"permutations": 0} if node == "model-validator" else {})
    assert knime(node, messy, jobs=2, **settings).table == knime(node, messy, **settings).table


@pytest.mark.parametrize(
    ("node", "settings", "message"),
    [
        ("model-validator", {"split": "as a column says"}, "choose the split column"),
        ("model-validator", {"split": "random", "test_fraction": 0.0}, "between 0 and 1"),
        ("model-validator", {"estimator": "joback"}, "joback predicts only"),
        ("estimator-comparison", {"options": "hidden=3"}, "whose option"),
        ("estimator-comparison", {"estimators": ["gone"]}, "no estimator 'gone'"),
        ("data-audit", {"estimator": "mlr", "options": "colour=1"}, "no option 'colour'"),
    ],
)
def test_a_mistake_in_a_study_is_named(run, liquids, node, settings, message):
    with pytest.raises(NodeError, match=message):
        run(node, liquids, **settings)
