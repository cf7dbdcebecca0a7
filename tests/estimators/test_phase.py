from pathlib import Path

import pandas as pd
import pytest

import molgauge

LIQUIDS = pd.read_csv(Path(__file__).parents[1] / "data" / "measured_liquids.csv")


def notes(smiles, name="refractive_index", **arguments):
    return molgauge.predict(smiles, name, **arguments).filter(like="_note").iloc[:, 0].fillna("")


@pytest.mark.parametrize("name", ["refractive_index", "density"])
@pytest.mark.parametrize(
    ("phase", "smiles"),
    [
        ("gas", ["CCC", "CCCC", "C=CCl", "COC", "CCN"]),
        ("solid", ["c1ccc2ccccc2c1", "OC(=O)c1ccccc1", "C" * 30, "CC(=O)Nc1ccc(O)cc1", "NC(N)=O"]),
    ],
)
def test_gases_and_solids_are_answered_but_never_inside(name, phase, smiles):
    rows = molgauge.predict(smiles, name)
    assert rows.filter(like="_pred").notna().all(axis=None)
    assert (rows.filter(like="_domain") != "inside").all(axis=None)
    assert notes(smiles, name).str.contains(f"a {phase} at these").all()


def test_liquids_are_seldom_flagged_and_common_solvents_never():
    assert notes(LIQUIDS["smiles"]).str.contains("at these conditions").mean() < 0.05
    solvents = ["O", "CS(C)=O", "CC(=O)O", "C1CCCCC1", "c1ccccc1", "CCOCC", "CCCCC", "OCC(O)CO"]
    assert not notes(solvents).str.contains("at these conditions").any()


def test_the_phase_follows_the_temperature():
    rows = pd.DataFrame({"smiles": ["CCCCC", "CCCCC", "C" * 20, "C" * 20], "t": [20, 60, 0, 60]})
    flagged = notes(rows, temperature="t").str.contains("at these conditions")
    assert flagged.tolist() == [False, True, True, False]


def test_it_holds_for_any_estimator():
    assert "a gas at these" in notes("CCC", model="geometrical-fragments")[0]


def test_polymers_and_boiling_points_are_not_checked():
    assert notes("*CC(*)c1ccccc1")[0] == notes("c1ccc2ccccc2c1", "boiling_point")[0] == ""
