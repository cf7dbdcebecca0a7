import numpy as np
import pandas as pd
import pytest

import molgauge


@pytest.fixture
def audit(toys):
    return lambda table, *more, **named: molgauge.audit(
        table, "y", *more, **{"estimator": "carbons"} | named | toys
    )


def with_rows(table, *rows):
    return pd.concat([table, pd.DataFrame(rows, columns=["smiles", "y"])], ignore_index=True)


def test_sound_data_raise_no_alarm(chains, audit):
    rows = audit(chains).frame()
    assert rows.audit_score.max() < 5
    assert rows.audit_note.isna().all()


def test_wrong_values_come_first(chains, audit):
    chains.loc[[7, 30], "y"] += [-5, 9]
    result = audit(chains)
    assert result.suspects.tolist() == [30, 7]
    assert result.expected[30] == pytest.approx(26, abs=0.5)
    assert result.remarks[30] == f"the model expects {result.expected[30]:.5g}"


def test_a_model_cannot_vouch_for_what_it_memorised(chains, audit, toys):
    chains.loc[7, "y"] = 200
    twice = pd.concat([chains, chains])
    assert sorted(audit(twice, estimator="parrot").suspects) == [7, 67]
    model = molgauge.train(chains, "parrot", "y", keep_outliers=True, **toys)
    assert audit(chains, estimator=None, model=model).suspects.tolist() == [7]


def test_repeats_and_mirror_images_that_disagree(chains, audit):
    mirrored = ("CC[C@H](C)O", 18.0), ("CC[C@@H](C)O", 23.0)
    diastereomers = ("C/C=C/CO", 18.0), ("C/C=C\\CO", 18.5)
    result = audit(with_rows(chains, *mirrored, *diastereomers, ("OC", chains.y[0])))
    assert result.suspects[0] == 61
    assert "row 61 gives 18 for the same molecule or its mirror image" in result.remarks[61]
    assert "row 62 gives 23" in result.remarks[60]
    assert result.remarks[62:] == [None] * 3


@pytest.mark.parametrize(("unit", "offset", "other"), [("K", 300, "°C"), ("°C", 26.85, "K")])
def test_values_in_the_wrong_unit(chains, audit, unit, offset, other):
    chains["y"] += offset
    right = chains.y.copy()
    chains.loc[10, "y"] += {"K": 273.15, "°C": -273.15}[other]
    chains.loc[20, "y"] *= 10
    chains.loc[30, "y"] += 6
    result = audit(chains, "heat", unit=unit)
    assert sorted(result.suspects) == [10, 20, 30]
    assert result.remarks[10].endswith(f"in {other}, and should then read {right[10]:.6g} {unit}")
    assert result.remarks[20].endswith(f"slipped, and should then read {right[20]:.6g} {unit}")
    assert result.proposed[[10, 20]] == pytest.approx(right[[10, 20]])
    assert f"<dt>proposed</dt><dd>{right[20]:.6g}<" in molgauge.report(result)
    assert float(result.remarks[30].split()[3]) == pytest.approx(26 + offset, abs=0.5)


def test_rows_that_cannot_be_checked_say_why(chains, audit):
    table = with_rows(chains, ("C1C", 1), ("CCS", ">20"), ("CCCBr", 16)).assign(audit_note="mine")
    result = audit(table)
    rows = result.frame()
    pd.testing.assert_frame_equal(rows[table.columns], table)
    assert rows.audit_2_score[60:62].isna().all()
    assert rows.audit_2_note[61] == "not checked: '>20' is a limit, not a value"
    assert list(result.columns()) == list(molgauge.Audit.empty_columns(table.columns))


def test_a_few_rows_are_judged_by_the_shipped_model():
    table = {"smiles": ["CCO", "CCCCCC", "Cc1ccccc1", "CCCO"], "n": [1.361, 1.475, 1.496, 13.85]}
    result = molgauge.audit(table, "n", "refractive_index", jobs=1)
    assert result.suspects.tolist() == [3, 1]
    assert result.remarks[3].startswith("an impossible value")
    assert np.isfinite(result.scores).all()


def test_a_fitted_model_finds_errors_even_if_every_row_is_wrong(chains, audit, toys):
    model = molgauge.train(chains, "carbons", "y", **toys)
    wrong = {"smiles": ["CC(C)O", "CC(C)N"], "y": [26, 27]}
    assert audit(wrong, estimator=None, model=model).suspects.tolist() == [1, 0]


@pytest.mark.parametrize(("factor", "offset"), [(10, 0), (1, -273.15)])
def test_a_slip_in_one_repeat_casts_no_doubt_on_the_other(chains, audit, factor, offset):
    chains["y"] += 300
    table = with_rows(chains, (chains.smiles[30], chains.y[30] * factor + offset))
    result = audit(table, "heat")
    assert result.suspects.tolist() == [60]
    assert "row 61 gives" in result.remarks[30]


def test_two_sources_in_different_units(audit):
    alkanols = {1: 64.7, 2: 78.3, 3: 97.2, 4: 117.7, 5: 137.6, 6: 157, 7: 176, 8: 195, 9: 214}
    table = pd.DataFrame({"smiles": ["C" * n + "O" for n in alkanols], "y": alkanols.values()})
    table.loc[1::2, "y"] += 273.15
    result = audit(table, "boiling_point", unit="°C")
    assert sorted(result.suspects) == [1, 3, 5, 7]
    assert result.remarks[3].endswith("it fits if it is in K, and should then read 117.7 °C")


def test_a_judge_that_has_learnt_nothing_says_so(chains, audit):
    assert not audit(chains).notes
    assert "errors can hide" in audit(chains, estimator="parrot").notes[0]


def test_many_slips_of_unit_do_not_hide_one_another(chains, audit, toys):
    model = molgauge.train(chains, "carbons", "y", **toys)
    chains.loc[:39, "y"] *= 10
    assert sorted(audit(chains, estimator=None, model=model).suspects) == list(range(40))


def test_the_shipped_model_checks_the_molecules_that_it_was_trained_on():
    table = {"smiles": ["CCOCC", "CCCCCCC1CCCCC1", "CCCCO"], "nD20": [1.3526, 1.4864, 1.3993]}
    result = molgauge.audit(table, "nD20", model="unrooted-graph-machine", jobs=1)
    assert np.isfinite(result.scores).all()
    assert result.suspects.tolist() == [1]
