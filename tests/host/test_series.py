import io
import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.optimize import curve_fit

from molgauge import MolgaugeError
from molgauge.cli import main, terminal
from molgauge.commands.series import SeriesFit, series
from molgauge.reports.series import series_report

N = np.arange(10.0)


def law(repeats, limit=1.476, b=6.008, c=3.407):
    return np.sqrt((limit**2 * repeats + b) / (repeats + c))


def figures(repeats, values, **how):
    summary = series({"N": repeats, "n": values}, "n", "N", **how).summary
    return {name: cells[0] for name, cells in summary.items()}


@pytest.mark.parametrize(
    "printed", [(1.476, 6.008, 3.407), (1.476, 4.837, 2.063), (1.441, 19.667, 13.829)]
)
def test_rising_and_falling_curves_are_recovered(printed):
    found = figures(N, law(N, *printed))
    assert [found["limit"], found["B"], found["C"]] == pytest.approx(printed, rel=1e-3)
    assert found["initial_member"] == pytest.approx(np.sqrt(printed[1] / printed[2]), abs=1e-5)
    assert found["note"] is None


def test_noisy_values_give_scipys_fit_and_interval():
    values = law(N) + np.random.default_rng(0).normal(0, 3e-4, len(N))
    best, covariance = curve_fit(law, N, values, [1.47, 6, 3])
    found = figures(N, values)
    assert [found["limit"], found["B"], found["C"]] == pytest.approx(best, rel=1e-3)
    student = 2.365  # for 7 degrees of freedom
    width = found["limit_high"] - found["limit_low"]
    assert width == pytest.approx(2 * student * np.sqrt(covariance[0, 0]), rel=0.02)


def test_the_primary_alcohols_follow_the_printed_curve():
    # Methanol to 1-octanol, from the CRC Handbook through the `chemicals` package (MIT).
    measured = [1.3288, 1.3611, 1.3850, 1.3988, 1.4101, 1.4178, 1.4249, 1.4295]
    found = figures(N[:8], measured, limit=1.476)
    np.testing.assert_allclose(law(N, b=found["B"], c=found["C"]), law(N), atol=5e-4)
    assert found["note"] is None


def test_the_limit_does_not_depend_on_where_counting_starts():
    found = figures(N + 6, law(N))
    assert (found["limit"], found["C"]) == pytest.approx((1.476, 3.407 - 6), abs=1e-3)
    assert np.isnan(found["initial_member"])


def test_a_straight_line_has_no_limit_and_is_not_extrapolated():
    values = 1.4 + 0.002 * N[:5] + [0, 2e-4, -2e-4, 1e-4, 0]
    fit = series({"N": [*N[:5], 2.5, 50], "n": [*values, None, None]}, "n", "N")
    assert np.isnan(fit.summary["limit"][0])
    assert "do not settle" in fit.summary["note"][0]
    np.testing.assert_allclose(fit.columns["n_fit"][5:], [1.405, np.nan], atol=2e-4)


def test_chains_of_very_different_lengths():
    repeats = np.array([1, 10, 100, 1e4, 1e6])
    assert figures(repeats, law(repeats))["C"] == pytest.approx(3.407, rel=1e-3)


def test_equal_values_do_not_settle_a_limit():
    assert np.isnan(figures(N, np.full(len(N), 1.4))["limit"])


def test_three_members_need_a_given_limit():
    with pytest.raises(MolgaugeError, match="too few"):
        figures(N[:3], law(N[:3]))
    assert figures(N[:3], law(N[:3]), limit=1.476)["C"] == pytest.approx(3.407, rel=1e-3)


def test_a_misprint_is_named():
    assert "row 5 lies off" in figures(N, law(N) + 0.01 * (N == 4))["note"]


def test_series_share_a_limit_and_a_short_one_stops_nothing():
    table = {
        "kind": ["ol"] * 3 + ["<i>iodo"] * 3 + ["lone"],
        "N": [0, 2, 5] * 2 + [1],
        "n": [*law(N[[0, 2, 5]]), *law(N[[0, 2, 5]], b=4.837, c=2.063), 1.4],
    }
    fit = series(table, "n", "N", group="kind", shared_limit=True)
    np.testing.assert_allclose(fit.summary["limit"], [1.476, 1.476, np.nan], atol=1e-5)
    page = series_report(fit)
    assert (page.count("<img"), "<i>" in page, "too few" in page) == (4, False, True)


def test_every_row_is_kept_and_accounted_for():
    cells = [*law(N[:5]), "14.2", "n/a", "", 1.4]
    table = {"N": [*N[:5], 5, 6, 20, "x"], "n": cells, "n_fit": ["mine"] * 9}
    fit = series(table, "n", "N")
    frame = fit.frame()
    assert list(frame["n_fit"]) == ["mine"] * 9
    assert frame["n_series_fit"][7] == pytest.approx(law(20), abs=1e-5)
    assert list(frame["n_series_note"][5:]) == [
        "an impossible refractive index",
        "'n/a' is not a number",
        "extrapolated",
        "N: 'x' is not a number",
    ]
    assert "left out 3 rows" in fit.notes[0]
    for full, empty in (
        (fit.columns, SeriesFit.empty_columns("n", list(table))),
        (fit.summary, SeriesFit.empty_summary()),
    ):
        assert {n: c.dtype for n, c in full.items()} == {n: c.dtype for n, c in empty.items()}


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("Tb", 300 + N, "does not hold refractive indices"),
        ("density", law(N), "not for density"),
        ("n", np.full(5001, 1.4), "limit of 5,000"),
        ("n", [], "no usable row"),
    ],
)
def test_what_is_no_series_is_refused(name, values, message):
    with pytest.raises(MolgaugeError, match=message):
        series({"N": range(len(values)), name: values}, name, "N")


def test_the_command(tmp_path, monkeypatch):
    text = pd.DataFrame({"N": N, "n": law(N)}).to_csv(index=False)
    arguments = ["series", "-", "--target", "n", "--repeats", "N"]
    files = ["-o", str(tmp_path / "rows.csv"), "--report", str(tmp_path / "page.html")]
    piped = CliRunner().invoke(main, arguments + files, text).stdout
    assert pd.read_csv(io.StringIO(piped))["limit"][0] == pytest.approx(1.476)
    np.testing.assert_allclose(pd.read_csv(tmp_path / "rows.csv")["n_fit"], law(N), atol=1e-5)
    assert "1.4760" in (tmp_path / "page.html").read_text("utf-8")
    as_json = CliRunner().invoke(main, [*arguments, "--json"], text).stdout
    assert json.loads(as_json)[0]["members"] == 10
    monkeypatch.setattr(terminal, "is_shown", lambda output: True)
    assert "1.476" in CliRunner().invoke(main, arguments, text).stdout


def test_a_report_cannot_replace_the_measurements(tmp_path):
    path = tmp_path / "series.csv"
    pd.DataFrame({"N": N, "n": law(N)}).to_csv(path, index=False)
    before, arguments = path.read_text(), ["series", str(path), "--target", "n", "--repeats", "N"]
    assert "ends in .html" in CliRunner().invoke(main, [*arguments, "--report", str(path)]).stderr
    assert path.read_text() == before
