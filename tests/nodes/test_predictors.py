import math
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pytest
from tests.nodes.java_side import NodeError
from tests.nodes.runners import ROW_ID, added

from molgauge import Predictor, Registry
from molgauge_knime.controls.models import shipping_estimators

MIXED = pa.table(
    {
        "smiles": [
            "CCCCC(=O)O",
            "CCCC(C)=O",
            "*CC(*)c1ccccc1",
            "C(C",
            None,
            "[Na+].[Cl-]",
            "Cc1ccccc1",
        ]
    }
)
APPENDING = ["property-predictor", "predictor.joback", "descriptor-calculator"]


def test_all_properties_equal_the_command_lines(run, cli):
    names = [each.name for each in Predictor("all").targets]
    result = run("property-predictor", MIXED, properties=names, neighbours=2)
    flags = [word for name in names for word in ("-p", name)]
    assert added(result.table, MIXED) == added(
        cli("predict", MIXED, *flags, "--neighbours", 2), MIXED
    )
    assert result.table["refractive_index_pred"][6].as_py() == pytest.approx(1.496, abs=0.01)


@pytest.mark.parametrize("estimator", shipping_estimators(Registry.installed()))
def test_each_predictor_equals_the_command_line(run, cli, estimator):
    result = run(f"predictor.{estimator}", MIXED)
    assert added(result.table, MIXED) == added(cli("predict", MIXED, "-m", estimator), MIXED)
    assert result.table.column(2).null_count < len(MIXED)
    properties = result.settings["properties"]
    chosen = run("property-predictor", MIXED, estimator=estimator, properties=properties)
    assert chosen.table == result.table


def test_temperatures_and_fractions_equal_the_command_lines(run, cli):
    table = pa.table(
        {
            "smiles": ["CCO", "CCO", "*CC(*)c1ccccc1.*CC(*)C#N", "CCO"],
            "t": [20, 40, 20, None],
            "w": [None, None, "0.72;0.28", None],
        }
    )
    result = run("property-predictor", table, temperature_column="t", fractions="w").table
    expected = cli("predict", table, "--temperature", "t", "--fractions", "w")
    assert added(result, table) == added(expected, table)
    cool, warm, copolymer, _ = result["refractive_index_pred"].to_pylist()
    assert warm < cool < copolymer
    everywhere = run("property-predictor", table, temperature=40.0).table
    assert everywhere["refractive_index_pred"][0].as_py() == warm


def test_an_option_that_may_change_after_training_has_a_control(run, cli):
    result = run("predictor.graph-machine", MIXED, option_root="[CH3]").table
    expected = cli("predict", MIXED, "-m", "graph-machine", "--set", "root=[CH3]")
    assert added(result, MIXED) == added(expected, MIXED)
    assert result != run("predictor.graph-machine", MIXED).table


@pytest.mark.parametrize("node", APPENDING)
def test_other_columns_and_row_ids_come_through_exactly(run, node):
    rows = 40
    table = pa.table(
        {
            ROW_ID: [f"row {rows - number}" for number in range(rows)],
            "gaps": pa.array([1, None] * 20, pa.int32()),
            "long": [2**62 + 1] * rows,
            "nan": [math.nan, None] * 20,
            "unknown": pa.nulls(rows, pa.bool_()),
            "code": ["007"] * rows,
            "lists": [[1.5], None] * 20,
            "my <Molécule> (2)": ["C" * (2 + number % 9) + "O" for number in range(rows)],
        }
    )
    result = run(node, table).table
    assert result.schema.types[:6] == table.schema.types[:6]
    for name in table.column_names:
        assert str(result[name].to_pylist()) == str(table[name].to_pylist())
    values = result.column(table.num_columns).to_pylist()
    assert values[9:] == values[:-9]
    assert len(set(values)) == 9


@pytest.mark.parametrize("node", APPENDING)
@pytest.mark.parametrize("rows", [0, 3])
def test_empty_and_all_missing_tables_give_the_usual_columns(run, node, rows):
    result = run(node, {"smiles": pa.nulls(rows, pa.string())})
    assert result.table.schema == run(node, MIXED).table.schema
    assert result.table.column(2).to_pylist() == [None] * rows
    assert ("no structure (3)" in result.warning) == bool(rows)


def test_refused_rows_give_one_warning_and_flow_variables(run):
    result = run("property-predictor", MIXED)
    assert result.warning.startswith("7 rows")
    assert "3 refused" in result.warning
    assert "\n" not in result.warning
    assert result.variables["refused"] == 3
    assert sum(result.variables.values()) == 7
    assert {type(count) for count in result.variables.values()} == {int}
    assert run("property-predictor", MIXED[:2]).warning == ""


def test_chained_predictors_overwrite_nothing(run):
    first = run("predictor.mlr", MIXED).table
    second = run("predictor.graph-machine", first).table
    assert second.select(first.column_names) == first
    assert "refractive_index_graph-machine_pred" in second.column_names


def test_the_structure_column_is_picked_by_name_and_else_by_content(run):
    named = run("property-predictor", {"name": ["ethanol"], "Canonical SMILES": ["CCO"]})
    assert named.settings["column"] == "Canonical SMILES"
    unnamed = run("property-predictor", {"a": ["ethanol"], "b": ["CCO"]})
    assert unnamed.table["refractive_index_pred"] == named.table["refractive_index_pred"]


@pytest.mark.parametrize(
    ("table", "settings", "message"),
    [
        ({"x": [1.0]}, {}, "no column of structures"),
        ({"a": ["CCO"], "b": ["CCC"]}, {}, "'a' or 'b'"),
        (MIXED, {"column": "gone"}, "no column 'gone'"),
        ({"smiles": ["C"], "x": [1.0]}, {"column": "x"}, "'x' does not hold structures"),
        (MIXED, {"properties": []}, "at least one property"),
        (MIXED, {"properties": ["of a plugin that has gone"]}, "no property 'of a plugin"),
        (MIXED, {"estimator": "gone"}, "no estimator 'gone'"),
        (MIXED, {"estimator": "joback"}, "not refractive_index"),
        (MIXED, {"options": "root"}, "not name=value"),
        (MIXED, {"estimator": "graph-machine", "options": "hidden=2"}, "only in training"),
    ],
)
def test_a_mistake_is_named(run, table, settings, message):
    with pytest.raises(NodeError, match=message):
        run("property-predictor", table, **settings)


@pytest.mark.parametrize("node", APPENDING)
def test_progress_is_told_by_batch_and_can_be_cancelled(run, node):
    table = {"smiles": ["CCO"] * 40}
    assert run(node, table).progress == [0, 0.4, 0.8, 1]
    with pytest.raises(NodeError, match="Canceled"):
        run(node, table, cancel_after=2)


def test_a_pool_works_off_the_main_thread_as_knime_executes(knime):
    table = {"smiles": ["C" * (2 + row % 11) for row in range(200)]}
    with ThreadPoolExecutor() as thread:
        pooled = thread.submit(knime, "predictor.joback", table, jobs=2).result()
    assert pooled.table == knime("predictor.joback", table).table


def test_descriptors_equal_the_command_lines(run, cli):
    result = run("descriptor-calculator", MIXED, groups=["polymer"], descriptors=["ZEP"])
    expected = cli("describe", MIXED, "-d", "polymer", "-d", "ZEP")
    assert added(result.table, MIXED) == added(expected, MIXED)
    assert "SpMax_EA(bo)" in result.table.column_names
    assert result.variables["incomplete"] >= 3
    assert "a salt" in result.warning
