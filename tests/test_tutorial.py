"""Runs every block of the tutorial, and checks what its text claims."""

import io
import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from molgauge.cli import main

DOCS = Path(__file__).parents[1] / "docs"


def run_blocks(text):
    """What each command printed."""
    printed = {}
    for language, block in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            exec(block, {})
            continue
        for line in block.replace("\\\n", "").splitlines():
            _, *arguments = shlex.split(line)
            result = CliRunner().invoke(main, [*arguments, "--jobs", "1"], catch_exceptions=False)
            assert result.exit_code == 0, result.stderr
            printed[arguments[0]] = result.stdout
    return printed


def test_the_tutorial(tmp_path, monkeypatch):
    shutil.copy(DOCS / "lab_book.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    text = (DOCS / "tutorial.md").read_text("utf-8")
    printed = run_blocks(text)

    audited = pd.read_csv("audited.csv", index_col="Sample")
    claims = re.findall(r"^\| (\d+) \| (.*?) \| (.*?) \|", text, re.MULTILINE)
    assert len(claims) == 7
    for row, name, note in claims:
        assert audited.Name[int(row)] == name
        assert note in audited.audit_note[int(row)]
    assert {15, 28, 41, 71} <= set(audited.audit_score.nlargest(8).index)
    assert pd.read_csv(io.StringIO(printed["compare"])).estimator[0] == "unrooted-graph-machine"
    assert pd.read_csv(io.StringIO(printed["evaluate"]), index_col=0).held_out["R2"] > 0.8
    predicted = pd.read_csv("predicted.csv")
    assert predicted.refractive_index_pred[0] == pytest.approx(1.433, abs=0.01)
    assert predicted.refractive_index_domain[1] == "refused"
    assert len(list(tmp_path.glob("*.html"))) == 4
