"""How rows are held out."""

from typing import Any

from molgauge import MolgaugeError, unknown
from molgauge.validation import (
    COLUMN,
    FOLDS,
    MOST_FOLDS,
    ONE_TEST_SET,
    TEST_FRACTION,
    Split,
)
from molgauge_knime.kit import Call, Choice, Column, Is, Kind, Section, Value

_K_FOLD, _GIVEN = "k-fold", "as a column says"
_SPLITS = {
    _K_FOLD: ("Cross-validation in folds", "Each fold is held out in turn."),
    "leave-one-out": ("Leave one out", "Each molecule is held out in turn, which is slow."),
    "random": ("A random test set", "One set of molecules is held out."),
    "kennard-stone": ("A Kennard-Stone test set", "The most diverse molecules are trained on."),
    "scaffold": ("A test set of new scaffolds", "It tests the reach to unlike molecules."),
    _GIVEN: ("As a column says", "Your own test set or folds."),
}

SPLIT: Section = {
    "split": Choice(
        "Split",
        "How rows are held out. Repeats and stereoisomers of a molecule stay together.",
        _K_FOLD,
        choices=_SPLITS,
    ),
    "folds": Value(
        "Folds",
        "Into how many parts the molecules are divided.",
        FOLDS,
        2,
        MOST_FOLDS,
        when=(Is("split", [_K_FOLD]),),
    ),
    "test_fraction": Value(
        "Test fraction (0 to 1)",
        "The share of the molecules in a single test set.",
        TEST_FRACTION,
        minimum=0,
        maximum=1,
        when=(Is("split", ONE_TEST_SET),),
    ),
    "split_column": Column(
        "Split column",
        "It holds `train` and `test`, or the names of folds.",
        kinds=(Kind.TEXT, Kind.NUMBER),
        optional=True,
        when=(Is("split", [_GIVEN]),),
    ),
}


def split_arguments(call: Call) -> dict[str, Any]:
    """Checked, and only those that the dialog shows."""
    how = call["split"]
    if how not in _SPLITS:
        raise unknown("split", how, _SPLITS)
    if how == _GIVEN and not call["split_column"]:
        raise MolgaugeError("choose the split column")
    split = Split(
        COLUMN + call["split_column"] if how == _GIVEN else how,
        call["folds"] if how == _K_FOLD else None,
        call["test_fraction"] if how in ONE_TEST_SET else None,
    )
    return {"split": split.how, "folds": split.folds, "test_fraction": split.test_fraction}
