"""Real signals, failing writes and deaths, in a real `molgauge` process."""

import os
import signal
import subprocess
import sys

import pyarrow as pa
import pytest

from molgauge.contract import MolgaugeError
from molgauge.tables import write_batches
from molgauge.testing import LIQUIDS

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and file size limits")

MOLGAUGE = [sys.executable, "-m", "molgauge"]
PLUGIN = """
import os, sys, time
import molgauge

class Stuck(molgauge.Estimator):
    id = "stuck"
    predicts = ("refractive_index",)

    def predict(self, molecules):
        if "CCN" in molecules.smiles:
            print("stuck", file=sys.stderr, flush=True)
            time.sleep(60)
        return [1.5] * len(molecules)

class Dying(Stuck):
    id = "dying"

    def fit(self, training):
        list(training.workers.stream(os._exit, [1, 1], "Dying", fewest=1))

@molgauge.hookimpl
def molgauge_estimators():
    return [Stuck, Dying]
"""


@pytest.fixture
def old(tmp_path, install_plugin):
    install_plugin("accidents", PLUGIN)
    (tmp_path / "out").mkdir()
    path = tmp_path / "out" / "result.csv"
    path.write_text("old")
    return path


def contents_beside(path):
    return [each.read_text() for each in path.parent.iterdir()]


def test_an_interrupted_run_leaves_the_old_file_and_says_so(old, tmp_path):
    (tmp_path / "in.csv").write_text("smiles\n" + "C\n" * 2000 + "CCN\n")
    command = [*MOLGAUGE, "predict", tmp_path / "in.csv", "-m", "stuck", "-o", old, "--jobs", "1"]

    def as_on_a_terminal():  # a shell has its background jobs ignore Ctrl-C
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=as_on_a_terminal
    ) as process:
        assert "stuck\n" in process.stderr  # a first run says before it that it compiles
        assert len(list(old.parent.iterdir())) == 2
        process.send_signal(signal.SIGINT)
        assert process.stderr.read() == "Interrupted. No file was changed.\n"
    assert process.returncode == 130
    assert contents_beside(old) == ["old"]


def test_a_dead_worker_leaves_the_old_file_and_says_so(old):
    old = old.rename(old.with_suffix(".molgauge"))
    arguments = ["--estimator", "dying", "--target", "refractive_index", "--jobs", "2", "-o", old]
    run = subprocess.run([*MOLGAUGE, "train", LIQUIDS, *arguments], capture_output=True, text=True)
    assert run.returncode == 1
    assert "a worker process died" in run.stderr
    assert "Traceback" not in run.stderr
    assert contents_beside(old) == ["old"]


def test_a_pipe_closed_midway_is_quiet(old, tmp_path):
    (tmp_path / "in.csv").write_text("smiles\n" + "C\n" * 6000)
    command = [*MOLGAUGE, "predict", tmp_path / "in.csv", "-m", "stuck", "--jobs", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"smiles,")
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.parametrize("suffix", ["csv", "csv.gz", "smi", "sdf", "xlsx", "parquet"])
def test_a_write_that_runs_out_of_room_leaves_the_old_file_and_says_so(tmp_path, suffix):
    import resource

    path = tmp_path / f"a.{suffix}"
    path.write_text("old")
    table = pa.table({"smiles": ["CCO"] * 300, "id": [os.urandom(5000).hex() for _ in range(300)]})
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, limits[1]))
    try:
        with pytest.raises(MolgaugeError, match="too large; the old file is unchanged"):
            write_batches([table], path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents_beside(path) == ["old"]
