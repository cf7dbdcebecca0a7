from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from tests.benchmarks.joback import ours, outcome, outcomes

import molgauge
from molgauge import Molecules
from molgauge_estimators.groups import assignment
from molgauge_estimators.groups.joback import JOBACK_GROUPS
from molgauge_estimators.groups.patterns import Matcher

DATA = Path(__file__).parents[1] / "data"
FILES = ["measured_liquids", "zep_acids", "constantinou_gani_groups"]
RARE = ["CC=NC", "CC(C)=N", "CN=C=O", "C1CC12CC2", "O=C1CCCO1"]
SMILES = [*{s: 0 for name in FILES for s in pd.read_csv(DATA / f"{name}.csv")["smiles"]}, *RARE]


def predicted(smiles, stem):
    rows = molgauge.predict(smiles, stem, model="joback", jobs=1)
    return rows.rename(columns=lambda name: name.removeprefix(f"{stem}_"))


def test_every_difference_from_thermo_has_a_known_cause():
    found = outcomes(SMILES)
    assert found[found == "unexplained"].index.tolist() == []
    agreeing = Molecules.parse(found.index[found == "the same values"])
    assert len(agreeing) > 400
    candidates = assignment.find(Matcher(agreeing.graphs), JOBACK_GROUPS.patterns)
    assert len(assignment.partition(agreeing.graphs, candidates)[0]) == 41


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
