import io

import pandas as pd
import pytest
from click.testing import CliRunner

import molgauge
from molgauge.cli import main

N = "refractive_index"
CONDITIONS = {"temperature": "298.15 K", "wavelength": 532}


@pytest.fixture(scope="module")
def found():
    return molgauge.match(1.4607, **CONDITIONS)


@pytest.mark.parametrize("basis", ["mass", "volume"])
def test_predict_confirms_each_pair(found, basis):
    pairs = found.dropna(subset="smiles_2")[::10]
    table = {
        "blend": (pairs["name_1"] + " + " + pairs["name_2"]).tolist(),
        "parts": [f"{each};{1 - each}" for each in pairs[f"{basis}_fraction_1"]],
    }
    again = molgauge.predict(table, fractions="parts", basis=basis, jobs=1, **CONDITIONS)
    assert len(again) > 50
    assert again[f"{N}_pred"].tolist() == pytest.approx([1.4607] * len(again), abs=5e-5)
    assert again[f"{N}_domain"].tolist() == pairs[f"{N}_domain"].tolist()


def test_only_liquids_that_mix_are_listed(found):
    partners = set(found.loc[found["name_1"] == "water", "name_2"])
    assert {"glycerol", "dimethyl sulfoxide", "2,2'-thiodiethanol"} <= partners
    assert not partners & {"toluene", "benzyl alcohol", "carbon disulfide"}
    assert set(found[f"{N}_domain"]) <= {"inside", "borderline"}


def test_a_pure_liquid_comes_first():
    found = molgauge.match(1.4969, ["heptane", "toluene", "bromobenzene"])
    assert found["name_1"][0] == "toluene"
    assert "heptane" in found["name_1"].tolist()
    assert found["mass_fraction_1"][0] == 1
    assert pd.isna(found["name_2"][0])


def test_a_blend_that_passes_both_its_components_matches_twice():
    assert molgauge.match(1.339, ["water", "methanol"])["mass_fraction_1"].nunique() == 2


def test_no_match_is_an_empty_table_with_the_same_columns(found):
    matcher = molgauge.IndexMatcher()
    nothing = matcher(1.9, ["water", "glycerol"])
    assert str(nothing).startswith("No match for 1.9 among 2 liquids")
    assert list(nothing.columns()) == list(matcher.empty().columns()) == list(found)


def test_the_command_searches_a_shelf_and_says_what_it_left_out(tmp_path):
    shelf = tmp_path / "shelf.csv"
    shelf.write_text(
        "Name,SMILES\nAqua,O\nGlycerin 99 %,OCC(O)CO\nMoth balls,c1ccc2ccccc2c1\nTypo,C(C\nB,O\n"
    )
    result = CliRunner().invoke(main, ["match", "1.3981", "--from", str(shelf)])
    [row] = pd.read_csv(io.StringIO(result.stdout)).to_dict("records")
    assert (row["name_1"], row["name_2"]) == ("Aqua", "Glycerin 99 %")
    assert row["mass_fraction_1"] == pytest.approx(0.5, abs=0.007)
    assert "left out 2 rows" in result.stderr
    assert "solid" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"target": 14.585}, "not a possible refractive index"),
        ({"target": float("nan")}, "not a possible refractive index"),
        ({"temperature": "warm"}, "not a possible temperature"),
        ({"wavelength": 2000}, "400 to 1100 nm"),
        ({"shelf": ["CCO"] * 1001}, "1,000 liquids"),
        ({"shelf": ["*CC*"]}, "a polymer"),
        ({"top": 0}, "1 or more"),
    ],
)
def test_bad_input(arguments, words):
    with pytest.raises(molgauge.MolgaugeError, match=words):
        molgauge.match(**{"target": 1.4, "shelf": ["CCO", "CS(C)=O"]} | arguments)
