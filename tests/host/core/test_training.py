import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import molgauge
from molgauge import MolgaugeError
from molgauge.training import read_measurements
from molgauge.uncertainty import Calibration, Covariates


def test_every_unused_row_is_accounted_for(train, liquids):
    messy = liquids.astype({"refractive_index": object})
    messy.loc[:4, "refractive_index"] = ["n/a", None, None, ">1.5", 14.3]
    messy.loc[5:6, "smiles"] = ["CCO.O", messy["smiles"][7]]
    messy.loc[6, "refractive_index"] = messy["refractive_index"][7]
    with pytest.warns(molgauge.DataWarning):
        card = train(messy).card
    assert card.scores["refractive_index"]["rows"] == 294
    for part in (
        "left out 6 rows",
        "empty (2, first in row 2)",
        "impossible value (row 5)",
        "mixture",
    ):
        assert part in card.notes[0]
    assert "1 row repeating" in card.notes[1]


def test_targets_with_gaps_are_fitted_apart(train, registry, liquids):
    liquids.loc[:99, "density_g_cm3"] = np.nan
    with pytest.warns(molgauge.DataWarning):
        model = train(liquids, ["refractive_index", "density_g_cm3"])
    assert [scores["rows"] for scores in model.card.scores.values()] == [300, 200]
    row = molgauge.predict(liquids["smiles"][0], model=model, registry=registry).iloc[0]
    assert row["refractive_index_in_training"]
    assert not row["density_g_cm3_in_training"]


@pytest.mark.parametrize("unit", ["°C", "C", "degC", "celsius"])
def test_a_unit_is_converted(unit):
    data = {"smiles": ["CCO", "CCCCCC"], "bp": [78.3, 68.7]}
    values = read_measurements(data, "bp", "boiling_point", unit=unit).values
    np.testing.assert_allclose(values.ravel(), [351.45, 341.85])


@pytest.mark.parametrize(
    ("smiles", "values"),
    [(["CCO", "CCCCCC"], [78.3, 68.7]), (["C" * 14, "C" * 16], [253.5, 286.9])],
)
def test_boiling_points_in_celsius_stop_the_run(smiles, values):
    with pytest.raises(MolgaugeError, match="looks like °C"):
        read_measurements({"smiles": smiles, "bp": values}, "bp", "boiling_point")


def test_gases_may_boil_low():
    data = {"smiles": ["CC", "CCC", "C=C"], "boiling_point_K": [184.6, 231.1, 169.4]}
    assert len(read_measurements(data, "boiling_point_K")) == 3


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda frame: frame[:4], "at least 5 molecules, and has 4"),
        (lambda frame: frame[:0], "no usable row"),
        (lambda frame: frame.assign(refractive_index=1.5), "is the same"),
        (lambda frame: frame.assign(refractive_index="?"), "not a number"),
        (lambda frame: frame.drop(columns="refractive_index"), "no column"),
    ],
)
def test_unusable_data_are_a_clear_error(change, message, train, liquids):
    with pytest.raises(MolgaugeError, match=message):
        train(change(liquids))


def test_too_few_rows_give_no_interval(train, registry, liquids):
    with pytest.warns(molgauge.DataWarning, match="too few held-out rows"):
        model = train(liquids[:12])
    row = molgauge.predict(liquids[:1], model=model, registry=registry).iloc[0]
    assert np.isfinite(row["refractive_index_pred"])
    assert np.isnan(row["refractive_index_low"])


def test_intervals_cover_new_molecules(train, registry, liquids):
    rows = molgauge.predict(liquids[150:], model=train(liquids[:150]), registry=registry)
    low, high = rows["refractive_index_low"], rows["refractive_index_high"]
    assert 0.9 <= rows["refractive_index"].between(low, high).mean() < 1


def test_calibration_follows_the_covariate_that_predicts_the_error():
    random = np.random.default_rng(0)
    spread, novelty = np.exp(random.normal(size=8000)), random.random((8000, 5))
    errors, values = random.normal(size=8000) * spread, np.full(8000, 10.0)
    rows = Covariates(values, spread, novelty, np.zeros(8000))
    known = Covariates(*(each[:4000] for each in rows))
    low, high, _ = Calibration.fit((values + errors)[:4000], known, np.arange(4000)).assess(rows)
    covered = ((low <= values + errors) & (values + errors <= high))[4000:]
    for part in (spread[4000:] < 0.7, spread[4000:] > 1.5):
        assert covered[part].mean() == pytest.approx(0.95, abs=0.025)


def test_stereoisomers_and_repeats_share_a_fold():
    smiles = ["C/C=C/C", "C/C=C\\C", "CC=CC", "CCO", "OCC", *("C" * n for n in range(1, 9))]
    for seed in range(5):
        folds = molgauge.Training(molgauge.Molecules.parse(smiles), np.zeros((13, 1)), seed).folds(
            5
        )
        assert folds[0] == folds[1] == folds[2]
        assert folds[3] == folds[4]
        assert len(set(folds)) == 5


def test_progress_is_reported_and_can_cancel(train, liquids):
    class Cancelled(Exception):
        pass

    def progress(what, done, total):
        if done == 2:
            raise Cancelled(what, total)

    with pytest.raises(Cancelled, match="'Calibrating', 5"):
        train(liquids, jobs=molgauge.Workers(1, progress))


@pytest.mark.filterwarnings("ignore:.*too few held-out rows")
def test_a_fresh_process_trains_the_same_small_model(liquids, tmp_path):
    """It would start with kernels that are not compiled, and switch at some moment."""
    rows, file, saved = liquids[:12], tmp_path / "rows.csv", tmp_path / "small.molgauge"
    rows.to_csv(file, index=False)
    command = [sys.executable, "-m", "molgauge", "train", file, "-o", saved, "--jobs", "1"]
    settings = "--estimator unrooted-graph-machine --target refractive_index --set epochs=3"
    subprocess.run([*command, *settings.split()], check=True, capture_output=True)
    arguments = "unrooted-graph-machine", "refractive_index"
    here = molgauge.train(file, *arguments, options={"epochs": 3}, jobs=1)
    assert saved.read_bytes() == here.to_bytes()


def test_an_adapted_model_remembers_what_its_start_learnt(liquids):
    def trained(rows, **more):
        arguments = "unrooted-graph-machine", "refractive_index"
        return molgauge.train(rows, *arguments, options={"epochs": 2}, jobs=1, **more)

    start = trained(liquids[:40])
    with pytest.warns(molgauge.DataWarning, match="knew the molecules of 10 of 40 rows"):
        adapted = trained(liquids[30:70], start_from=start)
    held_out = adapted.evidence["refractive_index"].examples.held_out
    assert pd.isna(held_out).tolist() == [True] * 10 + [False] * 30
    rows = molgauge.predict(liquids[:80], model=adapted)
    assert rows["refractive_index_in_training"].tolist() == [True] * 70 + [False] * 10


def test_a_copolymer_is_left_out_as_such(train, liquids):
    liquids.loc[0, "smiles"] = "*CC*.*CO*"
    with pytest.warns(molgauge.DataWarning, match=r"a copolymer \(row 1\)"):
        train(liquids)
