from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from sklearn.model_selection import LeaveOneOut, cross_val_predict

import molgauge
from molgauge import Evaluation, MolgaugeError
from molgauge.uncertainty import Examples


def test_leave_one_out_is_scikit_learns(chains, toys):
    result = molgauge.evaluate(chains, "y", estimator="carbons", split="LOO", **toys)
    expected = cross_val_predict(
        LinearRegression(), chains[["carbons"]], chains.y, cv=LeaveOneOut()
    )
    assert result.frame().y_pred.to_numpy() == pytest.approx(expected)
    assert result.held_out["Q2"] == pytest.approx(r2_score(chains.y, expected))
    r2 = LinearRegression().fit(chains[["carbons"]], chains.y).score(chains[["carbons"]], chains.y)
    assert result.training["F"] == pytest.approx(58 * r2 / (1 - r2))
    assert result.randomisation.intercepts == pytest.approx((0, 0), abs=0.25)


def test_a_test_set_does_not_reach_the_model(chains, toys):
    chains["set"] = np.where(chains.index % 3, "train", "test")
    arguments = {"estimator": "carbons", "split": "set", "permutations": 3} | toys
    before = molgauge.evaluate(chains, "y", **arguments)
    chains.loc[chains.set == "test", "y"] += 100
    after = molgauge.evaluate(chains, "y", **arguments)
    same = ["y_pred", "y_low", "y_high", "y_domain"]
    pd.testing.assert_frame_equal(before.frame()[same], after.frame()[same])
    assert before.randomisation.intercepts == after.randomisation.intercepts
    assert (after.held_out["rows"], after.training["rows"]) == (20, 40)
    assert before.held_out["coverage"] > 0.8
    assert after.held_out["coverage"] == 0
    assert {each.verdict for each in before.criteria} == {"pass", "good"}
    assert {"fail", "bad"} <= {each.verdict for each in after.criteria}


@pytest.mark.parametrize("split", ["k-fold", "random", "kennard-stone"])
def test_memorising_earns_nothing(chains, toys, split):
    twice = pd.concat([chains, chains])
    result = molgauge.evaluate(twice, "y", estimator="parrot", split=split, permutations=0, **toys)
    assert result.training["R2"] == 1
    assert result.held_out["R2"] <= 0
    assert result.held_out["Q2"] <= 0


def test_every_row_comes_back(chains, toys):
    table = chains.astype({"y": object}).assign(y_pred="mine")
    table.loc[3, "smiles"], table.loc[5, "y"] = "C1CC", "n/a"
    result = molgauge.evaluate(table, "y", estimator="carbons", permutations=0, **toys)
    rows = result.frame()
    pd.testing.assert_frame_equal(rows[table.columns], table)
    assert list(rows.index[rows.y_validation_pred.isna()]) == [3, 5]
    assert rows.y_validation_note[5] == "'n/a' is not a number"
    assert set(rows.y_validation_set.dropna()) == {f"fold {n}" for n in range(1, 6)}
    assert "left out 2 rows" in result.notes[0]
    for full, empty in [
        (result.columns(), Evaluation.empty_columns("y", table.columns)),
        (result.statistics_columns(), Evaluation.empty_statistics_columns()),
        (result.criteria_columns(), Evaluation.empty_criteria_columns()),
    ]:
        assert [(n, c.dtype) for n, c in full.items()] == [(n, c.dtype) for n, c in empty.items()]


def test_a_models_own_molecules_are_scored_apart(chains, toys):
    trained_on = pd.concat([chains[:40], pd.DataFrame({"smiles": ["C/C=C/CO"], "y": [18.0]})])
    model = molgauge.train(trained_on, "parrot", "y", **toys)
    scored = pd.concat([chains, pd.DataFrame({"smiles": ["C/C=C\\CO"], "y": [18.0]})])
    result = molgauge.evaluate(scored.rename(columns={"y": "mine"}), "mine", model=model, **toys)
    assert (result.training["rows"], result.training["MAE"]) == (41, 0)
    assert result.held_out["rows"] == 20
    assert result.held_out["bias"] == pytest.approx(chains.y[40:].mean() - trained_on.y.mean())
    assert "41 of 61 rows" in result.notes[0]


