"""Explain, Consensus, Homologous Series and Virtual Library."""

import json

import pyarrow as pa
import pytest
from tests.nodes.java_side import NodeError
from tests.nodes.runners import added, assert_alike

MOLECULES = pa.table({"smiles": ["CCCCO", "C(C", "*CC(*)c1ccccc1", *["Cc1ccccc1"] * 15]})
NOTHING = {"smiles": pa.nulls(0, pa.string())}
PAIR = ["mlr", "geometrical-fragments"]
SCAFFOLD = "[*:1]c1ccc([*:2])cc1"
ALKANES = pa.table(
    {
        "carbons": [5, 6, 7, 8, 9, 10, 11, 12, 20],
        "refractive_index": [1.3575, 1.3749, 1.3876, 1.3974, 1.4054, 1.4119, 1.4173, 1.4216, None],
        "parity": ["odd", "even"] * 4 + ["even"],
    }
)


def test_explanations_equal_the_command_lines(run, cli):
    result = run("explain", MOLECULES)
    predicted, contributions = result.outputs
    assert_alike(added(predicted, MOLECULES), added(cli("predict", MOLECULES), MOLECULES))
    for row in (0, 2, 17):
        twin = json.loads(cli("explain", MOLECULES["smiles"][row], "--json", output=None))
        own = [r["contribution"] for r in contributions.to_pylist() if r["row_id"] == f"id {row}"]
        expected = [*(atom["contribution"] for atom in twin["atoms"]), twin["baseline"]]
        assert own == pytest.approx(expected, rel=1e-6)
        assert sum(own) == pytest.approx(predicted["refractive_index_pred"][row].as_py())
    assert result.variables["refused"] == 1
    assert "not valid SMILES" in result.warning


def test_the_view_of_explain_is_the_command_lines_page(run, cli):
    result = run(
        "explain", MOLECULES[:1], property="density", temperature=30.0, neighbours=2, draw=True
    )
    flags = ["-p", "density", "--temperature", 30, "--neighbours", 2]
    page = cli("explain", "CCCCO", *flags, output="page.html").read_text()
    assert page[page.index("<body") : page.index("</body")] in result.view


def test_a_model_that_has_no_contributions_says_so(run, model):
    result = run("explain", MOLECULES[:1], model)
    assert result.table["refractive_index_model"].to_pylist() == ["mlr"]
    assert len(result.outputs[1]) == 0
    assert "mlr does not share" in result.warning


def test_the_consensus_equals_the_command_lines(run, cli, model, tmp_path):
    model.save(path := tmp_path / "mlr.molgauge")
    shipped = ["graph-machine", "geometrical-fragments"]
    result = run("consensus", MOLECULES, [model], estimators=shipped, consensus_rule="CM1")
    flags = [word for each in [*shipped, path] for word in ("-m", each)]
    expected = cli("consensus", MOLECULES, *flags, "--rule", "CM1")
    assert_alike(added(result.table, MOLECULES), added(expected, MOLECULES))
    assert result.table["refractive_index_mlr_share"][0].as_py() == pytest.approx(1 / 3)


def test_the_consensus_takes_any_number_of_ports(run, model, liquids):
    others = [run("learner.mlr", half).outputs[0] for half in (liquids[::2], liquids[1::2])]
    row = run("consensus", MOLECULES, [model, *others], consensus_rule="CM0").table.to_pylist()[0]
    values = [cell for name, cell in row.items() if name.endswith("_value")]
    assert len(set(values)) == 3
    assert row["refractive_index_pred"] == pytest.approx(sum(values) / 3)


@pytest.mark.parametrize(
    ("node", "settings"), [("explain", {}), ("consensus", {"estimators": PAIR})]
)
def test_no_rows_and_no_structures_give_the_usual_columns(run, node, settings):
    usual = [each.schema[-1] for each in run(node, MOLECULES[:1], **settings).outputs]
    for table in (NOTHING, {"smiles": pa.nulls(2, pa.string())}):
        assert [each.schema[-1] for each in run(node, table, **settings).outputs] == usual


@pytest.mark.parametrize(
    ("settings", "flags"),
    [
        ({}, []),
        ({"limit_from": "given", "limit": 1.475}, ["--limit", 1.475]),
        (
            {"limit_from": "fitted to all series", "group": "parity"},
            ["--shared-limit", "--group", "parity"],
        ),
    ],
)
def test_the_series_equals_the_command_lines(run, cli, settings, flags):
    result = run("homologous-series", ALKANES, repeats="carbons", draw=not settings, **settings)
    rows, summary = result.outputs
    command = ["series", ALKANES, "--target", "refractive_index", "--repeats", "carbons", *flags]
    assert added(rows, ALKANES) == added(cli(*command), ALKANES)
    assert summary.to_pylist() == json.loads(cli(*command, "--json", output=None))
    assert summary["limit"][0].as_py() == pytest.approx(1.475, abs=0.005)
    assert settings or "<img" in result.view


def test_the_library_equals_the_command_lines_and_feeds_a_predictor(run, cli):
    groups = pa.table({"group": ["*Cl", "*OC", "*C(", "*Br"]})
    result = run("virtual-library", groups, scaffold=SCAFFOLD, at_most=2, draw=True)
    assert result.table == cli("library", SCAFFOLD, "--substituents", groups, "--at-most", 2)
    assert result.variables == {"products": 10, "combinations": 16}
    assert result.structures == ["smiles", "R1", "R2"]
    assert "left out 1 row" in result.warning
    assert result.view.count("<img") == 10
    ranked = run("property-predictor", result.table).table.sort_by("refractive_index_pred")
    assert ranked["smiles"][-1].as_py() == "Brc1ccc(Br)cc1"


@pytest.mark.parametrize(
    ("node", "settings"), [("explain", {}), ("virtual-library", {"scaffold": SCAFFOLD})]
)
def test_long_work_can_be_cancelled(run, node, settings):
    with pytest.raises(NodeError, match="Canceled"):
        run(node, {"smiles": ["CC"] * 20}, cancel_after=1, **settings)


@pytest.mark.parametrize(
    ("node", "table", "settings", "message"),
    [
        ("explain", MOLECULES, {"estimator": "joback"}, "say which property"),
        ("consensus", MOLECULES, {"estimators": ["mlr"]}, "two or more"),
        ("consensus", MOLECULES, {"estimators": ["pls", "joback"]}, "no property in common"),
        ("homologous-series", ALKANES, {}, "choose the repeats column"),
        ("homologous-series", ALKANES[:0], {"repeats": "carbons"}, "no usable row"),
        ("virtual-library", MOLECULES, {}, "cannot read the scaffold"),
        ("virtual-library", NOTHING, {"scaffold": SCAFFOLD}, "no substituent fits R1"),
    ],
)
def test_a_mistake_is_named(run, node, table, settings, message):
    with pytest.raises(NodeError, match=message):
        run(node, table, **settings)
