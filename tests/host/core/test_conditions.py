"""A condition is used, or it is a refusal. It is never ignored."""

import numpy as np
import pandas as pd
import pytest

import molgauge
from molgauge import MolgaugeError

TOLUENE = "Cc1ccccc1"
pytestmark = pytest.mark.filterwarnings("ignore::molgauge.DataWarning")


def index_of(data, **arguments):
    return molgauge.predict(data, jobs=1, **arguments)["refractive_index_pred"].tolist()


@pytest.fixture(scope="module")
def at_60():
    [warm], [cool] = index_of(TOLUENE, temperature=60), index_of(TOLUENE)
    assert cool - warm == pytest.approx(0.0224, rel=0.15)
    return pytest.approx([warm], abs=1e-6)


@pytest.mark.parametrize("stated", [60, "60", "60 °C", "333.15 K", "333.15K", "140 degF", "60,0"])
def test_a_condition_may_carry_its_unit(stated, at_60):
    assert index_of(TOLUENE, temperature=stated) == at_60


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("temperature", 60),
        ("Temperature", "60 °C"),
        ("temperature", "333.15 K"),
        ("temperature_C", "60"),
        ("temperature_K", 333.15),
        ("T", 60),
        ("T (K)", 333.15),
        ("T/K", 333.15),
        ("T [°C]", 60),
        ("T°C", 60),
        ("t (°C)", 60),
        ("Temp. (deg F)", 140),
        ("temp_degC", 60),
        ("TempC", 60),
        ("Temperature, K", 333.15),
        ("temperature in kelvin", 333.15),
        ("Temp (oC)", 60),
        ("Temp (oF)", 140),
        ("Temperature (deg. C)", 60),
        ("Temperature ( ºC )", 60),
        ("Temperature: ℃", 60),
        ("Temperature (K)*", 333.15),
        ("Temperature..K.", 333.15),
        ("T_exp (K)", 333.15),
        ("T", "333.15 K"),
        ("t_c", 60),
        ("Sample Temp (°C)", 60),
        ("Measurement temperature", 60),
        ("Temperature (measured)", 60),
    ],
)
def test_a_temperature_column_is_used_and_named(heading, cell, at_60, caplog):
    assert index_of({"smiles": [TOLUENE], heading: [cell]}) == at_60
    assert f"column '{heading}'" in caplog.text


@pytest.mark.parametrize(
    "heading",
    ["Tc", "T_c", "Tb (K)", "t", "t (s)", "boiling temperature", "T_f", "template", "Sample"],
)
def test_other_columns_are_not_taken_for_it(heading):
    assert index_of({"smiles": [TOLUENE], heading: [60]}) == index_of(TOLUENE)


def test_an_unused_temperature_column_leaves_the_reference():
    assert index_of({"smiles": [TOLUENE], "temperature": [None]}) == index_of(TOLUENE)


def test_a_stated_temperature_goes_before_a_column(at_60):
    assert index_of({"smiles": [TOLUENE], "T": [0]}, temperature=60) == at_60


def test_a_column_that_looks_like_kelvin_stops_the_run_until_its_unit_is_given(at_60):
    table = {"smiles": [TOLUENE], "temperature": [333.15]}
    for arguments in ({}, {"temperature": "temperature"}):
        with pytest.raises(MolgaugeError, match="kelvin"):
            index_of(table, **arguments)
    assert index_of(table, temperature="temperature (K)") == at_60
    assert molgauge.predict(table, "Tc")["critical_temperature_K_pred"].notna().all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"temperature": -300}, "not a possible temperature"),
        ({"temperature": "300 bar"}, "no number in °C, K, °F"),
        ({"pressure": 0}, "not a possible pressure"),
        ({"temprature": 25}, "try temperature"),
        ({"basis": "weight"}, "no basis"),
        ({"unit": "°C"}, "fits none of these properties"),
    ],
)
def test_a_wrong_condition_is_a_clear_error(arguments, message):
    with pytest.raises(MolgaugeError, match=message):
        index_of(TOLUENE, **arguments)


