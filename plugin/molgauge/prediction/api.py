"""`molgauge.predict`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from molgauge.inputs import Sheet
from molgauge.prediction.choosing import ModelSource
from molgauge.prediction.predictor import Predictor
from molgauge.prediction.rows import Batch
from molgauge.prediction.streaming import stream_predictions
from molgauge.registry import Registry
from molgauge.workers import Jobs, Workers

if TYPE_CHECKING:
    import pandas as pd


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
) -> "pd.DataFrame":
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
        jobs: A number of processes, or `Workers`. By default all cores, for a large input.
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
