"""The shipped property sheet agrees with itself, on molecules that are made up for the purpose."""

import numpy as np
import pandas as pd
import pytest
from tests.estimators.test_unrooted_shipped import LIQUIDS

import molgauge
from molgauge_estimators.unrooted.recombining import recombined
from recipes.shipping import MODELS

CURVES = ["vapour_pressure", "vaporization_enthalpy", "viscosity", "surface_tension", "density"]
MODEL = molgauge.load_model(MODELS / "unrooted-graph-machine-liquids.molgauge")


@pytest.fixture(scope="module")
def unseen():
    liquids = molgauge.Molecules.parse(LIQUIDS["smiles"])
    made_up = molgauge.Molecules(recombined(liquids, 1200, np.random.default_rng(0)))
    made_up = made_up.take(~MODEL.evidence["boiling_point"].domain.holds(made_up))
    assert len(made_up) > 400
    return made_up


@pytest.fixture(scope="module")
def sheet(unseen):
    """The values at a temperature in K for each molecule."""
    estimator = molgauge.Registry.installed().instantiate(MODEL.card, MODEL.parts[0])

    def at(kelvin):
        values = estimator.predict_at(unseen, np.ones(len(unseen)) * np.asarray(kelvin) - 273.15)
        return pd.DataFrame(values.values, columns=MODEL.card.names)

    return at


def test_the_vapour_pressure_passes_through_the_boiling_and_critical_points(sheet):
    constants = sheet(300)
    np.testing.assert_allclose(sheet(constants.boiling_point).vapour_pressure, 101_325)
    at_top = sheet(constants.critical_temperature).vapour_pressure
    np.testing.assert_allclose(at_top, 1e5 * constants.critical_pressure)


def test_the_vapour_pressure_gives_the_acentric_factor(sheet):
    rows = sheet(0.7 * sheet(300).critical_temperature)
    omega = -1 - np.log10(rows.vapour_pressure / (1e5 * rows.critical_pressure))
    np.testing.assert_allclose(omega, rows.acentric_factor, atol=1e-9)


def test_the_enthalpy_is_clapeyrons_slope_where_the_vapour_is_ideal(sheet):
    kelvin = 0.45 * sheet(300).critical_temperature
    slope = np.log(sheet(kelvin + 0.01).vapour_pressure / sheet(kelvin - 0.01).vapour_pressure)
    expected = 8.314462e-3 * kelvin**2 * slope / 0.02
    np.testing.assert_allclose(sheet(kelvin).vaporization_enthalpy, expected, rtol=0.005)


def test_the_curves_end_at_the_critical_point(sheet, unseen):
    rows = sheet(sheet(300).critical_temperature * (1 - 1e-12))
    assert rows[["vaporization_enthalpy", "surface_tension"]].max(axis=None) < 0.01
    np.testing.assert_allclose(unseen.molar_mass / rows.density, rows.critical_volume, rtol=1e-3)


def test_the_curves_are_monotonic_and_the_viscosity_is_bounded(sheet):
    critical = sheet(300).critical_temperature
    names = [*CURVES, "refractive_index"]
    curves = np.array([sheet(share * critical)[names] for share in np.linspace(0.2, 0.999, 60)])
    steps = np.diff(curves, axis=0)
    assert (steps[..., 0] > 0).all()
    assert (steps[..., 1:] < 0).all()
    assert 0.01 < curves[..., 2].min() < curves[..., 2].max() < 1e7


def test_the_boiling_point_under_vacuum_lies_on_the_curve(unseen):
    smiles = unseen.smiles[:100]
    kelvin = molgauge.predict(smiles, "Tb", pressure="15 mmHg")["boiling_point_K_pred"]
    rows = pd.DataFrame({"smiles": smiles, "T (K)": kelvin})
    pascals = molgauge.predict(rows, "vapour_pressure")["vapour_pressure_Pa_pred"]
    np.testing.assert_allclose(pascals, 15 * 133.322, rtol=0.002)


def test_water_boils_at_60_degrees_under_a_fifth_of_a_bar_and_never_above_its_critical_pressure():
    rows = molgauge.predict(pd.DataFrame({"smiles": "O", "p (bar)": [0.1995, 300]}), "Tb")
    assert rows["boiling_point_K_low"][0] < 333.15 < rows["boiling_point_K_high"][0]
    assert rows["boiling_point_K_pred"][0] == pytest.approx(333.15, abs=2)
    assert "critical pressure" in rows["boiling_point_K_note"][1]


def test_the_density_of_water_follows_its_own_curve():
    rows = molgauge.predict(pd.DataFrame({"smiles": "O", "T (°C)": [4, 25, 60]}), "density")
    measured = [1.0000, 0.9970, 0.9832]
    assert rows["density_g_cm3_pred"].tolist() == pytest.approx(measured, abs=0.004)


def test_everyday_solvents_are_inside_in_every_property_of_the_liquid():
    solvents = ["O", "CO", "CC#N", "CS(C)=O", "ClC(Cl)Cl", "S=C=S", "CC(C)=O", "C1CCOC1"]
    rows = molgauge.predict(solvents, ["n", "density", "vapour_pressure"], temperature=25)
    assert (rows.filter(like="_domain") == "inside").all(axis=None)


@pytest.mark.parametrize(
    ("smiles", "boiling", "critical"),
    [
        ("FC(F)(F)/C=C\\C(F)(F)F", 306.6, 444.5),
        ("FC(F)(F)/C=C/C(F)(F)F", 280.6, 403.5),
        ("F/C=C\\C(F)(F)F", 282.9, 423.3),
        ("F/C=C/C(F)(F)F", 254.2, 382.5),
        ("F/C=C/F", 220.5, 348.8),
    ],
)
def test_fluoro_olefins_lie_within_their_intervals(smiles, boiling, critical):
    [row] = molgauge.predict(smiles, ["Tb", "Tc"]).to_dict("records")
    for stem, value in (("boiling_point_K", boiling), ("critical_temperature_K", critical)):
        assert row[f"{stem}_low"] < value < row[f"{stem}_high"], stem


def test_the_enthalpy_of_a_small_acid_is_not_inside():
    rows = molgauge.predict(["CC(=O)O", "CCOC(C)=O", "CCCCCCCC(=O)O", "O"], "Hvap")
    notes = rows["vaporization_enthalpy_kJ_mol_note"].fillna("")
    assert notes.str.contains("dimers").tolist() == [True, False, False, False]
