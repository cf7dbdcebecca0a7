"""The shipped model for polymers against temperature, and the regression that its recipe uses."""

import numpy as np
import pytest

import molgauge
from molgauge_estimators.unrooted.ensemble import Ensemble
from molgauge_estimators.unrooted.fitting import TrainingSet
from recipes.last_layer import LastLayer
from recipes.unrooted_adapted import READOUT, liquids
from recipes.unrooted_polymers import EXPANSION

UNITS = ["*CC(*)c1ccccc1", "*CC(*)(C)C(=O)OC", "*O[Si](*)(C)C", "*CC(*)C(=O)OCCC1CCCC1"]


def predict(celsius):
    return molgauge.predict(UNITS, ["n", "density"], temperature=celsius, jobs=1)


def test_polymers_expand_from_0_to_60_and_are_outside_when_hot():
    cold, room, warm, hot = map(predict, (0, 23, 60, 120))
    expansion = np.log(cold["density_g_cm3_pred"] / warm["density_g_cm3_pred"]) / 60
    assert expansion.to_numpy() == pytest.approx(EXPANSION, rel=0.25)
    assert (cold["refractive_index_pred"] > warm["refractive_index_pred"]).all()
    assert room["refractive_index_pred"][:2].tolist() == pytest.approx([1.59, 1.491], abs=0.005)
    assert warm["refractive_index_domain"][0] == "inside"
    assert set(hot["refractive_index_domain"]) == {"outside"}


@pytest.mark.parametrize(("stem", "least"), [("refractive_index", 0.003), ("density_g_cm3", 0.008)])
def test_the_interval_allows_for_a_glass_or_a_rubber(stem, least):
    room, warm = (rows[f"{stem}_high"] - rows[f"{stem}_pred"] for rows in map(predict, (20, 60)))
    assert (warm - room > least).all()


def test_the_last_layer_learns_a_shift_from_other_rows_despite_a_misprint():
    ends = ("C", "O", "Cl", "C#N", "c1ccccc1", "SC")
    units = molgauge.Molecules.parse([f"*CC(*){'C' * n}{end}" for end in ends for n in range(4)])
    teacher = Ensemble(liquids().parts[0].state)
    network, featurised = teacher.network_for(0, READOUT), teacher.featurised(units)

    def values(each):
        return READOUT.values(each.predict(featurised.batches())[0], units, np.array(293.15))

    true = values(network) - [0.02, 0.03]
    measured = true + np.random.default_rng(0).normal(0, 0.002, true.shape)
    measured[3, 0] += 0.2
    data, molecule = TrainingSet.of(READOUT, molgauge.Training(units, measured))
    columns = [READOUT.outputs.index(name) for name in ("refraction", "volume")]
    layer = LastLayer.of(network, columns, network.weights["out"][:, :0], featurised)
    found = values(layer.fitted(data.without(molecule[[5, 10]])))
    assert found[[3, 5, 10]] == pytest.approx(true[[3, 5, 10]], abs=0.005)
