import numpy as np
import pandas as pd
import pytest

from molgauge import MolgaugeError
from molgauge.validation import SPLITS, Dataset
from molgauge.validation.splits import TRAINING, Split, kennard_stone

RINGS = ["C1CC1", "C1CCC1", "C1CCCC1", "C1CCCCC1", "c1ccccc1", "c1ccncc1", "n1cccc1"]
SPELLINGS = ["C/C=C/{}", "C/C=C\\{}", "CC=C{}", "C(\\C)=C/{}"]


@pytest.fixture
def read(toys):
    def read(smiles, **columns):
        table = pd.DataFrame({"smiles": smiles, "y": range(len(smiles)), **columns})
        return Dataset.read(table, "y", registry=toys["registry"])

    return read


@pytest.mark.parametrize("how", SPLITS)
def test_repeats_and_stereoisomers_stay_together(read, how):
    smiles = [form.format("C" * n + ring) for ring in RINGS for n in (1, 2) for form in SPELLINGS]
    folds = Split(how).of(read(smiles)).folds.reshape(-1, len(SPELLINGS))
    assert (folds == folds[:, :1]).all()
    assert len(np.unique(folds)) == {"k-fold": 5, "leave-one-out": 14}.get(how, 2)


@pytest.mark.parametrize("seed", range(4))
def test_a_scaffold_is_on_one_side(read, seed):
    smiles = [side + ring for ring in RINGS for side in ("C", "CCO", "O=C(C)")]
    folds = Split("scaffold", test_fraction=0.3).of(read(smiles), seed).folds.reshape(-1, 3)
    assert (folds == folds[:, :1]).all()
    assert (folds != TRAINING).sum() == 6


def test_kennard_stone_takes_the_ends_and_then_the_middle():
    points = np.array([[4.0], [0], [1], [10], [7.5], [9]])
    assert np.flatnonzero(kennard_stone(points, 2)).tolist() == [1, 3]
    assert np.flatnonzero(kennard_stone(points, 4)).tolist() == [0, 1, 3, 4]


def test_a_column_of_sides(read):
    smiles = ["CO", "CCO", "C[C@H](N)O", "C[C@@H](N)O", "CCN", "CCF", "CF"]
    sides = ["Train", "TEST ", "test", "training", "validation", "extra", None]
    partition = Split("Set").of(read(smiles, set=sides))
    assert partition.folds.tolist() == [TRAINING, 0, TRAINING, TRAINING, 0]
    assert "first row 3" in partition.notes[0]
    assert set(partition.dataset.unused) == {5, 6}


def test_a_column_of_folds(read):
    partition = Split("fold").of(read(["CO", "CCO", "CN", "CF"], fold=[10, 2, 2, 1]))
    assert partition.folds.tolist() == [2, 1, 1, 0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["scaffold"], "on one side"),
        (["kfld"], "no split 'kfld'"),
        (["k-fold", 1], "2 folds or more"),
        (["random", 3], "is for k-fold"),
        (["random", None, 20], "between 0 and 1"),
        ([None, None, 0.3], "a test fraction is for"),
    ],
)
def test_a_split_that_cannot_be_made(read, arguments, message):
    with pytest.raises(MolgaugeError, match=message):
        Split(*arguments).of(read(["CO", "CCO", "CN", "CF"]))


@pytest.mark.parametrize(
    ("how", "column"), [("kfold", "kfold"), ("Scaffold", "Scaffold"), ("column:random", "random")]
)
def test_a_column_that_is_named_like_a_split(read, how, column):
    dataset = read(["CO", "CCO", "CN", "CF"], **{column: [1, 1, 3, 2]})
    assert Split(how).of(dataset).folds.tolist() == [0, 0, 2, 1]