def test_two_temperature_columns_stop_the_run():
    with pytest.raises(MolgaugeError, match="'T \\(K\\)' or 'temperature'"):
        index_of({"smiles": [TOLUENE], "T (K)": [300], "temperature": [20]})


def test_a_liquid_under_high_pressure_is_refused():
    low, high = index_of({"smiles": [TOLUENE] * 2, "P (MPa)": [0.2, 50]})
    assert [low] == index_of(TOLUENE)
    assert np.isnan(high)


def test_a_unit_converts_what_it_fits_and_the_stem_follows():
    arguments = {"properties": ["Tb", "Pc", "n"], "model": None, "neighbours": 1}
    plain, converted = (
        molgauge.predict("CCCCO", unit=u, **arguments) for u in (None, ["C", "MPa"])
    )
    for end in ("pred", "low", "high", "neighbour1_measured"):
        kelvin, celsius = plain[f"boiling_point_K_{end}"], converted[f"boiling_point_C_{end}"]
        np.testing.assert_allclose(celsius, kelvin - 273.15, atol=1e-3)
    bar, pascals = plain["critical_pressure_bar_pred"], converted["critical_pressure_MPa_pred"]
    np.testing.assert_allclose(pascals, bar / 10, rtol=1e-6)
    assert converted["refractive_index_pred"].equals(plain["refractive_index_pred"])


def test_a_column_called_measured_does_not_rename_the_prediction():
    frame = molgauge.predict({"smiles": ["CCO"], "refractive_index_measured": ["mine"]})
    assert frame["refractive_index_measured"].tolist() == ["mine"]
    assert "refractive_index_pred" in frame


@pytest.fixture
def curves(liquids):
    """Densities that fall by 0.001 for each kelvin."""
    rows = pd.concat(liquids.assign(temperature=celsius) for celsius in (10, 30, 50))
    return rows.assign(y=rows["density_g_cm3"] - 0.001 * (rows["temperature"] - 20))


def test_any_estimator_learns_from_several_temperatures(train, registry, curves):
    model = train(curves, "y")
    assert "column 'temperature'" in model.card.notes[0]
    table = {"smiles": ["CCCCO"] * 4, "T": [20, 40, 55, 150]}
    rows = molgauge.predict(table, model=model, registry=registry)
    np.testing.assert_allclose(np.diff(rows["y_pred"]), [-0.02, -0.015, -0.095], atol=1e-5)
    assert rows["y_domain"].tolist() == ["inside", "inside", "borderline", "outside"]
    assert "10 to 50 °C" in rows["y_note"][3]


def test_the_trend_is_found_when_each_molecule_has_one_temperature(train, registry, liquids):
    celsius = np.random.default_rng(0).uniform(0, 200, len(liquids))
    rows = liquids.assign(temperature_C=celsius, y=liquids["density_g_cm3"] - 0.001 * celsius)
    table = {"smiles": ["CCCCO"] * 2, "T": [20, 120]}
    cool, warm = molgauge.predict(table, model=train(rows, "y"), registry=registry)["y_pred"]
    assert cool - warm == pytest.approx(0.1, abs=0.015)


def test_many_rows_of_one_molecule_count_as_one(train, registry, liquids):
    crowded = pd.concat([liquids, *[liquids[:1]] * 200])
    one, other = (
        molgauge.predict(["CCCCO", "CCCl"], model=train(rows), registry=registry)
        for rows in (liquids, crowded)
    )
    pd.testing.assert_frame_equal(one, other, rtol=0.01)


