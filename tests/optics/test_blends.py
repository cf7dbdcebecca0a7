"""Measured values are the usual handbook values for aqueous solutions at 20 °C."""

import numpy as np
import pytest

import molgauge
from molgauge.prediction import PureComponents


def predict(blends, fractions="0.5;0.5", name="refractive_index", **arguments):
    frame = molgauge.predict(blends, name, fractions=fractions, jobs=1, **arguments)
    stem = molgauge.Registry.installed().property(name).stem
    return frame.rename(columns=lambda column: column.removeprefix(f"{stem}_"))


@pytest.mark.parametrize(
    ("other", "index", "density"),
    [("glycerol", 1.3981, 1.1263), ("ethanol", 1.3616, 0.9139), ("methanol", 1.3431, 0.9156)],
)
def test_half_and_half_with_water(other, index, density):
    for name, measured, within in (("n", index, 0.001), ("density", density, 0.003)):
        [row] = predict(f"water + {other}", name=name).to_dict("records")
        assert row["pred"] == pytest.approx(measured, abs=within)
        assert row["low"] < measured < row["high"]
        assert row["domain"] == "inside"


def test_a_blend_runs_into_its_pure_components():
    blend = predict("water + glycerol", "0.9999;0.0001")["pred"][0]
    assert blend == pytest.approx(predict("water")["measured"][0], abs=5e-5)


def test_the_order_the_basis_and_the_other_rows_make_no_difference():
    first = predict("CCO.O.OCCO", "0.2;0.5;0.3", temperature=31)
    moles = np.array([0.3 / 62.068, 0.2 / 46.069, 0.5 / 18.015])
    fractions = ";".join(map(str, moles / moles.sum()))
    blends = ["ethylene glycol + ethanol + water", "CCCCCC.Cc1ccccc1.CCO"]
    second = predict(blends, fractions, basis="mole", temperature=31)
    for column in ("pred", "low", "high"):
        assert second[column][0] == pytest.approx(first[column][0], abs=2e-6)


def test_liquids_that_separate_are_never_inside():
    others = ["hexane", "toluene", "dichloromethane", "1-octanol", "ethyl acetate", "1-butanol"]
    pairs = [f"water + {each}" for each in others]
    # These pairs are among neither the measured nor the labelled ones.
    pairs += ["acetonitrile + nonane", "glycerol + ethylbenzene", "DMSO + tetradecane"]
    found = predict(pairs)
    assert "inside" not in found["domain"].tolist()
    assert found["note"].str.contains("not mix").all()
    assert "hexane and water probably do not mix" in found["note"][0]


def test_liquids_that_mix_are_inside():
    pairs = [
        "water + acetone",
        "water + THF",
        "water + DMSO",
        "nonane + mesitylene",
        "ethanol + anisole",
    ]
    assert set(predict(pairs, temperature=25)["domain"]) == {"inside"}


def test_an_acid_with_an_amine_is_not_inside():
    assert "react to a salt" in predict("acetic acid + triethylamine")["note"][0]


def test_a_dissolved_solid_has_the_value_of_its_subcooled_liquid():
    [row] = predict("sucrose + water", "20;80").to_dict("records")
    assert row["pred"] == pytest.approx(1.3639, abs=0.004)
    assert row["domain"] in ("borderline", "outside")
    assert "sucrose: " in row["note"]
    assert "solubility was not checked" in row["note"]


def test_a_predicted_component_widens_the_interval():
    found = predict(["toluene + heptane", "toluene + CCCC(C)CC(CC)CC(C)(C)CCOCC"])
    measured, predicted = found["high"] - found["low"]
    assert predicted > 1.3 * measured


def test_a_measurement_is_moved_to_the_conditions_of_the_row():
    def pure(**stated):
        conditions = molgauge.Conditions(1).changed(**stated)
        molecules = molgauge.Molecules.parse(["CCCCCCCCCCBr"])
        return PureComponents.of(molecules, conditions, molgauge.Registry.installed())

    measured, there = pure(), pure(temperature=41, wavelength=500)
    assert np.isfinite(measured.best_known("n").measured)
    assert np.isnan(there.best_known("n").measured)
    errors = [
        each.best_known("n").values - each.predicted("n").values for each in (measured, there)
    ]
    assert errors[1] == pytest.approx(errors[0], rel=0.05)
    assert 0 < there.best_known("n").high - there.best_known("n").low < 0.006


def test_the_abbe_number_of_a_blend_agrees_with_its_indices():
    table = {"blend": ["anisole + CCCCCCCCCCBr"] * 3, "wavelength": [486.1, 589.3, 656.3]}
    blue, yellow, red = predict(table)["pred"]
    abbe = predict(table, name="abbe_number")["pred"][0]
    assert abbe == pytest.approx((yellow - 1) / (blue - red), rel=0.03)


def test_a_refused_component_is_named():
    [row] = predict("water + ethanol", wavelength=2000).to_dict("records")
    assert row["note"] == "ethanol: dispersion is predicted from 400 to 1100 nm only"


def test_dots_that_join_no_blend_are_read_as_before():
    cells = ["C1.C1CCO", "CCCC[n+]1ccn(C)c1.F[B-](F)(F)F", "OCC.O", "CCO..O", "CO.O"]
    found = molgauge.resolve(cells, jobs=1).fillna("")
    assert found["structure_used"].tolist() == ["CCCCO", cells[1], "CCO.O", "", "CO.O"]
    assert found["structure_note"][4] == ""
