"""`molgauge.predict` and `molgauge.predict_parts`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

lazy import pandas as pd

from molgauge.inputs import Sheet, one_or_many
from molgauge.prediction.choosing import ModelSource
from molgauge.prediction.parts import write_parts
from molgauge.prediction.predictor import Predictor
from molgauge.prediction.rows import Batch
from molgauge.prediction.streaming import Reading, Tally, stream_predictions
from molgauge.registry import Registry
from molgauge.workers import Jobs, Workers


def predict(
    data: Any,
    properties: str | Sequence[str] | None = None,
    model: ModelSource | Sequence[ModelSource] | None = None,
    *,
    column: str | None = None,
    temperature: float | str | None = None,
    fractions: str | None = None,
    neighbours: int = 0,
    options: Mapping[str, Any] | None = None,
    jobs: Jobs = None,
    registry: Registry | None = None,
) -> pd.DataFrame:
    """The input as a frame, with a value, an interval and a verdict for each row and property.

    Args:
        data: A structure, a list of them, a table (pandas, Arrow or a dictionary) or a file.
        properties: Names, or `"all"`. By default the refractive index, or what a model predicts.
        model: An estimator's id, a model or its file; or several. By default the best shipped.
        column: The structure column, if it cannot be told from the others.
        temperature: In °C, or the name of a column of them.
        fractions: The column of a copolymer's weight fractions, such as `0.72;0.28`.
        neighbours: How many of the nearest measured molecules to add.
        options: Those of the estimator's options that may change after training.
        jobs: A number of processes, or a Dask scheduler's address. By default all cores.
        registry: The plugins to use; by default, those installed.
    """
    sheet = Sheet.of(data, column)
    predictor = Predictor(
        properties,
        model,
        taken=sheet.names,
        neighbours=neighbours,
        options=options,
        registry=registry,
    )
    batch = Batch.of(sheet, column, temperature, fractions)
    workers = Workers.of(jobs)
    [(_, columns)] = stream_predictions(predictor, [(None, batch)], workers, total=len(batch))
    return sheet.frame_with(columns)


def predict_parts(
    inputs: str | Path | Sequence[str | Path],
    folder: str | Path,
    properties: str | Sequence[str] | None = None,
    model: ModelSource | Sequence[ModelSource] | None = None,
    *,
    column: str | None = None,
    temperature: float | str | None = None,
    fractions: str | None = None,
    neighbours: int = 0,
    options: Mapping[str, Any] | None = None,
    jobs: Jobs = None,
    registry: Registry | None = None,
) -> Tally:
    """Like `predict`, from files and folders of them to files of the same names in `folder`.

    Parts that an earlier call finished with the same input, models and settings are kept.
    Returns the counts of the verdicts in all the parts.
    """
    predictor = Predictor(
        properties, model, neighbours=neighbours, options=options, registry=registry
    )
    reading = Reading(column, temperature, fractions)
    return write_parts(predictor, one_or_many(inputs), folder, reading, Workers.of(jobs))
