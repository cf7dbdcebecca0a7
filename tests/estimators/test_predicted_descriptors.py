from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import molgauge
from molgauge import Descriptor, MolgaugeError, Registry

LIQUIDS = pd.read_csv(Path(__file__).parents[1] / "data" / "measured_liquids.csv")[:40]
OPTIONS = {"descriptors": "properties", "terms": 2}


@pytest.fixture(scope="module")
def model():
    """Of a made-up property that follows the boiling point."""
    boiling = molgauge.predict(LIQUIDS[["smiles"]], "bp", jobs=1)["boiling_point_K_pred"]
    table = {"smiles": LIQUIDS["smiles"], "flash": 0.7 * boiling + 20 + np.resize([-1, 1], 40)}
    return molgauge.load_model(
        molgauge.train(table, "mlr", "flash", options=OPTIONS, jobs=1).to_bytes()
    )


@pytest.mark.filterwarnings("ignore::molgauge.DataWarning")
def test_they_are_the_predictions_and_not_the_measured_values():
    smiles = ["Cc1ccccc1", "CCCCCCOC(=O)CCl", "*CC(*)c1ccccc1"]
    described = molgauge.describe(smiles, "properties", jobs=1)
    _, results = molgauge.Predictor("all").whole(smiles, jobs=1)
    assert len(described.columns) == 1 + len(results.targets)
    for (target, found), name in zip(results, described.columns[1:], strict=True):
        assert name.endswith(target.stem)
        values = 10 ** described[name] if "log10" in name else described[name]
        np.testing.assert_allclose(values, found.values, rtol=1e-4)


def test_no_other_group_holds_them():
    learnt = [each for each in Registry.installed().descriptors.values() if each.learnt]
    assert {each.groups for each in learnt} == {("properties",)}


def test_a_small_model_builds_on_them(model):
    found = molgauge.predict("CCCCCCCO", model=model)["flash_pred"][0]
    boiling = molgauge.predict("CCCCCCCO", "bp")["boiling_point_K_pred"][0]
    assert found == pytest.approx(0.7 * boiling + 20, abs=2)
    assert set(model.parts[0].probes) == set(model.parts[0].state["inputs"]["names"])


def test_a_model_stops_once_the_shipped_one_has_changed(model):
    [part] = model.parts
    older = {name: {s: 1.001 * v for s, v in each.items()} for name, each in part.probes.items()}
    stale = replace(model, parts=(replace(part, probes=older),))
    with pytest.raises(MolgaugeError, match=r"predicted_\w+ has changed .* train it again"):
        molgauge.predict("CCO", model=stale)


def test_a_plugins_learnt_descriptor_is_checked_too():
    def registry(factor):
        size = Descriptor("size", "", lambda m: factor * m.graphs.sizes, learnt=True)
        return Registry(
            {"own": SimpleNamespace(molgauge_descriptors=molgauge.hookimpl(lambda: [size]))}
        )

    arguments = {"options": {"descriptors": "size"}, "jobs": 1, "registry": registry(1)}
    with pytest.warns(molgauge.DataWarning, match="may have learnt these very measurements"):
        model = molgauge.train(LIQUIDS, "mlr", "refractive_index", **arguments)
    assert (
        molgauge.predict("CCCCO", model=model, registry=registry(1))["refractive_index_pred"][0] > 1
    )
    with pytest.raises(MolgaugeError, match="size has changed"):
        molgauge.predict("CCCCO", model=model, registry=registry(1.01))
