import subprocess
import sys
from types import SimpleNamespace

import pytest

import molgauge
from molgauge.registry import LISTINGS


def test_a_plugin_that_fails_on_import_stops_nothing_else(install_plugin, caplog):
    install_plugin("a_broken_plugin", "raise RuntimeError('no licence server')")
    registry = molgauge.Registry()
    assert "graph-machine" in registry.estimators
    assert "plugin 'a_broken_plugin' has a fault: RuntimeError: no licence server" in caplog.text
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


def test_a_greeting_stays_out_of_the_output(install_plugin, capsys):
    install_plugin("a_chatty_plugin", "print('hello')")
    molgauge.Registry()
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("hooks", "message"),
    [
        ({"molgauge_estimators": lambda: []}, "no function marked"),
        ({"molgauge_estimator": molgauge.hookimpl(lambda: [])}, "no hook 'molgauge_estimator'"),
        (
            {"molgauge_models": molgauge.hookimpl(lambda: []), "molgauge_estimators": lambda: []},
            "molgauge_estimators is not marked",
        ),
        ({"molgauge_properties": molgauge.hookimpl(lambda: ["a"])}, "not a molgauge.Property"),
    ],
)
def test_a_mistake_in_the_hooks_is_named(hooks, message):
    registry = molgauge.Registry({"first": SimpleNamespace(**hooks)}, installed=False)
    assert message in registry.errors()["first"][0]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"predict": print}, "needs an `id`"),
        ({"id": "a", "fit": print}, "lacks predict"),
        ({"id": "a", "predict": print, "predicts": "density"}, "must be a tuple"),
        ({"id": "a", "predict": print}, "neither a `fit` method"),
    ],
)
def test_a_mistake_in_an_estimator_is_named(registry_with, body, message):
    assert message in registry_with(type("A", (molgauge.Estimator,), body)).errors()["toys"][0]


@pytest.mark.parametrize("mark", ["tryfirst", "trylast"])
def test_no_plugin_goes_before_the_built_in_one(mark):
    hook = molgauge.hookimpl(**{mark: True})(lambda: [molgauge.Property("density")])
    registry = molgauge.Registry({"pushy": SimpleNamespace(molgauge_properties=hook)})
    assert registry.property("density").unit == "g/cm³"


def test_a_plugin_may_declare_a_property_that_has_since_been_built_in():
    same = molgauge.Property("surface_tension", "mN/m", "surface_tension_mN_m")
    plugin = SimpleNamespace(molgauge_properties=molgauge.hookimpl(lambda: [same]))
    registry = molgauge.Registry({"older": plugin})
    assert registry.errors() == {}
    assert registry.property("surface_tension").varies_with_temperature
