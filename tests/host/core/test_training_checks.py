"""Tables with a wrong unit, mixed units or wild values."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import molgauge
from molgauge import MolgaugeError, read_measurements

pytestmark = pytest.mark.filterwarnings("ignore::molgauge.DataWarning")

MISTAKES = Path(__file__).parents[2] / "data" / "mistakes"
SOLVENTS = ["CCO", "CCCO", "CCCCO", "CC(C)=O", "Cc1ccccc1", "CCCCCC", "ClC(Cl)Cl", "c1ccccc1"]
PASCALS = np.array([5900, 2000, 630, 24600, 2900, 16200, 21000, 10000])
CENTIPOISE = np.array([1.2, 2.2, 2.95, 0.32, 0.59, 0.31, 0.56, 0.65])


@pytest.fixture
def boiling():
    return pd.read_csv(MISTAKES / "kelvin_values_declared_celsius.csv")


def predicted(model, registry, smiles):
    frame = molgauge.predict(list(smiles), model=model, registry=registry)
    return frame[f"{model.card.properties[0].stem}_pred"].to_numpy()


@pytest.mark.parametrize(
    ("factor", "offset", "unit", "likely"),
    [
        (1, 0, "°C", "K"),
        (1.8, -459.67, "°C", "°F"),
        (1, -273.15, "°F", "°C"),
        (1.8, -459.67, "K", "°F"),
    ],
)
def test_a_wrong_unit_of_temperature_is_named(boiling, factor, offset, unit, likely):
    with pytest.raises(MolgaugeError, match=f"looks like {likely}:"):
        read_measurements(boiling.assign(bp=boiling.bp * factor + offset), "bp", "Tb", unit=unit)


@pytest.mark.parametrize(
    ("column", "declared", "likely"),
    [("refractive_index", "density", "refractive_index"), ("density_g_cm3", "n", "density")],
)
def test_another_property_is_named(liquids, column, declared, likely):
    with pytest.raises(MolgaugeError, match=f"looks like {likely}"):
        read_measurements(liquids[:30], column, declared)


@pytest.mark.parametrize(
    ("name", "values", "likely"),
    [
        ("vapour_pressure", PASCALS / 1000, "kPa"),
        ("vapour_pressure", PASCALS / 133.3, "mmHg"),
        ("viscosity", CENTIPOISE / 1000, "Pa s"),
    ],
)
def test_a_logarithmic_property_is_checked_by_ratios(name, values, likely):
    with pytest.raises(MolgaugeError, match=f"looks like [^:]*{likely}"):
        read_measurements({"smiles": SOLVENTS, "y": values}, "y", name)
    assert len(read_measurements({"smiles": SOLVENTS, "y": values}, "y", name, unit=likely)) == 8


@pytest.mark.parametrize(
    ("heading", "named", "cell", "expected", "conditions"),
    [
        ("boiling_point_C", None, 78.3, ("boiling_point", 351.45), {}),
        ("Boiling point [°F]", None, 172.94, ("boiling_point", 351.45), {}),
        ("bp/°C", "Tb", 78.3, ("boiling_point", 351.45), {}),
        ("bp (°C, 100 mmHg)", "Tb", 34.9, ("boiling_point", 308.05), {"pressure": 0.1333}),
        ("density (kg/m3)", None, 789, ("density", 0.789), {}),
        ("Density at 25 °C (kg/m³)", None, 785, ("density", 0.785), {"temperature": 25}),
        ("density_kg_m3_25C", None, 785, ("density", 0.785), {"temperature": 25}),
        ("Vapor pressure in kPa", None, 5.9, ("vapour_pressure", 5900), {}),
        ("Viscosity, Pa·s", None, 0.0012, ("viscosity", 1.2), {}),
        ("T_c", "Tc", 514, ("critical_temperature", 514), {}),
        ("Tc (°C)", None, 120, ("Tc (°C)", 120), {}),
    ],
)
def test_a_heading_carries_its_unit(heading, named, cell, expected, conditions):
    data = read_measurements({"smiles": ["CCO"], heading: [cell]}, heading, named)
    assert (data.names[0], data.values[0, 0]) == (expected[0], pytest.approx(expected[1]))
    found = {name: each[0] for name, each in data.conditions.stated.items()}
    assert found == pytest.approx(conditions, rel=1e-3)


def test_a_heading_that_is_not_understood_is_remarked_on():
    data = read_measurements({"smiles": ["CCO"], "eta (cSt)": [1.5]}, "eta (cSt)", "viscosity")
    assert data.notes() == ["'eta (cSt)' is taken to be in mPa s"]


def test_a_stated_temperature_cannot_merge_two_columns(liquids):
    rows = liquids.assign(nD20=liquids.refractive_index, nD40=liquids.refractive_index - 0.009)
    with pytest.raises(MolgaugeError, match="same property at the same conditions"):
        read_measurements(rows, ["nD20", "nD40"], ["n", "n"], temperature=25)


@pytest.mark.parametrize("name", ["boiling_point", "mine"])
def test_celsius_among_kelvin_stops_all_but_an_audit(train, registry, name):
    arguments = MISTAKES / "third_of_rows_in_celsius.csv", "boiling_point_K", name
    with pytest.raises(MolgaugeError, match=r"mixes units: .*such as 1, 4, 7.*°C"):
        train(*arguments)
    audit = molgauge.audit(*arguments, estimator="group-additive", jobs=1, registry=registry)
    in_celsius = audit.suspects % 3 == 0
    assert in_celsius.sum() >= 0.85 * np.isfinite(audit.scores[::3]).sum() > 20
    assert np.nanmedian(audit.proposed - audit.measured) == pytest.approx(273.15)
    assert (~in_celsius).sum() <= 3


@pytest.mark.parametrize("name", ["density", "mine"])
@pytest.mark.parametrize("rows", [slice(0, 12), slice(30, None)])
def test_two_sources_a_thousand_apart_stop_the_run(liquids, name, rows):
    values = liquids.density_g_cm3[:100].to_numpy(copy=True)
    values[rows] *= 1000
    with pytest.raises(MolgaugeError, match=r"mixes units.*(kg/m³|1,000 times)"):
        read_measurements(liquids[:100].assign(y=values), "y", name)


def test_calories_among_joules_stop_the_run():
    smiles = [f"{'C' * n}{end}" for n in range(1, 16) for end in ("O", "N", "Cl")]
    heat = np.repeat(np.arange(20, 65, 3), 3) * np.random.default_rng(0).normal(1, 0.03, 45)
    heat[::4] /= 4.184
    with pytest.raises(MolgaugeError, match=r"12 of the 45 rows .* 4\.184 times too small"):
        read_measurements({"smiles": smiles, "heat": heat}, "heat")


@pytest.mark.parametrize("name", ["density", "mine"])
def test_a_gross_outlier_is_named_and_spoils_nothing(train, registry, name):
    table = pd.read_csv(MISTAKES / "one_huge_outlier.csv")
    model, clean = (train(rows, "density_g_cm3", name) for rows in (table, table.drop(index=7)))
    assert "left out 1 row with a gross error: row 8 (9.9, where about 1.7" in model.card.notes[0]
    assert predicted(model, registry, SOLVENTS) == pytest.approx(
        predicted(clean, registry, SOLVENTS)
    )
    kept = train(table, "density_g_cm3", name, keep_outliers=True)
    assert kept.card.scores[name]["rows"] == 120


@pytest.mark.parametrize("name", ["refractive_index", "mine"])
def test_several_outliers_do_not_hide_one_another(train, liquids, name):
    liquids.loc[[9, 12, 14], "refractive_index"] = [2.445, 2.9, 1.02]
    [note] = train(liquids[:60], "refractive_index", name).card.notes
    assert all(part in note for part in ("3 rows", "row 10 (", "row 13 (", "row 15 ("))


def test_a_placeholder_neither_trains_nor_hides_a_logarithmic_scale(train, liquids):
    rows = liquids.assign(y=np.exp(30 * liquids.refractive_index - 43))
    rows.loc[[3, 9], "y"] = [-999, 1e9]
    card = train(rows, "y").card
    assert card.properties[0].logarithmic
    assert card.scores["y"]["rows"] == 298


@pytest.mark.parametrize("name", ["density", "mine"])
def test_a_real_extreme_is_kept(train, name):
    alkanols = [0.791, 0.789, 0.803, 0.81, 0.814, 0.814, 0.822, 0.826, 0.828, 0.83]
    smiles = ["C" * n + "O" for n in range(1, 11)] + ["BrC(Br)Br", "O"]
    model = train({"smiles": smiles, "y": [*alkanols, 2.89, 0.998]}, "y", name)
    assert model.card.scores[name]["rows"] == 12


@pytest.mark.parametrize("error", [0.1, -0.1])
def test_of_two_repeats_that_disagree_the_plausible_one_stays(train, registry, liquids, error):
    repeats = liquids.iloc[[9, 12]].assign(
        refractive_index=lambda r: np.add(r.refractive_index, [error, 0.001])
    )
    model = train(pd.concat([repeats, liquids]), "refractive_index", "mine")
    wrong = f"{1.4478 + error:.5g}"
    assert model.card.notes[0].endswith(f"with: row 1 ({wrong}, against 1.4478 in row 12)")
    assert model.card.scores["mine"]["rows"] == 301


def test_a_temperature_column_is_used(train, registry):
    model = train(MISTAKES / "n_at_60C_with_temperature_column.csv")
    rows = molgauge.predict(
        {"smiles": ["CCCCCCBr"] * 2, "T": [60, 20]}, model=model, registry=registry
    )
    assert rows.refractive_index_pred[0] == pytest.approx(1.43, abs=0.04)
    assert "60 °C only" in rows.refractive_index_note[1]
