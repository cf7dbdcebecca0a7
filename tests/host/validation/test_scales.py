"""Logarithmic properties, scales without a zero, and rows that training leaves out."""

import re
from datetime import date

import numpy as np
import pandas as pd
import pytest

import molgauge


@pytest.fixture
def decades(chains):
    return chains.assign(y=10 ** (chains.y / 5))


def validate(table, toys, target="y", *more, **named):
    named = {"estimator": "carbons", "permutations": 0} | named
    return molgauge.validate(table, target, *more, **named, **toys)


def test_a_logarithmic_property_is_scored_on_its_logarithms(chains, decades, toys):
    linear, spanning = (validate(each, toys, permutations=3) for each in (chains, decades))
    assert spanning.held_out["MAE"] == pytest.approx(linear.held_out["MAE"] / 5)
    assert spanning.held_out["Q2"] == pytest.approx(linear.held_out["Q2"])
    assert spanning.randomisation.intercepts == pytest.approx(linear.randomisation.intercepts)
    percent = 100 * np.abs(spanning.prediction.values / decades.y - 1)
    assert spanning.held_out["median_deviation_percent"] == pytest.approx(percent.median())
    assert "log₁₀ units (a factor of 1." in str(spanning)
    assert "median error" in molgauge.report(spanning)
    assert "×/÷" in molgauge.report(spanning.model)  # noqa: RUF001
    [line] = molgauge.compare(decades, "y", estimators="carbons", **toys).ranking
    assert line.score == pytest.approx(spanning.held_out["MAE"])


def test_an_audit_finds_a_slip_among_the_smallest_values(decades, toys):
    right = decades.y[2]
    decades.loc[2, "y"] /= 100
    result = molgauge.audit(decades, "y", estimator="carbons", **toys)
    assert result.suspects.tolist() == [2]
    assert result.proposed[2] == pytest.approx(right)
    assert "median error is a factor of 1." in str(result)


@pytest.mark.parametrize(
    ("heading", "arguments", "shift", "has_percent"),
    [
        ("y", {"unit": "°C"}, 0, False),
        ("y", {"unit": "°C", "property": "heat"}, 0, False),
        ("flash_point_F", {}, 0, False),
        ("Tg (°C)", {"property": "glass"}, 0, False),
        ("pKa", {}, 0, False),
        ("y", {}, -20, False),
        ("y", {"unit": "K"}, 0, True),
        ("y at 25 °C", {}, 0, True),
    ],
)
def test_percentages_need_a_true_zero(chains, toys, heading, arguments, shift, has_percent):
    result = validate(chains.assign(**{heading: chains.y + shift}), toys, heading, **arguments)
    percentages = [each for name, each in result.held_out.items() if "percent" in name]
    assert set(np.isfinite(percentages).tolist()) == {has_percent}


def test_an_outlier_is_not_trained_on_but_is_scored(chains, toys):
    chains.loc[30, "y"] = 2000
    result = validate(chains, toys)
    assert result.held_out["rows"] == 60
    assert result.held_out["max_deviation"] == pytest.approx(2000 - 26, abs=1)
    assert result.held_out["MAE95"] < 0.5
    compared = molgauge.compare(chains, "y", estimators="carbons", **toys)
    assert compared.notes == result.notes
    assert re.search(r"row 31 \(2000.*still held out and scored", result.notes[0])
    assert validate(chains, toys, keep_outliers=True).held_out["MAE95"] > 10


def test_a_molecule_with_many_rows_can_be_counted_once(chains, toys):
    plain, crowded = (validate(t, toys) for t in (chains, pd.concat([chains, *[chains[:1]] * 99])))
    assert crowded.held_out["MAE_by_molecule"] == pytest.approx(plain.held_out["MAE"])


def test_shuffling_goes_on_only_while_a_verdict_is_in_doubt(chains, toys):
    clear = validate(chains, toys, estimator="parrot", permutations=None).randomisation
    assert (len(clear.r2) - 1, clear.is_settled) == (4, True)
    doubtful = validate(chains[::4], toys, permutations=None).randomisation
    assert len(doubtful.r2) - 1 > 4
    assert len(validate(chains, toys, estimator="parrot", permutations=12).randomisation.r2) == 13


def test_every_report_says_what_it_is_about(chains, toys, tmp_path):
    chains.assign(temperature=np.resize([10, 50], 60)).to_csv(file := tmp_path / "my rows.csv")
    common = {"seed": 7} | toys
    results = [
        validate(file, common),
        molgauge.compare(file, "y", estimators="carbons", **common),
        molgauge.audit(file, "y", estimator="carbons", **common),
    ]
    with pytest.warns(molgauge.DataWarning):
        results.append(molgauge.train(file, "carbons", "y", **common))
    for page in map(molgauge.report, results):
        for fact in ("my rows.csv", str(date.today()), "from 10 °C to 50 °C"):
            assert fact in page
        assert re.search("seed = 7|Seed</dt><dd>7", page)
        assert "criteria met" not in page
