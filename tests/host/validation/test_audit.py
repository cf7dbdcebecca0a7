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
    model = molgauge.train(chains, "parrot", "y", **toys)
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
    chains.loc[10, "y"] += {"K": 273.15, "°C": -273.15}[other]
    chains.loc[20, "y"] *= 10
    chains.loc[30, "y"] += 6
    result = audit(chains, "heat", unit=unit)
    assert sorted(result.suspects) == [10, 20, 30]
    assert result.remarks[10].endswith(f"{unit}; it fits if it is in {other}")
    assert result.remarks[20].endswith("it fits if multiplied by 0.1")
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
