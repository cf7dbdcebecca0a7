"""Names, measured values, conditions, blends, the choice of columns, and the data sheet."""

import pyarrow as pa
import pytest
from tests.nodes.java_side import NodeError
from tests.nodes.runners import added

import molgauge

NAMES = pa.table({"lot": ["A-1", "A-2", "A-3", "A-4"], "what": ["THF", "64-17-5", "xylene", None]})
TOLUENE = pa.table({"smiles": ["Cc1ccccc1"]})


def test_names_become_the_command_lines_structures(run, cli):
    result = run("name-to-structure", NAMES)
    assert added(result.table, NAMES) == added(cli("resolve", NAMES), NAMES)
    assert result.table["structure_used"].to_pylist() == ["C1CCOC1", "CCO", None, None]
    assert result.structures == ["structure_used"]
    assert result.variables == {"found": 2, "refused": 2}
    assert "2 refused" in result.warning


def test_a_predictor_reads_names_and_shows_measured_values(run):
    result = run("property-predictor", NAMES, neighbours=1, draw=True)
    ethanol = result.table.to_pylist()[1]
    assert ethanol["refractive_index_measured"] == pytest.approx(1.3614, abs=0.001)
    assert ethanol["refractive_index_source"]
    assert result.structures == ["structure_used", "refractive_index_neighbour1"]
    assert all(text in result.view for text in ("THF", "A-3", "1.36"))


def test_only_the_chosen_kinds_of_column_are_appended_in_the_chosen_units(run):
    settings = {"properties": ["boiling_point", "density"], "kinds": ["pred"], "units": "°C; kg/m3"}
    [row] = added(run("property-predictor", TOLUENE, **settings).table, TOLUENE).to_pylist()
    expected = {"boiling_point_C_pred": 110.6, "density_kg_m3_pred": 866.9}
    assert row == pytest.approx(expected, rel=0.04)


def test_conditions_come_from_a_setting_or_from_a_column_in_any_unit(run, cli):
    table = pa.table({"smiles": ["Cc1ccccc1"], "a": [313.15], "b": [750.06]})
    both = {"properties": ["refractive_index", "boiling_point"]}
    fixed = run("property-predictor", table, temperature=40.0, pressure=0.5, **both).table
    flags = ["-p", "n", "-p", "bp", "--temperature", 40, "--pressure", 0.5]
    assert added(fixed, table) == added(cli("predict", table, *flags), table)
    columns = {"temperature_column": "a", "temperature_unit": "K", "pressure_column": "b"}
    read = run("property-predictor", table, pressure_unit="mmHg", **columns, **both).table
    assert read["refractive_index_pred"] == fixed["refractive_index_pred"]
    assert read["boiling_point_K_pred"][0].as_py() == pytest.approx(383.3, abs=4)
    assert fixed["boiling_point_K_pred"][0].as_py() == pytest.approx(361, abs=4)


def test_a_column_headed_like_a_condition_is_used_and_named_unless_that_is_off(run):
    table = TOLUENE.append_column("T (K)", [[333.15]])
    found, off = (run("property-predictor", table, by_heading=each) for each in (True, False))
    assert "'T (K)'" in found.warning
    for result, celsius in ((found, 60.0), (off, 20.0)):
        expected = run("property-predictor", TOLUENE, temperature=celsius).table
        assert result.table["refractive_index_pred"] == expected["refractive_index_pred"]


def test_a_condition_is_never_dropped_for_a_property_under_another_name(run):
    """A flow variable may set what the dialog does not offer."""
    warm = [
        run("property-predictor", TOLUENE, properties=[name], temperature=50.0).table
        for name in ("n", "refractive_index")
    ]
    assert warm[0] == warm[1]


def test_blends_take_fractions_from_a_column_or_a_setting(run, cli):
    table = pa.table({"blend": ["toluene + heptane"], "x": ["0.3;0.7"]})
    expected = added(cli("predict", table, "--fractions", "x", "--basis", "mole"), table)
    for given in ({"fractions": "x"}, {"fixed_fractions": "0.3;0.7"}):
        assert (
            added(run("property-predictor", table, basis="mole", **given).table, table) == expected
        )
    assert 1.39 < expected["refractive_index_pred"][0].as_py() < 1.44


def test_a_strict_predictor_fails_on_a_refused_row(run):
    with pytest.raises(NodeError, match=r"xylene.*refused"):
        run("property-predictor", NAMES, strict=True)


def test_the_data_sheet_is_the_hosts(run):
    table = {"what": ["toluene", "xylene", "toluene + heptane"], "x": ["1", None, "0.3;0.7"]}
    settings = {"properties": ["density"], "fractions": "x", "temperature": 30.0}
    result = run("data-sheet", table, units="kg/m3", draw=True, **settings)
    values, points = (each.to_pylist() for each in result.outputs)
    assert [(row["row_id"], row["domain"] == "refused") for row in values] == [
        ("id 0", False),
        ("id 1", True),
        ("id 2", False),
    ]
    sheet = molgauge.data_sheet("toluene", "density", unit="kg/m3", temperature=30)
    assert values[0]["pred"] == molgauge.DataSheet.values([sheet])["pred"][0]
    assert values[0]["pred"] == pytest.approx(857.6, abs=5)
    curve = [row["pred"] for row in points if row["row"] == 1 and row["pred"]]
    assert len(curve) > 5
    assert curve == sorted(curve, reverse=True)
    assert "heptane" in result.view


def test_the_data_sheet_takes_a_model_and_an_empty_table(run, model):
    values, _ = run("data-sheet", TOLUENE, model).outputs
    own = run("model-predictor", model, TOLUENE).table
    assert values["pred"] == own["refractive_index_pred"]
    assert [len(each) for each in run("data-sheet", TOLUENE[:0], draw=True).outputs] == [0, 0]


def test_index_matching_equals_the_command_lines(run, cli):
    shelf = pa.table({"liquid": ["toluene", "heptane", "xylene", "water"]})
    settings = {"target": 1.45, "temperature": 25.0, "wavelength": 532.0}
    result = run("index-matching", shelf, **settings)
    flags = ["--from", shelf, "--temperature", 25, "--wavelength", 532]
    assert result.table == cli("match", 1.45, *flags)
    [pair] = result.table.to_pylist()
    assert {pair["name_1"], pair["name_2"]} == {"toluene", "heptane"}
    assert result.structures == ["smiles_1", "smiles_2"]
    assert result.variables == {"matches": 1}
    assert "xylene" in result.warning


def test_index_matching_says_when_nothing_matches(run):
    result = run("index-matching", {"liquid": ["water", "ethanol"]}, target=1.7)
    assert len(result.table) == 0
    assert "1.7" in result.warning
