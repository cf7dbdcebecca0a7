"""Runs the examples of the pages on predicting."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import molgauge
from molgauge.cli import main

DOCS = Path(__file__).parents[1] / "docs"


@pytest.fixture
def run(tmp_path, monkeypatch):
    (tmp_path / "docs").mkdir()
    shutil.copy(DOCS / "sample.csv", tmp_path / "docs")
    monkeypatch.chdir(tmp_path)

    def run_page(name):
        names = {}
        for language, block in re.findall(r"```(\w+)\n(.*?)```", (DOCS / name).read_text(), re.S):
            if language == "python":
                exec(block, names)
            for line in block.splitlines() if language == "sh" else ():
                result = CliRunner().invoke(main, shlex.split(line)[1:], catch_exceptions=False)
                assert result.exit_code == 0, result.stderr
                assert "sample.csv" in line or "refused" not in result.stdout
        return names

    return run_page


def test_predicting(run):
    run("predicting.md")
    assert "at 25 °C" in Path("predicted.html").read_text()


def test_the_manual_lists_every_property_with_its_true_names():
    rows = re.findall(
        r"^\| `(\w+)` \|(.*?)\| `(\w+)` \|", (DOCS / "predicting.md").read_text(), re.M
    )
    registry = molgauge.Registry.installed()
    assert {name for name, _, _ in rows} == {p.name for p in molgauge.Predictor("all").targets}
    for name, aliases, stem in rows:
        for each in (stem, *re.findall(r"\w+", aliases)):
            assert registry.property(each).name == name


def test_the_data_sheet_and_thermo(run):
    names = run("data-sheet.md")
    assert names["fluid"].V_g == pytest.approx(8.314 * 550 / 100_000, rel=0.05)
    assert names["fluid"].Tsat(101_325) == pytest.approx(
        names["row"]["boiling_point_K_pred"], abs=4
    )
    assert Path("curves.xlsx").exists()
