"""The outcome of validating an estimator or scoring a model, and its tables."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
lazy import pandas as pd

from molgauge.columns import Columns, prefixed, rounded
from molgauge.contract import Flag, Prediction, Verdict
from molgauge.models import Model
from molgauge.prediction import prediction_columns
from molgauge.tables.records import record_columns
from molgauge.validation.criteria import Criterion
from molgauge.validation.dataset import Dataset
from molgauge.validation.randomisation import Randomisation
from molgauge.validation.splits import TRAINING
from molgauge.validation.statistics import STATISTICS, Scores
from molgauge_structures import Bools, Floats, Ints

SIMILARITY = "similarity to training"
"""Among a prediction's details: of a molecule to the nearest one that its model carries."""


@dataclass(frozen=True, eq=False)
class Evaluation:
    description: str
    """How rows were held out, such as `5-fold cross-validation`."""
    held_out: Scores
    """The statistics of rows that the model predicting them had not seen."""
    training: Scores
    """The statistics of the rows that `model` was trained on. They flatter it."""
    criteria: list[Criterion] = field(repr=False)
    randomisation: Randomisation | None = field(repr=False)
    notes: list[str]
    model: Model = field(repr=False)
    """The model of the training side; after cross-validation, of all rows."""
    dataset: Dataset = field(repr=False)
    folds: Ints = field(repr=False)
    prediction: Prediction = field(repr=False)
    """For each measurement: held out if it ever was, and otherwise fitted."""

    def __str__(self) -> str:
        scores, estimator = self.held_out, self.model.card.estimator
        target = self.dataset.measured_property
        text = f"{estimator} for {target.name}, by {self.description}: {scores['rows']:,} held-out "
        text += "row" if scores["rows"] == 1 else "rows"
        if scores["rows"]:
            text += f", {scores['answered']:.1%} answered"
        if scores["answered"] > 0:
            scale = self.dataset.scale
            text += f", RMSE {scores['RMSE']:.3g}, MAE {scores['MAE']:.3g} {scale.error_unit}"
            text += f" ({scale.error_text(scores['MAE'])})" * scale.logarithmic
        return text.rstrip()

    @property
    def is_held_out(self) -> Bools:
        return np.asarray(self.folds != TRAINING)

    @property
    def is_cross_validation(self) -> bool:
        return bool(self.folds.max() > 0)

    def summary(self) -> dict[str, Any]:
        """All but the rows, as plain values."""
        target, shuffled = self.dataset.measured_property, self.randomisation
        return {
            "property": target.name,
            "unit": target.unit,
            "error_unit": self.dataset.scale.error_unit,
            "estimator": self.model.card.estimator,
            "split": self.description,
            "held_out": self.held_out,
            "training": self.training,
            "criteria": [each._asdict() for each in self.criteria],
            "y_randomisation": shuffled
            and {
                "permutations": len(shuffled.r2) - 1,
                "R2_intercept": shuffled.intercepts[0],
                "Q2_intercept": shuffled.intercepts[1],
            },
            "notes": self.notes,
        }

    def statistics_columns(self) -> Columns:
        return _statistics([(n, self.held_out[n], self.training[n]) for n in STATISTICS])

    def criteria_columns(self) -> Columns:
        return _criteria(self.criteria)

    def columns(self) -> Columns:
        """What is appended to the user's table."""
        dataset = self.dataset
        rows = Prediction.assembled(dataset.count, [(dataset.measurements.rows, self.prediction)])
        rows = rows.flagged(
            Flag([row], Verdict.REFUSED, why) for row, why in dataset.unused.items()
        )
        measured = dataset.spread_out(dataset.values)
        folds = dataset.spread_out(self.folds, TRAINING)
        return _rows(dataset.measured_property.stem, dataset.table.names, rows, measured, folds)

    def frame(self) -> pd.DataFrame:
        """The user's table, with each row's prediction, residual and side of the split."""
        return self.dataset.table.frame_with(self.columns())

    @staticmethod
    def empty_columns(stem: str, taken: Collection[Any] = ()) -> Columns:
        return _rows(stem, taken, Prediction.of([]), np.zeros(0), np.arange(0))

    @staticmethod
    def empty_statistics_columns() -> Columns:
        return _statistics([])

    @staticmethod
    def empty_criteria_columns() -> Columns:
        return _criteria([])


def _statistics(records: Sequence[tuple[str, float, float]]) -> Columns:
    return record_columns({"statistic": str, "held_out": float, "training": float}, records)


def _criteria(records: Sequence[Criterion]) -> Columns:
    return record_columns(Criterion.__annotations__, records)


def _rows(
    stem: str, taken: Collection[Any], rows: Prediction, measured: Floats, folds: Ints
) -> Columns:
    is_cross_validation = folds.max(initial=0) > 0
    sides = np.array(
        [
            "training"
            if fold == TRAINING
            else f"fold {fold + 1}"
            if is_cross_validation
            else "test"
            for fold in folds.tolist()
        ],
        object,
    )
    sides[np.isnan(measured)] = None
    by_suffix = {
        **prediction_columns(rows, ("pred", "interval", "domain")),
        "_residual": rounded(measured - rows.values),
        "_set": sides,
        "_note": rows.notes,
    }
    return prefixed([stem, f"{stem}_validation"], by_suffix, taken)
