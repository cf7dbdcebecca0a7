from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from tests.benchmarks.joback import ours, outcome, outcomes
from thermo.group_contribution.joback import Joback

import molgauge
from molgauge import Molecules
from molgauge_estimators.groups import assignment
from molgauge_estimators.groups.joback import JOBACK_GROUPS
from molgauge_estimators.groups.patterns import Matcher

DATA = Path(__file__).parents[1] / "data"
FILES = ["measured_liquids", "zep_acids", "constantinou_gani_groups"]
RARE = ["CC=NC", "CC(C)=N", "CN=C=O", "C1CC12CC2", "O=C1CCCO1"]
SMILES = [*{s: 0 for name in FILES for s in pd.read_csv(DATA / f"{name}.csv")["smiles"]}, *RARE]


def predicted(smiles, stem, **conditions):
    rows = molgauge.predict(smiles, stem, model="joback", jobs=1, **conditions)
    return rows.rename(columns=lambda name: name.removeprefix(f"{stem}_"))


def test_every_difference_from_thermo_has_a_known_cause():
    found = outcomes(SMILES)
    assert found[found == "unexplained"].index.tolist() == []
    agreeing = Molecules.parse(found.index[found == "the same values"])
    assert len(agreeing) > 400
    candidates = assignment.find(Matcher(agreeing.graphs), JOBACK_GROUPS.patterns)
    assert len(assignment.partition(agreeing.graphs, candidates)[0]) == 41


@pytest.mark.parametrize(
    ("stem", "formula", "fewest"),
    [
        ("melting_point_K", lambda method: method.Tm(method.counts), 400),
        ("critical_volume_cm3_mol", lambda method: 1e6 * method.Vc(method.counts), 400),
        ("vaporization_enthalpy_kJ_mol", lambda method: method.Hvap(method.counts) / 1000, 350),
        ("viscosity_mPa_s", lambda method: 1000 * method.mul(300.0), 200),
    ],
)
def test_the_rest_of_the_sheet_agrees_with_thermo(stem, formula, fewest):
    # Left to itself, thermo takes the monoisotopic mass.
    masses = zip(SMILES, Molecules.parse(SMILES).molar_mass, strict=True)
    methods = {s: each for s, mass in masses if (each := Joback(s, MW=mass)).status == "OK"}
    at_boiling = [each.Tb(each.counts) for each in methods.values()]
    kelvin = np.array(at_boiling) if "enthalpy" in stem else 300
    table = pd.DataFrame({"smiles": list(methods), "celsius": kelvin - 273.15})
    found = predicted(table, stem, temperature="celsius").set_index("smiles")["pred"].dropna()
    assert len(found) > fewest
    assert found.tolist() == pytest.approx([formula(methods[s]) for s in found.index], rel=1e-4)


@pytest.mark.parametrize(
    ("stem", "measured", "too_hot", "span"),
    [
        ("vaporization_enthalpy_kJ_mol", 36.6, 170, "0.3 to 0.8"),
        ("viscosity_mPa_s", 0.387, 110, "0.3 to 0.7"),
    ],
)
def test_heptane_s_curves_fall_with_temperature_and_end(stem, measured, too_hot, span):
    table = pd.DataFrame({"smiles": "CCCCCCC", "celsius": [0, 25, 80, too_hot, -130]})
    rows = predicted(table, stem, temperature="celsius")
    assert rows["pred"][0] > rows["pred"][1] > rows["pred"][2]
    assert rows["pred"][1] == pytest.approx(measured, rel=0.1)
    assert rows["low"][1] < measured < rows["high"][1]
    assert rows["domain"].tolist() == ["inside"] * 3 + ["refused"] * 2
    assert rows["note"][3:].str.contains(f"only from {span} times").all()


def test_a_gap_or_a_weak_class_concerns_only_its_own_properties():
    rows = molgauge.predict(["CCCCN", "Fc1ccccc1"], "all", model="joback", jobs=1)
    assert rows["viscosity_mPa_s_note"][0] == "no viscosity value was published for the group -NH2"
    assert rows["vaporization_enthalpy_kJ_mol_domain"].tolist() == ["inside", "outside"]
    assert rows["boiling_point_K_domain"].tolist() == ["inside", "inside"]


def test_the_comparison_notices_a_difference():
    values = np.array([337.54, 499.41, 57.57])
    assert outcome("CCO", values, values + 0.01) == "unexplained"
    assert outcome("CCO", values * np.nan, values) == "unexplained"


def test_worked_examples():
    acetone, ethanol = ours(["CC(C)=O", "CCO"])
    assert acetone == pytest.approx([322.11, 500.559, 48.025], abs=5e-4)
    assert ethanol[1] == pytest.approx(499.407, abs=5e-4)


@pytest.mark.parametrize(
    ("smiles", "increments"),
    [
        ("O=Cc1ccccc1", [72.24, 31.01, 5 * 26.73]),
        ("COC=O", [23.58, 22.42, 72.24]),
        ("COC(=O)OC", [2 * 23.58, 81.1, 22.42]),
        ("CC(=O)OC(C)=O", [2 * 23.58, 81.1, 76.75]),
    ],
)
def test_molecules_that_thermo_cannot_split(smiles, increments):
    assert ours([smiles])[0, 0] == pytest.approx(198.2 + sum(increments))


@pytest.mark.parametrize(
    ("smiles", "cause"),
    [
        ("CN1CCCC1", "no Joback group covers the atom ring N(-C)(-C)(-C)"),
        ("CS(C)(=O)=O", "no Joback group covers the atom S(-C)(-C)(=O)(=O)"),
        ("C", "no Joback group covers the atom CH4"),
        ("CC(C)=N", "no critical_temperature value was published for the group =NH"),
        ("C" * 80, "the group sum lies beyond the range of the formula for critical_temperature"),
    ],
)
def test_no_partial_sum_is_given(smiles, cause):
    row = predicted([smiles], "critical_temperature_K").iloc[0]
    assert np.isnan(row["pred"])
    assert (row["domain"], row["note"]) == ("refused", cause)


def test_the_shipped_model_knows_where_the_method_fails():
    measured = {"CCCCCCC": 371.6, "CC(N)=O": 495.0, "O=C1CCCO1": 477.0, "C" * 24: 664.0}
    rows = predicted(list(measured), "boiling_point_K")
    assert rows["domain"].tolist() == ["inside", "outside", "outside", "outside"]
    assert rows["low"][0] < measured["CCCCCCC"] < rows["high"][0]
    assert ((rows["pred"] - list(measured.values()))[1:].abs() > 50).all()