def test_a_stereoisomer_counts_as_seen_where_the_model_carries_no_rows(chains, toys):
    chains.loc[0, "smiles"] = "C/C=C/CO"
    model = molgauge.train(chains, "carbons", "y", **toys)
    nothing = Examples([], np.zeros(0), np.zeros(0), {})
    bare = replace(model, evidence={"y": replace(model.evidence["y"], examples=nothing)})
    table = {"smiles": ["C/C=C\\CO", "CC=CCO", "CCC=CO"], "y": [18, 18, 19]}
    result = molgauge.evaluate(table, "y", model=bare, **toys)
    assert result.frame().y_set.tolist() == ["training", "training", "test"]


def test_a_shipped_model_knows_its_own_molecules(liquids_file):
    result = molgauge.evaluate(pd.read_csv(liquids_file)[:30], "refractive_index", jobs=1)
    assert (result.training["rows"], result.held_out["rows"]) == (30, 0)
    assert {each.verdict for each in result.criteria} <= {"not assessed"}


def test_published_coefficients_are_scored_on_the_test_side():
    table = {
        "smiles": ["CCO", "CCCCCC", "CC(C)=O"],
        "bp": [78.3, 68.7, 56.1],
        "set": ["test", "train", "train"],
    }
    result = molgauge.evaluate(
        table, "bp", "boiling_point", unit="°C", estimator="joback", split="set", jobs=1
    )
    assert result.held_out["rows"] == 1
    assert "column 'set'" in result.description
    assert result.held_out["bias"] == pytest.approx(351.45 - 337.54, abs=0.01)


def test_the_workers_do_not_matter(liquids_file):
    arguments = {"estimator": "group-additive", "permutations": 2}
    table = pd.read_csv(liquids_file)[:100]
    one, two = (molgauge.evaluate(table, "refractive_index", jobs=n, **arguments) for n in (1, 2))
    pd.testing.assert_frame_equal(one.frame(), two.frame())
    assert one.randomisation.intercepts == two.randomisation.intercepts


def test_progress_can_cancel(chains, toys):
    def cancel(what, done, total):
        if (what, done) == ("Validating", 2):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        molgauge.evaluate(
            chains, "y", estimator="carbons", **toys | {"jobs": molgauge.Workers(1, cancel)}
        )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"estimator": "carbons", "model": "carbons"}, "not both"),
        ({"split": "random"}, "for an estimator to train"),
        ({"estimator": "carbons", "permutations": 10**6}, "from 0 to 1,000"),
        ({"estimator": "carbons", "seed": -1}, "the seed"),
    ],
)
def test_settings_that_would_be_ignored_or_are_wrong(chains, toys, arguments, message):
    with pytest.raises(MolgaugeError, match=message):
        molgauge.evaluate(chains, "y", **arguments, **toys)


def test_two_rows_meet_no_criterion(chains, toys):
    arguments = {"estimator": "carbons", "split": "random", "permutations": 0}
    result = molgauge.evaluate(chains[::6], "y", **arguments, **toys)
    assert (result.held_out["rows"], result.held_out["r2"]) == (2, pytest.approx(1))
    assert {each.verdict for each in result.criteria} == {"not assessed"}


def test_converted_errors_name_their_unit(chains, toys):
    arguments = {"target": "y", "property": "heat", "unit": "°C"} | toys
    result = molgauge.evaluate(chains, estimator="carbons", permutations=0, **arguments)
    compared = molgauge.compare(chains, estimators="carbons", **arguments)
    assert result.notes == compared.notes == ["values and errors are in K, converted from °C"]
    assert str(result).endswith(" K")
    assert str(molgauge.audit(chains, estimator="carbons", **arguments)).endswith(" K")


def test_refusals_are_accounted_for(chains, toys):
    result = molgauge.evaluate(chains, "y", estimator="picky", permutations=0, **toys)
    assert result.notes == [
        "of the held-out rows, it refused 40 rows: too large (40, first in row 21)"
    ]
