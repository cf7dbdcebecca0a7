import io
import json

import pandas as pd
import pytest
from click.testing import CliRunner

from molgauge.cli import main, terminal
from molgauge.tables.records import record_columns

QUICK = "--estimator", "group-additive"


@pytest.fixture
def run(liquids_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.read_csv(liquids_file)[:120].to_csv("in.csv", index=False)

    def run(command, *arguments):
        common = "in.csv", "--target", "refractive_index", "--jobs", "1"
        return CliRunner().invoke(main, [command, *common, *arguments], catch_exceptions=False)

    return run


def test_evaluate_gives_the_same_figures_in_every_form(run):
    arguments = "evaluate", *QUICK, "--split", "random", "--permutations", "0"
    summary = json.loads(run(*arguments, "--json", "-o", "rows.csv").stdout)
    printed = pd.read_csv(io.StringIO(run(*arguments).stdout), index_col="statistic")
    tested = pd.read_csv("rows.csv").query("refractive_index_set == 'test'")
    assert len(tested) == summary["held_out"]["rows"] == 24
    mae = tested.refractive_index_residual.abs().mean()
    assert [summary["held_out"]["MAE"], printed.held_out["MAE"]] == pytest.approx([mae, mae])


def test_evaluate_scores_a_model_file(run, tmp_path):
    run("train", *QUICK, "-o", "mine.molgauge", "--report", "model.html")
    assert "held-out rows" in (tmp_path / "model.html").read_text("utf-8")
    summary = json.loads(run("evaluate", "-m", "mine.molgauge", "--json").stdout)
    assert summary["training"]["rows"] > 100
    assert summary["held_out"]["MAE"] is None


def test_compare_passes_options_on(run):
    result = run("compare", *QUICK, "--set", "group-additive.nonsense=1")
    assert "no option 'nonsense'" in result.stderr
    ranking = json.loads(run("compare", *QUICK, "--estimator", "joback", "--json").stdout)[
        "ranking"
    ]
    assert [each["rank"] for each in ranking] == [1, None]


def test_audit_appends_two_columns(run):
    result = run("audit", *QUICK)
    rows = pd.read_csv(io.StringIO(result.stdout))
    pd.testing.assert_frame_equal(rows.iloc[:, :-2], pd.read_csv("in.csv"))
    assert list(rows.columns[-2:]) == ["audit_score", "audit_note"]
    assert "120 rows" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        (["evaluate", "--permutations", "0"], "Golbraikh"),
        (["compare"], "1 (1-1)"),
        (["audit"], "not checked"),
    ],
)
def test_on_a_terminal(run, monkeypatch, arguments, text):
    monkeypatch.setattr(terminal, "is_shown", lambda output: True)
    monkeypatch.setenv("COLUMNS", "200")
    assert text in run(*arguments, *QUICK).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compare", "--report", "in.csv"], "ends in .html"),
        (["compare", "--report", "nowhere/report.html"], "no such folder"),
        (["compare", "--set", "hidden=3"], "ESTIMATOR.OPTION=VALUE"),
        (["audit", "-o", "nowhere/out.csv"], "no such folder"),
        (["evaluate", "--json", "-o", "-"], "not both"),
        (["evaluate", "--split", "random"], "an estimator to train"),
    ],
)
def test_mistakes_stop_the_run_before_it_starts(run, tmp_path, arguments, message):
    result = run(*arguments)
    assert result.exit_code
    assert message in result.stderr
    assert [each.name for each in tmp_path.iterdir()] == ["in.csv"]


def test_record_columns_keep_their_types_where_cells_are_missing():
    types = {"a": int | None, "b": float, "c": str | None, "d": bool}
    columns = record_columns(types, [(0, 2, 3, False), {}])
    assert [column.dtype.kind for column in columns.values()] == ["i", "f", "O", "b"]
    assert str([each.tolist() for each in columns.values()]) == (
        "[[0, None], [2.0, nan], ['3', None], [False, None]]"
    )
