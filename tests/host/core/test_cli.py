import csv
import io
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

import molgauge
from molgauge.cli import main, terminal

QUICK = ["--set", "hidden=3", "--set", "starts=1", "--set", "iterations=8", "--jobs", "1"]


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_a_file_gets_the_same_numbers_as_in_python(tmp_path):
    (tmp_path / "in.csv").write_text("id,Structure,other\n007,CCCCO,C\n008,C(C,C\n")
    result = run("predict", tmp_path / "in.csv", "-m", "graph-machine", "-o", tmp_path / "out.csv")
    assert result.exit_code == 0
    assert "1 refused" in result.stderr
    good, bad = rows_of((tmp_path / "out.csv").read_text())
    expected = molgauge.predict("CCCCO", model="graph-machine")["refractive_index_pred"][0]
    assert (good["id"], float(good["refractive_index_pred"])) == ("007", pytest.approx(expected))
    assert (bad["refractive_index_pred"], bad["refractive_index_domain"]) == ("", "refused")


def test_structures_may_be_typed_or_piped():
    typed = run("predict", "F/C=C/CC", "CCO.O", "-m", "graph-machine").stdout
    piped = run("predict", "-", "-m", "graph-machine", stdin="smiles\nF/C=C/CC\nCCO.O\n").stdout
    assert typed == piped
    assert [row["smiles"] for row in rows_of(typed)] == ["F/C=C/CC", "CCO.O"]


def test_a_terminal_gets_a_readable_table(monkeypatch):
    monkeypatch.setattr(terminal, "is_shown", lambda output: True)
    shown = run("predict", "CC[Si](C)(C)C", "[bold]x", "-m", "graph-machine").stdout
    for text in ("95 % interval", "CC[Si](C)(C)C", "[bold]x", "refused"):
        assert text in shown


@pytest.mark.parametrize("name", ["liquds.csv", "solvents.cvs", "data/solvents", "CCO.smi"])
def test_a_mistyped_file_name_is_a_missing_file(name):
    result = run("predict", name)
    assert result.exit_code == 1
    assert "no such file" in result.stderr


def test_a_trained_model_predicts_its_own_property(liquids_file, tmp_path):
    path = tmp_path / "m.molgauge"
    target = ["--target", "density_g_cm3", "-p", "heaviness", "--unit", "g/mL"]
    trained = run(
        "train", liquids_file, "--estimator", "graph-machine", *target, "-o", path, *QUICK
    )
    assert rows_of(trained.stdout)[0]["rows"] == "300"
    assert molgauge.load_model(path).card.properties[0].unit == "g/mL"
    assert 0.6 < float(rows_of(run("predict", "CCCCO", "-m", path).stdout)[0]["heaviness_pred"]) < 1


def test_an_option_set_twice_is_not_dropped():
    result = run("predict", "CCO", "-m", "graph-machine", "--set", "root=O", "--set", "root=C")
    assert result.exit_code == 2
    assert "root is set twice" in result.stderr


def test_a_property_without_a_name_is_refused(liquids_file, tmp_path):
    target = ["--target", "refractive_index", "-p", ""]
    result = run(
        "train", liquids_file, "--estimator", "mlr", *target, "-o", tmp_path / "m.molgauge"
    )
    assert "needs a name" in result.stderr


def test_an_interval_that_starts_at_zero_is_shown_whole(monkeypatch):
    monkeypatch.setattr(terminal, "is_shown", lambda output: True)
    assert " 0 to " in run("predict", "O", "-p", "critical_pressure", "-m", "mlr").stdout


def test_failed_training_leaves_the_old_model(liquids_file, tmp_path):
    path = tmp_path / "m.molgauge"
    path.write_text("old")
    arguments = [
        "--estimator",
        "graph-machine",
        "--target",
        "refractive_index",
        "--set",
        "hidden=x",
    ]
    result = run("train", liquids_file, *arguments, "-o", path)
    assert (result.exit_code, path.read_text()) == (1, "old")
    assert "hidden takes a whole number" in result.stderr
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("kind", "entry"),
    [
        ("models", "graph-machine"),
        ("estimators", "hidden"),
        ("descriptors", "ZEP"),
        ("properties", "boiling_point_K"),
        ("plugins", "built-in"),
    ],
)
def test_listings(kind, entry):
    as_csv, as_json = run("list", kind).stdout, run("list", kind, "--json").stdout
    assert entry in as_csv
    assert len(rows_of(as_csv)) == len(json.loads(as_json))


def test_a_closed_pipe_is_quiet():
    command = [sys.executable, "-m", "molgauge", "predict", "CCO", "-m", "graph-machine"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_what_a_plugin_prints_stays_out_of_the_table(install_plugin):
    source = """
import molgauge

class Chatty(molgauge.Estimator):
    id, predicts = "chatty", ("refractive_index",)

    def predict(self, molecules):
        print("thinking")
        return [1.4] * len(molecules)

@molgauge.hookimpl
def molgauge_estimators():
    return [Chatty]
"""
    install_plugin("chatty", source)
    command = [sys.executable, "-m", "molgauge", "predict", "CCO", "-m", "chatty"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert [line.split(",")[0] for line in done.stdout.splitlines()] == ["smiles", "CCO"]
    assert "thinking" in done.stderr
