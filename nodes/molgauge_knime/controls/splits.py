"""How rows are held out."""

from typing import Any

from molgauge import MolgaugeError, unknown
from molgauge.validation import (
    COLUMN,
    FOLDS,
    MOST_FOLDS,
    ONE_TEST_SET,
    SPLITS,
    TEST_FRACTION,
    Split,
)
from molgauge_knime.kit import Call, Choice, Column, Kind, Section, Value

_K_FOLD, _GIVEN = "k-fold", "as a column says"

SPLIT: Section = {
    "split": Choice(
        "Split",
        "How rows are held out. Repeats and stereoisomers of a molecule stay together.",
        _K_FOLD,
        choices=[*SPLITS, _GIVEN],
    ),
    "folds": Value("Folds", "For k-fold.", FOLDS, 2, MOST_FOLDS, when=("split", [_K_FOLD])),
    "test_fraction": Value(
        "Test fraction",
        "The share of the molecules in a single test set.",
        TEST_FRACTION,
        minimum=0,
        maximum=1,
        when=("split", ONE_TEST_SET),
    ),
    "split_column": Column(
        "Split column",
        "It holds `train` and `test`, or the names of folds.",
        kinds=(Kind.TEXT, Kind.NUMBER),
        optional=True,
        when=("split", [_GIVEN]),
    ),
}


def split_arguments(call: Call) -> dict[str, Any]:
    """Checked, and only those that the dialog shows."""
    how = call["split"]
    if how not in (*SPLITS, _GIVEN):
        raise unknown("split", how, [*SPLITS, _GIVEN])
    if how == _GIVEN and not call["split_column"]:
        raise MolgaugeError("choose the split column")
    split = Split(
        COLUMN + call["split_column"] if how == _GIVEN else how,
        call["folds"] if how == _K_FOLD else None,
        call["test_fraction"] if how in ONE_TEST_SET else None,
    )
    return {"split": split.how, "folds": split.folds, "test_fraction": split.test_fraction}
