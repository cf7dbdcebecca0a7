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


SOLIDS = ["CC(C)CC(N)C(=O)O", "OC(=O)c1ccncc1", "OC(=O)c1ccc(Cl)cc1", "Nc1nc(N)nc(N)n1"]
SOLIDS += ["c1ccc(cc1)-c1ccc(cc1)-c1ccc(cc1)-c1ccccc1", "ClC(Cl)(Cl)C(Cl)(Cl)Cl"]


def test_high_melting_solids_are_called_so_in_every_property_of_the_liquid():
    rows = molgauge.predict(SOLIDS, ["n", "density", "viscosity", "surface_tension"])
    assert (rows.filter(like="_domain") != "inside").all(axis=None)
    assert rows.filter(like="_note").stack().str.contains("a solid at these").all()


def test_what_would_boil_before_it_melts_is_said_to_sublime():
    sublimes = ["O=C=O", "ClC(Cl)(Cl)C(Cl)(Cl)Cl", "Nc1nc(N)nc(N)n1"]
    assert notes(sublimes, "boiling_point").str.contains("sublimes or decomposes").all()
    assert not notes(LIQUIDS["smiles"], "boiling_point").str.contains("sublimes").any()
