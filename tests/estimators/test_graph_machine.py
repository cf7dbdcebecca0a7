from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import molgauge

LIQUIDS = pd.read_csv(Path(__file__).parents[1] / "data" / "measured_liquids.csv")
QUICK = {"hidden": 6, "starts": 2, "keep": 2, "iterations": 20}


def values(smiles, model="graph-machine", **arguments):
    return molgauge.predict(smiles, model=model, **arguments).filter(like="_pred").iloc[:, 0]


def test_the_shipped_model_is_close_to_measurement():
    assert (values(LIQUIDS["smiles"]) - LIQUIDS["refractive_index"]).abs().mean() < 0.005


def test_e_dichloropropene_lies_above_z():
    e, z = values(["Cl/C=C/CCl", "Cl/C=C\\CCl"])
    assert e > z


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


def test_a_label_that_training_never_saw_is_refused():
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