def test_a_model_of_one_temperature_refuses_the_others(train, registry, liquids):
    model = train(liquids.rename(columns={"refractive_index": "nD25"}), "nD25", "refractive_index")
    assert "25 °C" in model.card.notes[0]
    rows = molgauge.predict({"smiles": ["CCO"] * 2, "T": [25, 20]}, model=model, registry=registry)
    assert rows["refractive_index_pred"].notna().tolist() == [True, False]
    assert "25 °C only" in rows["refractive_index_note"][1]


@pytest.mark.parametrize(("name", "holds_at"), [("nD25", 25), ("y", 20)])
def test_an_own_property_holds_where_it_was_measured(train, registry, liquids, name, holds_at):
    model = train(liquids.rename(columns={"refractive_index": name}), name)
    values = [
        molgauge.predict("CCO", model=model, registry=registry, **conditions)[f"{name}_pred"][0]
        for conditions in ({}, {"temperature": holds_at}, {"temperature": 60}, {"wavelength": 400})
    ]
    assert values[0] == values[1]
    assert np.isnan(values[2:]).all()


def test_columns_at_two_temperatures_teach_one_property(train, registry, liquids):
    index = liquids["refractive_index"]
    rows = liquids[["smiles"]].assign(nD20=index, nD40=index - 0.009)
    model = train(rows, ["nD20", "nD40"], ["n", "n"])
    table = {"smiles": ["CCCCO"] * 2, "T": [20, 30]}
    cool, warm = index_of(table, model=model, registry=registry)
    assert cool - warm == pytest.approx(0.0045, abs=1e-5)


def test_a_shipped_model_is_scored_at_the_temperature_of_the_heading(liquids):
    rows = liquids[["smiles"]].assign(nD60=index_of(liquids[["smiles"]], temperature=60))
    result = molgauge.score(rows, "nD60", jobs=1)
    assert np.nanmax(np.abs(result.prediction.values - result.dataset.values)) < 1e-5
    assert any("60 °C" in note for note in result.notes)


def test_folds_never_split_a_molecule(registry, curves):
    arguments = {"estimator": "composition", "permutations": 0, "jobs": 1, "registry": registry}
    result = molgauge.validate(curves, "y", **arguments)
    assert (result.frame().groupby("smiles")["y_set"].nunique() == 1).all()
    assert 0.92 <= result.held_out["coverage"] <= 0.98


def test_an_audit_takes_other_temperatures_for_no_disagreement(registry, curves):
    curves.iloc[5, curves.columns.get_loc("y")] += 3
    result = molgauge.audit(curves, "y", estimator="composition", jobs=1, registry=registry)
    assert result.suspects[0] == 5
    assert not any("same molecule" in remark for remark in result.remarks if remark)


def test_a_target_that_spans_decades_is_fitted_as_its_logarithm(train, registry, liquids):
    linear = train(liquids)
    spanning = train(liquids.assign(y=np.exp(30 * liquids["refractive_index"] - 43)), "y")
    smiles = liquids["smiles"][:20].tolist()
    rows = molgauge.predict(smiles, model=spanning, registry=registry)
    expected = np.exp(30 * np.array(index_of(smiles, model=linear, registry=registry)) - 43)
    np.testing.assert_allclose(rows["y_pred"], expected, rtol=1e-3)
    np.testing.assert_allclose(rows["y_low"] * rows["y_high"], rows["y_pred"] ** 2, rtol=1e-4)
    assert (rows["y_low"] > 0).all()


def test_a_stored_own_property_keeps_its_meaning_beside_a_built_in_namesake(liquids, registry):
    bare = molgauge.Registry(registry._arguments[0], installed=False)
    rows = liquids.assign(viscosity=liquids["refractive_index"])
    model = molgauge.train(rows, "composition", "viscosity", unit="cSt", jobs=1, registry=bare)
    frame = molgauge.predict("CCO", "viscosity", model, registry=registry)
    assert frame["viscosity_pred"][0] == pytest.approx(1.4, abs=0.1)


