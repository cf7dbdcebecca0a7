"""A real scheduler, with two worker processes on loopback."""

import os
import signal
import socket
import time

import pandas as pd
import pytest
from click.testing import CliRunner
from distributed import Client, LocalCluster
from tests.nodes.runners import OnArrow

import molgauge
from molgauge import MolgaugeError, Workers, predict_parts
from molgauge.cli import main
from molgauge.workers import cluster as cluster_module
from molgauge.workers import spreading


@pytest.fixture(scope="module")
def address():
    settings = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 60}
    with LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster:
        yield cluster.scheduler_address


def test_work_is_shared_among_other_processes(address):
    def slow_process_id(_):
        time.sleep(0.2)
        return os.getpid()

    processes = set(Workers(scheduler=address).map(slow_process_id, range(8), "Asking"))
    assert len(processes - {os.getpid()}) == 2


def test_predictions_equal_the_local_ones_in_order(address, liquids):
    smiles = ["", *liquids["smiles"], "*CC(*)Cl"]
    local = molgauge.predict(smiles, jobs=1)
    pd.testing.assert_frame_equal(molgauge.predict(smiles, jobs=address), local, check_exact=True)


def test_training_starts_and_folds_give_the_local_model(address, liquids):
    def trained(jobs):
        options = {"hidden": 3, "starts": 3, "keep": 2, "iterations": 5}
        return molgauge.train(
            liquids[:60], "graph-machine", "refractive_index", options=options, jobs=jobs
        )

    assert trained(address).to_bytes() == trained(1).to_bytes()


def test_cross_validation_gives_the_local_scores(address, liquids, tmp_path):
    liquids[:80].to_csv(tmp_path / "rows.csv", index=False)
    command = f"evaluate {tmp_path / 'rows.csv'} --target refractive_index --json".split()
    command += ["--estimator", "group-additive"]
    local = CliRunner().invoke(main, [*command, "--jobs", "1"])
    assert local.exit_code == 0
    assert CliRunner().invoke(main, [*command, "--scheduler", address]).stdout == local.stdout


def test_a_node_runs_on_the_cluster(address, liquids, monkeypatch):
    run, table = OnArrow(), {"smiles": liquids["smiles"].tolist()}
    local = run("property-predictor", table).table
    monkeypatch.setattr(spreading, "on_one_thread", None)  # nothing can run in this process
    assert run("property-predictor", table, scheduler=address).table == local


def test_killing_a_worker_loses_no_row(address, parts, tmp_path, contents):
    """The first worker to meet a certain molecule is killed there and then."""
    marker = tmp_path / "killed"

    class Fatal(molgauge.Estimator):
        id, predicts = "fatal", ("refractive_index",)

        def predict(self, molecules):
            if victim in molecules.smiles and os.getpid() != parent and not marker.exists():
                marker.touch()
                os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
            return 1.3 + molecules.graphs.sizes / 1000

    class Plugin:
        @molgauge.hookimpl
        def molgauge_estimators(self):
            return [Fatal]

    parent = os.getpid()
    victim = molgauge.Molecules.parse(pd.read_csv(parts / "c.csv")["smiles"]).smiles[0]
    request = {"model": "fatal", "registry": molgauge.Registry({"fatal": Plugin()})}
    local = predict_parts(parts, tmp_path / "local", jobs=1, **request)
    assert predict_parts(parts, tmp_path / "spread", jobs=address, **request) == local
    assert marker.exists()
    assert contents(tmp_path / "spread") == contents(tmp_path / "local")


def test_a_worker_with_other_plugins_is_refused(address, monkeypatch):
    monkeypatch.setattr(cluster_module, "_plugin_versions", lambda: {"molgauge": "99"})
    with pytest.raises(MolgaugeError, match="molgauge is 99 here, but a worker has 0"):
        molgauge.predict("CCO", jobs=address)


def test_a_scheduler_that_does_not_answer_is_one_line(monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        arguments = ["predict", "CCO", "--scheduler", f"127.0.0.1:{silent.getsockname()[1]}"]
        result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 1
    assert result.stderr.startswith("Error: no Dask scheduler answers")


@pytest.mark.parametrize("form", ["tls://127.0.0.1:{}", "http://127.0.0.1:{}", "127.0.0.1"])
def test_a_client_that_cannot_start_is_closed(form, monkeypatch):
    """One left open would hang the process at exit."""
    clients, start = [], Client.start

    def spy(client, **arguments):
        clients.append(client)
        start(client, **arguments)

    monkeypatch.setattr(Client, "start", spy)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(MolgaugeError, match="no Dask scheduler answers"):
            molgauge.predict("CCO", jobs=form.format(silent.getsockname()[1]))
    assert [client.status for client in clients] == ["closed"]
