"""The shipped unrooted graph machines. Measured values are those of the CRC Handbook."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import molgauge
from recipes.shipping import MODELS

LIQUIDS = pd.read_csv(Path(__file__).parents[1] / "data" / "measured_liquids.csv")
N = "refractive_index"
SOLVENTS = {
    "CCO": 1.3611,
    "CO": 1.3288,
    "CC(C)O": 1.3776,
    "CC(C)=O": 1.3588,
    "CC#N": 1.3442,
    "ClCCl": 1.4242,
    "ClC(Cl)Cl": 1.4459,
    "CCOCC": 1.3526,
    "CN(C)C=O": 1.4305,
    "c1ccccc1": 1.5011,
}


def values(data, properties=N, **arguments):
    rows = molgauge.predict(data, properties, **arguments).filter(like="_pred")
    return rows.rename(columns=lambda name: name.removesuffix("_pred"))


def lorentz_lorenz(n):
    return (n**2 - 1) / (n**2 + 2)


def test_common_solvents_are_inside_with_a_narrow_interval_that_holds():
    rows = molgauge.predict(list(SOLVENTS))
    low, high = rows[f"{N}_low"], rows[f"{N}_high"]
    assert set(rows[f"{N}_domain"]) == {"inside"}
    assert pd.Series(SOLVENTS.values()).between(low, high).all()
    assert (high - low).max() < 2 * 0.012


@pytest.mark.parametrize("celsius", [0, 20, 60])
def test_lorentz_lorenz_holds_exactly(celsius):
    rows = values(LIQUIDS["smiles"], "all", temperature=celsius)
    volume = molgauge.Molecules.parse(LIQUIDS["smiles"]).molar_mass / rows["density_g_cm3"]
    refraction = rows["molar_refraction_cm3_mol"]
    np.testing.assert_allclose(lorentz_lorenz(rows[N]) * volume, refraction, rtol=1e-5)
    to_volume = 3 / (4 * np.pi * 0.602214076)
    np.testing.assert_allclose(rows["polarizability_A3"], to_volume * refraction, rtol=1e-5)


def test_the_boiling_point_lies_below_the_critical_temperature():
    smiles = [*LIQUIDS["smiles"], "C", "C" * 500, "OC" + "C(O)" * 40 + "CO", "FC" + "(F)(F)C" * 60]
    tb, tc = values(smiles, ["boiling_point", "critical_temperature"]).dropna().T.to_numpy()
    assert len(tb) > 290
    assert (tb < tc).all()


def test_toluene_is_right_in_every_property():
    measured = {
        "refractive_index": (1.4961, 0.002),
        "abbe_number": (31.1, 0.05),
        "density_g_cm3": (0.8669, 0.004),
        "molar_refraction_cm3_mol": (31.1, 0.01),
        "polarizability_A3": (12.3, 0.01),
        "melting_point_K": (178.2, 0.2),
        "boiling_point_K": (383.8, 0.01),
        "vapour_pressure_Pa": (2920, 0.08),
        "vaporization_enthalpy_kJ_mol": (38.3, 0.03),
        "viscosity_mPa_s": (0.59, 0.08),
        "surface_tension_mN_m": (28.5, 0.03),
        "critical_temperature_K": (591.8, 0.01),
        "critical_pressure_bar": (41.1, 0.04),
        "critical_volume_cm3_mol": (316, 0.03),
        "acentric_factor": (0.264, 0.06),
    }
    found = values("Cc1ccccc1", "all").iloc[0]
    for stem, (value, error) in measured.items():
        assert found[stem] == pytest.approx(value, rel=error), stem


def test_the_alkanes_make_smooth_curves_that_never_turn():
    rising = [N, "density", "boiling_point", "Tc", "Vc", "omega", "vaporization_enthalpy"]
    steps = values(["C" * n for n in range(5, 101)], [*rising, "Pc"]).diff().dropna()
    assert (steps.pop("critical_pressure_bar") < 0).all()
    assert (steps > 0).all(axis=None)
    for stem in (N, "boiling_point_K", "critical_temperature_K"):
        assert (steps[stem].diff().dropna() < 0.02 * steps[stem][1:]).all(), stem


@pytest.mark.parametrize(
    ("lower", "higher"),
    [
        ("C/C=C/CCC", "C/C=C\\CCC"),
        ("Cl/C=C/Cl", "Cl/C=C\\Cl"),
        ("C[C@@H]1CCCC[C@H]1C", "C[C@@H]1CCCC[C@@H]1C"),
    ],
)
def test_stereoisomers_come_in_the_measured_order(lower, higher):
    assert values([lower, higher])[N].diff()[1] > 0.0005


def test_the_slope_with_temperature_is_each_liquids_own():
    rows = pd.DataFrame({"smiles": ["CCCCCC"] * 2 + ["OCC(O)CO"] * 2, "t": [20, 40] * 2})
    slopes = values(rows, temperature="t")[N].diff()[[1, 3]] / 20
    assert slopes.tolist() == pytest.approx([-5.4e-4, -2.3e-4], abs=0.7e-4)


def test_no_liquid_exists_above_the_critical_temperature():
    rows = pd.DataFrame({"smiles": ["CCCCCCCC"] * 3, "T (°C)": [-40, 280, 320]})  # Tc is 296 °C
    answers = molgauge.predict(rows, ["density", "boiling_point"])
    assert answers["density_g_cm3_pred"].notna().tolist() == [True, True, False]
    assert "above the predicted critical" in answers["density_g_cm3_note"][2]
    assert answers["boiling_point_K_pred"].nunique() == 1


def test_a_polymer_is_the_same_however_it_is_cut_and_may_stand_among_liquids():
    units = ["*CC(*)c1ccccc1", "*C(c1ccccc1)C*", "*CC(c1ccccc1)CC(*)c1ccccc1"]
    *polymer, liquid = values([*units, "CCO"])[N]
    assert len(set(polymer)) == 1
    assert polymer[0] == pytest.approx(1.59, abs=0.015)
    assert liquid == pytest.approx(values("CCO")[N][0], abs=2e-6)


def test_a_copolymer_adds_up_the_volumes_and_refractions_of_its_units():
    units, weights = ["*CC(*)c1ccccc1", "*CC(*)Cl"], np.array([0.72, 0.28])
    rows = molgauge.predict(units, [N, "density"])
    n, density = (
        rows[f"{stem}_measured"].fillna(rows[f"{stem}_pred"]) for stem in (N, "density_g_cm3")
    )
    copolymer = pd.DataFrame({"smiles": [".".join(units)], "w": ["0.72;0.28"]})
    blend_n, blend_density = values(copolymer, [N, "density"], fractions="w").iloc[0]
    assert 1 / blend_density == pytest.approx(weights @ (1 / density), rel=1e-5)
    specific = weights @ (lorentz_lorenz(n) / density)
    assert lorentz_lorenz(blend_n) / blend_density == pytest.approx(specific, rel=1e-5)


def test_a_dicarbonyl_has_one_answer_in_both_forms_and_is_not_inside():
    rows = molgauge.predict(["CC(=O)CC(=O)C(F)(F)F", "CC(O)=CC(=O)C(F)(F)F", "CC(=O)C1CCCCC1=O"])
    assert rows[f"{N}_pred"][0] == rows[f"{N}_pred"][1]
    assert pd.Series([1.388, 1.388, 1.510]).between(rows[f"{N}_low"], rows[f"{N}_high"]).all()
    assert rows[f"{N}_note"].str.contains("share of enol").all()


def test_iodine_raises_n_and_fluorine_lowers_it_in_the_contributions():
    model = molgauge.load_model(MODELS / "unrooted-graph-machine-liquids.molgauge")
    estimator = molgauge.Registry.installed().instantiate(model.card, model.parts[0])
    molecules = molgauge.Molecules.parse(["FCCCCI"])
    shares, element = estimator.contributions(molecules)[:, 0], molecules.graphs.element
    assert shares[element == 9] < 0 < shares[element == 53]


def test_all_shipped_models_together_are_under_15_mb():
    assert 0 < sum(path.stat().st_size for path in MODELS.rglob("*.molgauge")) < 15e6
