"""Ionic liquids: the shipped model, and the kinds of ion for which any model of salts answers."""

import pandas as pd
import pytest

import molgauge
from molgauge.uncertainty import ion_kinds
from molgauge_structures import Molecules

N, DENSITY = "refractive_index_pred", "density_g_cm3_pred"
BMIM, BF4 = "CCCCn1cc[n+](C)c1", "F[B-](F)(F)F"
NTF2 = "O=S(=O)([N-]S(=O)(=O)C(F)(F)F)C(F)(F)F"
QUICK = {"options": {"epochs": 1, "networks": 2}, "jobs": 1}


def predict(data, properties=("n", "density"), **arguments):
    return molgauge.predict(data, list(properties), jobs=1, **arguments)


def test_a_salt_is_the_same_in_any_order_and_by_name():
    rows = predict([f"{BMIM}.{BF4}", f"{BF4}.CCCC[n+]1ccn(C)c1", "[BMIM][BF4]"], temperature=25)
    assert rows[N].nunique() == rows[DENSITY].nunique() == 1
    assert rows[N][0] == pytest.approx(1.4215, abs=0.003)
    assert rows[DENSITY][0] == pytest.approx(1.2015, abs=0.01)
    assert rows["refractive_index_domain"][0] == "inside"
    assert "assumed to be liquid" in rows["refractive_index_note"][0]


def test_an_unseen_salt_follows_its_series():
    """A longer chain dilutes the heavy anion."""
    rows = predict([f"{'C' * length}[N+]1(CC)CCOCC1.{NTF2}" for length in (5, 7, 9, 11)])
    assert not rows["refractive_index_in_training"].any()
    assert rows[DENSITY].is_monotonic_decreasing
    assert rows[DENSITY].between(1.2, 1.45).all()
    assert rows[N].between(1.425, 1.46).all()


def test_it_expands_less_than_a_solvent_and_is_outside_when_very_hot():
    cool, warm, hot = (predict(f"{BMIM}.{NTF2}", temperature=t).iloc[0] for t in (20, 80, 200))
    assert (warm[N] - cool[N]) / 60 == pytest.approx(-3.0e-4, rel=0.15)
    assert (warm[DENSITY] - cool[DENSITY]) / 60 == pytest.approx(-9.5e-4, rel=0.15)
    assert warm["refractive_index_domain"] == "inside"
    assert hot["refractive_index_domain"] in ("outside", "refused")


def test_other_wavelengths_and_blends():
    blue, yellow = (predict("[BMIM][BF4]", ["n"], wavelength=w)[N][0] for w in (450, 589.3))
    assert 0.004 < blue - yellow < 0.012
    blend = pd.DataFrame({"smiles": ["[BMIM][BF4] + water"], "w": ["0.5;0.5"]})
    row = predict(blend, fractions="w").iloc[0]
    assert 1.36 < row[N] < 1.39
    assert 1.07 < row[DENSITY] < 1.11


@pytest.mark.parametrize(
    ("salt", "named"),
    [
        (f"{BMIM}.[OH-]", "[OH-]"),
        (f"{BMIM}.C[O-]", "C[O-]"),
        (f"c1ccccc1[I+]c1ccccc1.{BF4}", "[I+]"),
        (f"N#[N+]c1ccccc1.{BF4}", "N#[N+]"),
        ("[Na+].[Cl-]", "metal Na"),
        (f"{BMIM}.Cl[Fe-](Cl)(Cl)Cl", "metal Fe"),
    ],
)
def test_other_ions_are_refused_by_name(salt, named):
    rows = predict([salt, f"{BMIM}.{BF4}"], ["n"])
    assert rows[N].isna().tolist() == [True, False]
    assert named in rows["refractive_index_note"][0]


@pytest.mark.parametrize("name", ["boiling_point", "melting_point", "viscosity", "polarizability"])
def test_other_properties_are_refused(name):
    row = predict("[BMIM][BF4]", [name])
    assert row.filter(like="_pred").isna().all(axis=None)
    assert "not for salts" in row.filter(like="_note").iloc[0, 0]


def test_a_nitro_group_is_no_ion_but_nitrate_is():
    def kinds(anion):
        return ion_kinds(Molecules.parse([f"C[NH3+].{anion}"]))

    assert kinds("O=[N+]([O-])CCC(=O)[O-]") == kinds("CC(=O)[O-]") != kinds("O=[N+]([O-])[O-]")


@pytest.mark.filterwarnings("ignore::molgauge.DataWarning")
def test_a_model_of_ones_own_keeps_its_kinds_of_ion_when_saved_and_adapted():
    def rows(anion):
        smiles = [f"{'C' * length}[NH3+].{anion}" for length in range(2, 9)]
        return pd.DataFrame(
            {"smiles": smiles, "refractive_index": [1.43 + 0.002 * each for each in range(7)]}
        )

    def answered(model):
        salts = [f"CC(C)[NH3+].{each}" for each in ("CCC(=O)[O-]", "O=[N+]([O-])[O-]", "C[O-]")]
        return (
            predict(salts, ["n"], model=molgauge.load_model(model.to_bytes()))[N].notna().tolist()
        )

    first = molgauge.train(rows("CC(=O)[O-]"), target="refractive_index", **QUICK)
    assert answered(first) == [True, False, False]
    second = molgauge.train(
        rows("O=[N+]([O-])[O-]"), target="refractive_index", start_from=first, **QUICK
    )
    assert answered(second) == [True, True, False]
