from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import molgauge
from molgauge import Descriptor, Descriptors, Molecules, MolgaugeError, Property, Training
from molgauge_estimators.linear import least_squares
from molgauge_estimators.zep import Zep, families

ACIDS = pd.read_csv(Path(__file__).parents[1] / "data" / "zep_acids.csv")
REFRACTION, INDEX = "molar_refraction_cm3_mol", "refractive_index"
TRAINING = ACIDS.query("molar_refraction_set == 'train'")
OUTLIERS = [
    f"{name}anoic acid" for name in ("2,2-dimethylprop", "3,3-dimethylpent", "3,3-dimethylhex")
]


def on_printed_index(rows, target):
    """The estimator's tables, with the paper's own values in place of the descriptor."""
    printed = Descriptor("ZEP", "", lambda _: rows["zep_printed"].to_numpy())
    estimator = Zep(None, [Property("y")], {}, Descriptors(lambda: {"ZEP": printed}))
    return estimator.fit(
        Training(Molecules.parse(rows["smiles"]), rows[[target]].to_numpy())
    ).tables


def predicted(smiles, stem):
    rows = molgauge.predict(smiles, stem, model="zep", jobs=1)
    return rows.rename(columns=lambda name: name.removeprefix(f"{stem}_"))


@pytest.mark.parametrize(
    ("query", "count", "line", "s", "f"),
    [
        ("family == 'saturated'", 26, [-2.152, 1.331], 0.2069, 73732.2),
        (f"family == 'saturated' and name not in {OUTLIERS}", 23, [-2.279, 1.334], 0.123, 199918.5),
        ("family == 'dicarboxylic'", 10, [-7.105, 1.337], 0.0178, 7493020.6),
        ("family == 'unsaturated'", 12, [0.083, 1.287], 0.717, 2195.62),
    ],
    ids=["equation 5", "equation 6", "equation 9", "equation 10"],
)
def test_the_papers_lines_for_each_family(query, count, line, s, f):
    tables = on_printed_index(TRAINING.query(query), REFRACTION)
    assert tables["equation"]["coefficient"] == pytest.approx(line, abs=5e-4)
    assert tables["statistics"]["rows"] == [count]
    assert tables["statistics"]["s"] == [pytest.approx(s, abs=5e-4)]
    assert tables["statistics"]["F"] == [pytest.approx(f, abs=0.05)]


def test_equation_11_for_all_families_together():
    rows = ACIDS.query("molar_refraction_set in ['train', 'test']")
    line = least_squares(rows[["zep_printed"]].to_numpy(), rows[REFRACTION].to_numpy())
    assert len(rows) == 80
    assert line.table(["ZEP"])["coefficient"] == pytest.approx([-0.276, 1.259], abs=5e-4)
    assert line.equation.s == pytest.approx(1.819, abs=5e-4)
    assert line.f == pytest.approx(4654.81, abs=0.005)


def test_equation_14_lies_above_the_measurements_that_the_shipped_line_follows():
    tables = on_printed_index(ACIDS.query("refractive_index_set == 'train'"), INDEX)
    intercept, slope = tables["equation"]["coefficient"]
    assert tables["statistics"]["rows"] == [22]
    assert [intercept, slope] == pytest.approx([1.396, 0.001], abs=5e-4)
    measured = pd.Series({"CCCC(=O)O": 1.3980, "CCCCC(=O)O": 1.4085, "CCCCCC(=O)O": 1.4163})
    index = ACIDS.groupby("smiles")["zep_printed"].first()[measured.index]
    assert (intercept + slope * index - measured).min() > 0.008
    shipped = predicted(measured.index.tolist(), INDEX)["pred"]
    assert shipped.tolist() == pytest.approx(measured.tolist(), abs=0.006)


def test_the_family_is_recognised_from_the_structure():
    assert families(Molecules.parse(ACIDS["smiles"]))[0].tolist() == ACIDS["family"].tolist()


def test_training_uses_the_correct_index():
    model = molgauge.train(TRAINING, "zep", REFRACTION, column="smiles", jobs=1)
    lines = pd.DataFrame(model.tables["equation"]).groupby("family")["coefficient"].agg(list)
    assert lines["saturated"] == pytest.approx([-2.1928, 1.332524], abs=1e-4)
    assert lines["unsaturated"] == pytest.approx([1.2634, 1.291642], abs=1e-4)


@pytest.mark.parametrize(("stem", "tolerance"), [(REFRACTION, 0.9), ("polarizability_A3", 0.4)])
def test_the_shipped_lines_give_the_papers_values(stem, tolerance):
    rows = ACIDS.dropna(subset=stem)
    values = predicted(rows["smiles"].tolist(), stem)["pred"]
    assert values.tolist() == pytest.approx(rows[stem].tolist(), abs=tolerance)


def test_other_molecules_are_refused():
    others = ["CCO", "CCOC(C)=O", "CC(O)C(=O)O", "O=C(O)c1ccccc1", "O=C(O)C1CC1", "OC(=O)O"]
    others += ["C=CC=CC(=O)O", "O=C(O)C=CC(=O)O", "CC(=O)OO", "CC(=O)C(=O)O", "C=C=CC(=O)O"]
    rows = predicted(others, REFRACTION)
    assert rows["pred"].isna().all()
    assert rows["note"].str.startswith("zep takes only acyclic carboxylic acids").all()


def test_a_line_is_trusted_only_where_it_was_fitted():
    rows = predicted(["CCCCCC(=O)O", "CC(=O)O", "O=C(O)CC(C)(C)CC(=O)O"], REFRACTION)
    assert rows["domain"].tolist() == ["inside", "outside", "outside"]
    assert "fitted on ZEP from 15.0 to 66.9" in rows["note"][1]
    assert "unbranched ones only" in rows["note"][2]
    row = predicted(["O=C(O)CCC(=O)O"], INDEX).iloc[0]
    assert np.isnan(row["pred"])
    assert row["note"] == "the model has no line for dicarboxylic acids"


def test_training_without_acids_says_what_is_needed():
    alcohols = {"smiles": ["C" * size + "O" for size in range(1, 9)], "y": list(range(8))}
    with pytest.raises(MolgaugeError, match="no family has 4 different acids"):
        molgauge.train(alcohols, "zep", "y", jobs=1)
