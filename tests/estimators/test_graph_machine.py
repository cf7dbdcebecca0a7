import itertools
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from tests.stored_models import FOLDER

import molgauge

LIQUIDS = pd.read_csv(Path(__file__).parents[1] / "data" / "measured_liquids.csv")
QUICK = {"hidden": 6, "starts": 2, "keep": 2, "iterations": 20}


def values(smiles, model="graph-machine", **arguments):
    return molgauge.predict(smiles, model=model, **arguments).filter(like="_pred").iloc[:, 0]


def test_the_shipped_model_is_close_to_measurement():
    assert (values(LIQUIDS["smiles"]) - LIQUIDS["refractive_index"]).abs().mean() < 0.005


def test_cis_dimethylcyclopentane_lies_above_trans():
    cis, trans = values(["C[C@@H]1CCC[C@@H]1C", "C[C@@H]1CCC[C@H]1C"])
    assert cis > trans


def alkenes(gap):
    """Made-up values that grow with size, with noise that the isomers of a pair share."""
    random, rows = np.random.default_rng(0), []
    for left, right in itertools.combinations(range(1, 7), 2):
        value = np.log(left + right) + random.normal(0, 0.05)
        for bond, sign in (("/", -1), ("\\", 1)):
            smiles = f"{'C' * left}/C=C{bond}{'C' * right}"
            rows.append((smiles, value + sign * gap / (left + right + 2) / 2))
    return pd.DataFrame(rows, columns=["smiles", "y"])


@pytest.mark.parametrize("gap", [0.1, -0.1])
def test_it_learns_a_gap_between_isomers_that_is_smaller_than_its_errors(gap):
    model = molgauge.train(alkenes(gap), "graph-machine", "y", options=QUICK, jobs=1)
    e, z, unstated = values(["CCCC/C=C/CCCC", r"CCCC/C=C\CCCC", "CCCCC=CCCCC"], model)
    assert z - e == pytest.approx(gap / 10, rel=0.1)
    assert unstated == pytest.approx((e + z) / 2)
    table = model.tables["stereo increments"]
    assert table["kind"] == ["a double bond"]
    assert table["increment"] == pytest.approx([gap / 2], rel=0.1)


@pytest.mark.parametrize(
    ("increments", "note"),
    [
        (True, "effect of stereochemistry at a double bond"),
        (False, "no training molecule is marked E"),
    ],
)
def test_stereochemistry_that_training_never_saw_is_not_vouched_for(increments, note):
    data = alkenes(0).replace({"smiles": r"[/\\]"}, "", regex=True).drop_duplicates("smiles")
    options = QUICK | {"stereo_increments": increments}
    model = molgauge.train(data, "graph-machine", "y", options=options, jobs=1)
    row = molgauge.predict("CC/C=C/CCC", model=model).iloc[0]
    assert row["y_domain"] != "inside"
    assert note in row["y_note"]


def test_a_released_model_reads_stereochemistry_as_it_did():
    released = {
        "CC/C=C/CCC": 1.417833,
        r"CC/C=C\CCC": 1.417578,
        "C[C@H]1CCC[C@@H](C)C1": 1.430249,
        "C[C@H]1CCC[C@H](C)C1": 1.429041,
    }
    path = FOLDER / "format-1" / "graph-machine.molgauge"
    rows = molgauge.predict(list(released), "refractive_index", path)
    assert rows["refractive_index_pred"].tolist() == pytest.approx([*released.values()], abs=2e-6)


def test_the_root_is_moved_by_an_option_and_never_by_an_atom_map():
    plain, mapped = values(["c1ccnnc1", "[cH:1]1nnccc1"])
    moved = molgauge.predict(["c1ccnnc1", "CCO"], model="graph-machine", options={"root": "c:n"})
    assert plain == mapped != moved["refractive_index_pred"][0]
    assert moved["refractive_index_pred"][1] == values("CCO")[0]
    assert moved["refractive_index_low"].isna().all()


def test_a_model_is_not_vouched_for_under_other_options():
    def verdict(root):
        row = molgauge.predict("CCCCCCCCO", model="graph-machine", options={"root": root})
        return row["refractive_index_domain"][0]

    assert (verdict(""), verdict("O")) == ("inside", "borderline")


def test_it_learns_any_property_and_chooses_its_size():
    options = QUICK | {"hidden": "1,6"}
    data = LIQUIDS.rename(columns={"density_g_cm3": "heaviness"})
    model = molgauge.train(data, "graph-machine", "heaviness", options=options, jobs=1)
    assert model.tables["hidden sizes"]["chosen"] == [False, True]
    assert model.card.scores["heaviness"]["MAE"] < 0.3 * data["heaviness"].std()


def test_a_feature_that_training_never_saw_is_refused():
    alcohols = {"smiles": ["C" * n + "O" for n in range(1, 9)], "y": np.sqrt(range(1, 9))}
    model = molgauge.train(alcohols, "graph-machine", "y", options=QUICK, jobs=1)
    note = molgauge.predict("CC(C)(C)O", model=model)["y_note"][0]
    assert note == "the model never saw an atom of degree 4"


@pytest.mark.parametrize(
    "options", [{"root": "c("}, {"root": "C O"}, {"hidden": ""}, {"hidden": 0}, {"size": 3}]
)
def test_bad_options_are_reported(options):
    with pytest.raises(molgauge.MolgaugeError, match="option"):
        molgauge.train(LIQUIDS, "graph-machine", "refractive_index", options=options)
