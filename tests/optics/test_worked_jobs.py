"""Runs the commands of the two pages, and checks the figures that their text gives."""

import io
import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from molgauge.cli import main

DOCS = Path(__file__).parents[2] / "docs"
N = "refractive_index_pred"


@pytest.fixture
def run(tmp_path, monkeypatch):
    for name in ("shelf.csv", "coolant.csv"):
        shutil.copy(DOCS / name, tmp_path)
    monkeypatch.chdir(tmp_path)

    def page(name):
        text, printed = (DOCS / name).read_text("utf-8"), []
        for line in re.findall(r"^molgauge ((?:predict|match) .*)", text, re.MULTILINE):
            result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
            assert result.exit_code == 0, result.stderr
            printed.append(result.stdout)
        return text, printed

    return page


def test_the_immersion_liquid(run):
    text, (*_, matches, check) = run("optics.md")
    found = pd.read_csv(io.StringIO(matches), index_col=["name_1", "name_2"])["mass_fraction_1"]
    claims = re.findall(r"^\| (\w+) \| (\w+) \| ([\d.]+) %", text, re.MULTILINE)
    assert (len(found), len(claims)) == (6, 3)
    for one, other, percent in claims:
        assert 100 * found[one, other] == pytest.approx(float(percent), abs=0.3)
    [reading] = re.findall(r"It should show (1\.\d+)", text)
    assert pd.read_csv(io.StringIO(check))[N][0] == pytest.approx(float(reading), abs=2e-4)


def test_the_calibration_curve(run):
    text, _ = run("blends.md")
    claimed = re.findall(r"^\| \d+ % \| ([\d.]+) \|", text, re.MULTILINE)
    assert pd.read_csv("curve.csv")[N].tolist() == pytest.approx([*map(float, claimed)], abs=2e-4)
