"""What every prediction promises, on the shipped models."""

import numpy as np
import pandas as pd
import pytest
from rdkit import Chem

import molgauge

MODELS = pytest.mark.parametrize("estimator", ["graph-machine", None])

SAME = [
    ("OCC", "CCO"),
    ("ethanol", "CCO"),
    ("[H]OC([H])([H])C", "CCO"),
    ("[CH3:1][CH2:2][OH:3]", "CCO"),
    ("  CCO ", "CCO"),
    ("C1=CC=CC=C1C", "Cc1ccccc1"),
    ("CN(=O)=O", "C[N+](=O)[O-]"),
    ("C[S+](C)[O-]", "CS(C)=O"),
    ("C1.C1CCCC", "CCCCCC"),
    ("InChI=1S/C2H6O/c1-2-3/h3H,2H2,1H3", "CCO"),
    ("CC[C@H](C)O", "CCC(C)O"),
    ("C[C@@H]1O[C@H]1C", "C[C@H]1O[C@@H]1C"),
    ("C[C@H](O)[C@H](C)Cl |&1:1,3|", "C[C@H](O)[C@H](C)Cl"),
    ("InChI=1S/C2H5NO/c1-3-2-4/h2H,1H3,(H,3,4)", "CNC=O"),
]
SAME_POLYMER = [("*COC*", "*CCO*"), ("*CCOCCO*", "*CCO*"), ("[*:1]CCO[*:2]", "*CCO*")]
DIFFERENT = [("Cl/C=C/Cl", "Cl/C=C\\Cl"), ("C[C@H]1CCCC[C@H]1C", "C[C@H]1CCCC[C@@H]1C")]
REFUSED = {
    "": "no structure",
    "C(C": "not valid SMILES",
    "CC O": "space",
    "CCOé": "é",
    "c1cccc1": "kekulised",
    "xylene": "mixture of isomers",
    "CC(=O)[O-].[Na+]": "salt",
    "CCO.CCO": "mixture",
    "CC(=O)[O-]": "net charge",
    "CC[Si](CC)CC": "radical",
    "F[U](F)(F)(F)(F)F": "element U",
    "*CCCC(=*)Cl": "end bonds",
    "*CCO": "two *",
    "C" * 1001: "limit",
}


def predicted(smiles, estimator, **arguments):
    frame = molgauge.predict(list(smiles), model=estimator, **arguments)
    return frame.rename(columns=lambda name: name.removeprefix("refractive_index_"))


@MODELS
def test_other_spellings_give_the_same_answer(estimator):
    pairs = SAME if estimator else SAME + SAME_POLYMER
    one, other = (
        predicted(side, estimator).drop(columns=["smiles", "note"])  # numbered stars get one
        for side in zip(*pairs, strict=True)
    )
    assert one["pred"].notna().all()
    pd.testing.assert_frame_equal(one, other, rtol=1e-5)


@MODELS
def test_diastereomers_differ(estimator):
    one, other = (predicted(side, estimator)["pred"] for side in zip(*DIFFERENT, strict=True))
    assert ((one - other).abs() > 1e-4).all()


@MODELS
def test_a_refused_row_is_empty_says_why_and_shifts_nothing(estimator):
    rows = predicted([each for bad in REFUSED for each in (bad, "CCCCO")], estimator)
    refused, good = rows.iloc[::2], rows.iloc[1::2]
    assert (refused["domain"] == "refused").all()
    assert refused[["pred", "low", "high"]].isna().all(axis=None)
    for note, cause in zip(refused["note"], REFUSED.values(), strict=True):
        assert cause in note
    np.testing.assert_allclose(good["pred"], 1.399, atol=0.005)


@MODELS
def test_what_is_unlike_any_liquid_is_not_inside(estimator):
    rows = predicted(["C", "[H][H]", "C" * 80], estimator)
    assert "inside" not in set(rows["domain"])
    assert rows["note"].notna().all()


@MODELS
def test_neither_spelling_nor_company_changes_an_answer(estimator, liquids):
    hard = ["c1ccc2c(c1)ccc1ncccc12", "C1CC[C@H]2CCCC[C@H]2C1", "C[C@H](Cl)[C@@H](C)Cl"]
    smiles = [*hard, "C[C@H]1C[C@@H](C)C[C@@H](C)C1", *liquids["smiles"][:100]]
    expected = predicted(smiles, estimator)
    for seed in range(1, 4):
        order = np.random.default_rng(seed).permutation(len(smiles))[: 30 * seed]
        mols = [Chem.MolFromSmiles(smiles[row]) for row in order]
        respelt = [Chem.MolToRandomSmilesVect(mol, 1, randomSeed=seed)[0] for mol in mols]
        rows = predicted(respelt, estimator)
        for column in ("pred", "low", "high"):
            np.testing.assert_allclose(rows[column], expected[column][order], rtol=2e-6)
        assert rows["domain"].tolist() == expected["domain"][order].tolist()


@MODELS
def test_the_interval_is_wider_where_the_model_knows_less(estimator):
    rows = predicted(["CCCCCCOC(C)=O", "FC(F)[Se][Sn](Br)(Br)C#N"], estimator)
    assert (rows["low"] < rows["pred"]).all()
    assert (rows["pred"] < rows["high"]).all()
    familiar, strange = rows["high"] - rows["low"]
    assert strange > 3 * familiar
    assert rows["domain"].tolist() == ["inside", "outside"]
    assert rows["in_training"].tolist() == [True, False]


@MODELS
def test_neighbours_are_measured_molecules_nearest_first(estimator):
    rows = predicted(["OCC", "nonsense"], estimator, neighbours=2)
    assert rows.loc[0, ["neighbour1", "neighbour1_similarity"]].tolist() == ["CCO", 1]
    assert rows["neighbour1_measured"][0] == pytest.approx(1.3611)
    assert 0 < rows["neighbour2_similarity"][0] < 1
    assert rows.filter(like="neighbour").iloc[1].isna().all()
