import numpy as np
import pandas as pd
import pytest

import molgauge
from molgauge import Comparison, MolgaugeError

QUICK = {
    "unrooted-graph-machine": {"width": 16, "epochs": 30, "networks": 2},
    "graph-machine": {"hidden": 3, "starts": 1, "iterations": 15},
}


def test_the_ranking(chains, toys):
    result = molgauge.compare(
        chains, "y", estimators=["broken", "parrot", "picky", "carbons"], **toys
    )
    best, picky, parrot, broken = result.ranking
    assert [each.estimator for each in result.ranking] == ["carbons", "picky", "parrot", "broken"]
    assert (best.rank, best.rank_low, best.rank_high, best.chance_best) == (1, 1, 1, 1)
    assert best.score_low < best.score == pytest.approx(best.MAE)
    assert parrot.score == pytest.approx(result.baseline, rel=0.1)
    assert (picky.answered, picky.note) == (pytest.approx(1 / 3), "first refusal: too large")
    assert picky.score > 5 * picky.MAE
    assert (broken.rank, broken.answered) == (None, 0)
    assert broken.note == "failed: ZeroDivisionError: a bug"
    assert result.frame()["rank"].tolist() == [1, 2, 3, pd.NA]
    types = [(name, column.dtype) for name, column in Comparison.empty_columns().items()]
    assert [(name, column.dtype) for name, column in result.columns().items()] == types


def test_the_folds_are_those_of_evaluate(chains, toys):
    compared = molgauge.compare(chains, "y", estimators="carbons", seed=3, **toys)
    alone = molgauge.evaluate(chains, "y", estimator="carbons", permutations=0, seed=3, **toys)
    assert compared.predictions["carbons"] == pytest.approx(alone.prediction.values)


def test_noise_has_no_clear_winner(chains, toys):
    chains["y"] = np.random.default_rng(1).permutation(chains.y)
    result = molgauge.compare(chains, "y", estimators=["carbons", "parrot"], **toys)
    assert [(each.rank_low, each.rank_high) for each in result.ranking] == [(1, 2), (1, 2)]
    assert "does not clearly beat" in str(result)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"estimators": "broken"}, "no estimator answered"),
        ({"estimators": "carbon"}, "no estimator 'carbon'"),
        ({"options": {"carbons": {"depth": 1}}}, "no option 'depth'"),
        ({"estimators": "carbons", "options": {"parrot": {}}}, "no compared estimator"),
    ],
)
def test_mistakes(chains, toys, arguments, message):
    with pytest.raises(MolgaugeError, match=message):
        molgauge.compare(chains, "y", **arguments, **toys)


def test_no_built_in_estimator_predicts_a_shuffled_target(liquids_file):
    acids = pd.read_csv(liquids_file.with_name("zep_acids.csv")).dropna(subset="refractive_index")
    table = pd.concat([pd.read_csv(liquids_file)[:60], acids]).drop_duplicates("smiles")
    table["refractive_index"] = np.random.default_rng(0).permutation(table.refractive_index)
    twice = pd.concat([table, table])
    result = molgauge.compare(twice, "refractive_index", folds=2, options=QUICK, jobs=1)
    scores = {each.estimator: each.Q2 for each in result.ranking}
    assert len(scores) >= 10
    assert all(q2 < 0.15 for q2 in scores.values()), scores


def test_an_estimator_that_kills_its_worker_keeps_its_line(chains, with_dying):
    line, dying = molgauge.compare(chains, "y", folds=2, **with_dying).ranking
    assert (line.rank, line.answered, line.note) == (1, 1, None)
    assert line.MAE < 0.6
    assert (dying.estimator, dying.rank) == ("dying", None)
    assert dying.note.startswith("failed: a worker process died")
