"""Measured values are from the papers in refractiveindex.info, or else from handbooks."""

import numpy as np
import pytest

import molgauge
from molgauge.relations import lorentz_lorenz
from molgauge.relations.chromophores import absorption_edge


def predict(substances, name="refractive_index", model=None, **arguments):
    frame = molgauge.predict(substances, name, model, jobs=1, **arguments)
    stem = molgauge.Registry.installed().property(name).stem
    return frame.rename(columns=lambda column: column.removeprefix(f"{stem}_"))


@pytest.mark.parametrize("model", [None, "group-additive"])
@pytest.mark.parametrize(
    ("liquid", "nm", "shift"),
    [("water", 405, 0.0098), ("water", 1064, -0.0088), ("toluene", 436, 0.0210)],
)
def test_the_shift_from_the_d_line(model, liquid, nm, shift):
    model = None if liquid == "water" else model
    found = predict({"name": [liquid] * 2, "wavelength": [589.3, nm]}, model=model)
    assert np.diff(found["pred"])[0] == pytest.approx(shift, abs=0.001)
    assert np.diff(found["high"] - found["low"])[0] > 0


@pytest.mark.parametrize(
    ("substance", "abbe"),
    [
        ("water", 55.6),
        ("*CC(*)c1ccccc1", 30.9),
        ("*CC(*)(C)C(=O)OC", 57.8),
        # No dispersion of these was among the data.
        ("1-bromonaphthalene", 20.2),
        ("diiodomethane", 19.8),
        ("chlorobenzene", 30.7),
    ],
)
def test_abbe_numbers(substance, abbe):
    [row] = predict(substance, "abbe_number").to_dict("records")
    assert row["pred"] == pytest.approx(abbe, rel=0.1)
    assert row["low"] < abbe < row["high"]


def test_the_abbe_number_agrees_with_the_indices_whatever_the_wavelength():
    blue, yellow, red = predict({"name": ["anisole"] * 3, "wavelength": [486.1, 589.3, 656.3]})[
        "pred"
    ]
    for nm in (None, 1500):
        abbe = predict("anisole", "abbe_number", wavelength=nm)["pred"][0]
        assert abbe == pytest.approx((yellow - 1) / (blue - red), rel=1e-3)


@pytest.mark.parametrize("name", ["molar_refraction", "polarizability"])
def test_refraction_follows_the_index(name):
    table = {"name": ["toluene"] * 2, "wavelength": [589.3, 450]}
    ratios = predict(table, name)["pred"] / lorentz_lorenz(predict(table)["pred"])
    assert ratios[0] == pytest.approx(ratios[1], rel=1e-5)


def test_wavelengths_beyond_the_range_are_refused():
    found = predict({"name": ["ethanol"] * 4, "wavelength": [399, 400, 1100, 1101]})
    assert found["domain"].tolist() == ["refused", "inside", "inside", "refused"]
    assert "400 to 1100 nm" in found["note"][0]


def test_a_liquid_that_absorbs_is_not_inside():
    found = predict({"name": ["nitrobenzene"] * 3, "wavelength": [405, 460, 633]})
    assert found["domain"].tolist() == ["outside", "borderline", "inside"]
    assert "absorbs" in found["note"][0]


@pytest.mark.parametrize(
    ("smiles", "absorbs_at"),
    [
        ("CC(=O)C(C)=O", 440),
        ("c1ccc(N=Nc2ccccc2)cc1", 480),
        ("O=C1C=CC(=O)C=C1", 460),
        ("c1ccc2cc3cc4ccccc4cc3cc2c1", 470),
        ("CN(C)c1ccc([N+](=O)[O-])cc1", 470),
        ("c1ccc2cccc-2cc1", 690),
        ("O=Nc1ccccc1", 750),
        ("*c1ccc(*)s1", 600),
        ("*C=C*", 700),
    ],
)
def test_coloured_substances(smiles, absorbs_at):
    assert absorption_edge(molgauge.Molecules.parse([smiles]))[0] >= absorbs_at


def test_colourless_substances():
    clear = ["O", "CS(C)=O", "CC(=O)c1ccccc1", "*CC(*)c1ccccc1", "*CC=CC*", "CCOC(=O)c1ccccc1"]
    clear += ["CCCC[n+]1ccn(C)c1.F[B-](F)(F)F", "*Oc1ccc(C(C)(C)c2ccc(OC(*)=O)cc2)cc1"]
    assert absorption_edge(molgauge.Molecules.parse(clear)).max() <= 350
