from dataclasses import replace

import numpy as np
import pytest

import molgauge
from molgauge import Conditions, Molecules, Registry
from molgauge.prediction.measured import look_up
from molgauge_estimators.measured import shipped_measurements
from molgauge_estimators.properties import PROPERTIES

TABLES = {table.names[0]: table for table in shipped_measurements(PROPERTIES)}


def measured(smiles, name, registry=None, **conditions):
    registry = registry or Registry.installed()
    at = Conditions(1).changed(**conditions)
    values, sources = look_up(registry, registry.property(name), Molecules.parse([smiles]), at)
    return values[0], sources[0]


def test_every_property_has_measured_values_with_citations():
    assert set(TABLES) == {each.name for each in PROPERTIES}
    for table in TABLES.values():
        lowest, highest = table.properties[0].possible
        assert ((lowest < table.values) & (table.values < highest)).all()
        assert all(table.sources)


def test_the_stored_keys_are_those_of_today():
    """If this fails, canonical SMILES have changed: rebuild with `python -m recipes.measured`."""
    keys = {s: k for t in TABLES.values() for s, k in zip(t.molecules.smiles, t.keys, strict=True)}
    some = [
        smiles for at, smiles in enumerate(keys) if at % 10 == 0 or "." in smiles or "*" in smiles
    ]
    assert Molecules.parse(some).graphs.key.tolist() == [keys[smiles] for smiles in some]


@pytest.mark.parametrize(
    ("smiles", "name", "conditions", "expected"),
    [
        ("O", "density", {}, pytest.approx(0.9982, abs=1e-4)),
        ("O", "density", {"temperature": 4}, pytest.approx(0.99997, abs=1e-4)),
        ("O", "refractive_index", {}, pytest.approx(1.3330, abs=1e-4)),
        ("O", "refractive_index", {"wavelength": 486.1}, pytest.approx(1.3371, abs=5e-4)),
        ("O", "boiling_point", {}, pytest.approx(373.15, abs=0.1)),
        ("OCC(O)CO", "refractive_index", {}, pytest.approx(1.4744, abs=5e-4)),
        ("c1ccc2ccccc2c1", "melting_point", {}, pytest.approx(353.4, abs=0.5)),
        ("CCO", "vapour_pressure", {"temperature": 50}, pytest.approx(29_500, rel=0.03)),
        ("CCO", "viscosity", {"temperature": 25}, pytest.approx(1.08, rel=0.03)),
        ("c1ccccc1", "molar_refraction", {}, pytest.approx(26.19, abs=0.05)),
        ("*CC(*)c1ccccc1", "refractive_index", {}, pytest.approx(1.59, abs=0.005)),
    ],
)
def test_well_known_values(smiles, name, conditions, expected):
    assert measured(smiles, name, **conditions)[0] == expected


@pytest.mark.parametrize(
    ("name", "conditions"),
    [
        ("refractive_index", {"temperature": -30}),
        ("refractive_index", {"wavelength": 300}),
        ("boiling_point", {"pressure": 0.1}),
    ],
)
def test_nothing_is_shown_for_other_conditions(name, conditions):
    value, source = measured("O", name, **conditions)
    assert np.isnan(value)
    assert source is None


def test_a_handbook_index_stays_at_its_own_temperature():
    assert measured("ICCCI", "refractive_index", temperature=25)[0] == 1.6391
    assert np.isnan(measured("ICCCI", "refractive_index")[0])
    assert np.isnan(measured("ICCCI", "density")[0])


def test_a_prediction_is_the_models_own_and_heavy_water_is_not_water():
    frame = molgauge.predict(["water", "D2O"], "density", temperature=37, jobs=1)
    water, heavy = (row for _, row in frame.iterrows())
    assert water["density_g_cm3_measured"] == pytest.approx(0.99333, abs=1e-4)
    assert water["density_g_cm3_pred"] != water["density_g_cm3_measured"]
    assert water["density_g_cm3_source"].startswith("interpolated between 36 and 40 °C: doi:10.")
    assert np.isnan(heavy["density_g_cm3_measured"])


def test_a_steep_curve_is_interpolated_as_its_logarithm(monkeypatch):
    def curve(celsius):
        return np.exp(25 - 5000 / (np.asarray(celsius) + 273.15))

    celsius = np.array([10.0, 40.0, 80.0])
    table = replace(
        TABLES["vapour_pressure"].take([0, 0, 0]),
        values=curve(celsius)[:, None],
        conditions=Conditions(3, {"temperature": celsius}),
    )
    monkeypatch.setitem(vars(Registry.installed()), "measurements", [table])
    smiles = table.molecules.smiles[0]
    for wanted in (10.2, 25, 40):
        assert measured(smiles, "vapour_pressure", temperature=wanted)[0] == pytest.approx(
            curve(wanted)
        )
    assert np.isnan(measured(smiles, "vapour_pressure", temperature=60)[0])


def test_a_boiling_point_under_vacuum_is_not_shown_as_the_normal_one():
    shown = molgauge.predict(["CCCCCCCCc1ccc(O)cc1", "CCCCCCCC"], "Tb")["boiling_point_K_measured"]
    assert not shown[0] < 500
    assert shown[1] == pytest.approx(398.8, abs=0.5)