def test_training_has_a_default_estimator_and_starts_from_a_shipped_name(liquids):
    quick = {"options": {"epochs": 1, "networks": 2}, "jobs": 1}
    model = molgauge.train(liquids[:30], target="refractive_index", **quick)
    assert model.card.estimator == "unrooted-graph-machine"
    listed = molgauge.LISTINGS["models"](molgauge.Registry.installed())
    [name] = {each["model"] for each in listed if each["default"] and each["for"] == "polymers"}
    assert molgauge.plan_training(None, "nD25", start_from=name).names == ["refractive_index"]


@pytest.mark.parametrize(
    ("name", "heading", "cell", "expected"),
    [
        ("pressure", "Pressure (mm Hg)", 750.06, 1),
        ("pressure", "P (mTorr)", 750_060, 1),
        ("pressure", "pressure_mPa", 1e8, 1),
        ("pressure", "pressure_MPa", 0.1, 1),
        ("pressure", "Pressure (psia)", 14.504, 1),
        ("wavelength", "Wavelength (micron)", 0.5, 500),
        ("wavelength", "λ / µm", 0.5, 500),
        ("wavelength", "Wavelength (Angstrom)", 5000, 500),
    ],
)
def test_the_other_conditions_have_columns_too(name, heading, cell, expected):
    table, predictor = {"smiles": [TOLUENE], heading: [cell]}, molgauge.Predictor()
    for stated in ({}, {name: heading}):
        [value] = predictor.whole(table, **stated)[1].conditions[name]
        assert value == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("stated", [None, "Pressure (psig)"])
def test_an_unknown_unit_is_never_taken_for_the_usual_one(stated):
    with pytest.raises(MolgaugeError, match="'psig' in column"):
        index_of({"smiles": [TOLUENE], "Pressure (psig)": [2]}, pressure=stated)


def test_a_unit_may_stand_below_the_heading(at_60):
    assert index_of({"smiles": ["", TOLUENE], "Temperature": ["°F", "140"]})[1:] == at_60


def test_a_heading_that_is_passed_over_is_named(caplog):
    assert index_of({"smiles": [TOLUENE], "Temperature of storage": [4]}) == index_of(TOLUENE)
    assert "'Temperature of storage' was not taken" in caplog.text


@pytest.mark.parametrize(
    ("first", "later", "message"),
    [("n/a", 60, "further down"), ("", 60, "further down"), (20, 298, "kelvin")],
)
def test_a_later_batch_cannot_change_what_a_column_means(first, later, message):
    batches = [{"smiles": [TOLUENE], "T": [cell]} for cell in (first, later)]
    with pytest.raises(MolgaugeError, match=message):
        list(molgauge.Predictor().run(batches, jobs=1))


def test_an_own_property_heeds_a_temperature_column_and_knows_its_own(train, registry, liquids):
    rows = liquids.rename(columns={"refractive_index": "y"})
    warm = {"smiles": ["CCO"], "T (°C)": [80]}
    refused = molgauge.predict(warm, model=train(rows, "y"), registry=registry)
    assert refused["y_domain"].tolist() == ["refused"]
    model = train(rows, "y", temperature=60)
    assert molgauge.explain("CCO", model=model, registry=registry).at == "60 °C"


def test_a_second_heading_cannot_change_the_unit(at_60):
    table = {"smiles": [TOLUENE, "smiles", TOLUENE], "T (C)": ["60", "T (C)", "60"]}
    assert index_of(table)[2:] == at_60
    with pytest.raises(MolgaugeError, match="changes to °F"):
        index_of(table | {"T (C)": ["60", "T (F)", "140"]})


def test_a_few_zeros_do_not_turn_the_logarithm_off(train, liquids):
    values = np.exp(30 * liquids["refractive_index"] - 43)
    model = train(liquids.assign(y=values.where(values.rank() > 15, 0)), "y")
    assert model.card.properties[0].logarithmic
    assert any("left out 15 rows" in note for note in model.card.notes)
