import subprocess
import sys
from types import SimpleNamespace

import pytest

import molgauge
from molgauge.registry import LISTINGS


def install(folder, name, source):
    (folder / f"{name}.py").write_text(source)
    metadata = folder / f"{name}-1.0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text(f"Name: {name}\nVersion: 1.0\n")
    (metadata / "entry_points.txt").write_text(f"[molgauge]\n{name} = {name}\n")


def test_a_plugin_that_fails_on_import_stops_nothing_else(tmp_path, monkeypatch):
    install(tmp_path, "a_broken_plugin", "raise RuntimeError('no licence server')")
    monkeypatch.syspath_prepend(tmp_path)
    registry = molgauge.Registry()
    assert "graph-machine" in registry.estimators
    broken = {"name": "a_broken_plugin", "version": "1.0"}
    assert broken | {"errors": ["RuntimeError: no licence server"]} in LISTINGS["plugins"](registry)
    with pytest.raises(molgauge.MolgaugeError, match="a_broken_plugin"):
        registry.estimator("its-estimator")


def test_a_repeated_id_names_both_plugins_and_replaces_nothing(registry_with):
    class Impostor(molgauge.Estimator):
        id = "graph-machine"
        predicts = ("refractive_index",)

        def predict(self, molecules):
            return [1.5] * len(molecules)

    registry = registry_with(Impostor, "not a class")
    assert registry.estimator("graph-machine") is not Impostor
    assert "composition" in registry.estimators
    repeated, wrong_type = registry.errors()["toys"]
    assert "'graph-machine' repeats that of plugin 'built-in'" in repeated
    assert "not a subclass" in wrong_type


def test_a_failing_hook_is_recorded():
    plugin = SimpleNamespace(molgauge_models=molgauge.hookimpl(lambda: ["missing.molgauge"]))
    assert "no such file" in molgauge.Registry({"odd": plugin}).errors()["odd"][0]


def test_listing_imports_nothing_heavy():
    code = "import sys, molgauge.cli; molgauge.Registry().shipped; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    heavy = {"pandas", "pyarrow", "scipy", "sklearn", "numba", "matplotlib", "jinja2"}
    assert not heavy & set(loaded.stdout.split())
