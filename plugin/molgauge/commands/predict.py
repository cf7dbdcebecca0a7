"""`molgauge.predict`."""

import inspect
from collections.abc import Mapping, Sequence
from typing import Any

lazy import pandas as pd

from molgauge.contract import CONDITIONS, unknown
from molgauge.inputs import Stated
from molgauge.prediction import ModelSource, Predictor
from molgauge.registry import Registry
from molgauge.workers import Jobs


def predict(
    data: Any,
    properties: str | Sequence[str] | None = None,
    model: ModelSource | Sequence[ModelSource] | None = None,
    *,
    column: str | None = None,
    sheet: str | None = None,
    fractions: str | None = None,
    basis: str = "mass",
    unit: str | Sequence[str] | None = None,
    brief: bool = False,
    strict: bool = False,
    neighbours: int = 0,
    options: Mapping[str, Any] | None = None,
    jobs: Jobs = None,
    registry: Registry | None = None,
    **conditions: Stated,
) -> pd.DataFrame:
    """Predict properties of substances, each with its interval and how far to trust it.

    Args:
        data: A structure or a name, a list of them, a table (pandas, Arrow or a dictionary of
            lists) or a file.
        properties: Names, or `"all"`. By default the refractive index, or what a model predicts.
        model: An estimator's id, a shipped model's name, a model or its file; or several. By
            default the best shipped.
        column: The structure column, if it cannot be told from the others.
        sheet: The sheet of a workbook.
        fractions: Those of every blend, such as `"0.6;0.4"`, or the name of a column of them.
        basis: Whether the fractions are by `"mass"`, `"mole"` or `"volume"`.
        unit: Units such as `"°C"`, each of which converts every result that it fits.
        brief: Append only the value, the domain and the note of each property.
        strict: Stop at the first refused row, with an error that names it.
        neighbours: How many of the nearest measured molecules to add.
        options: Those of the estimator's options that may change after training.
        jobs: A number of processes, or a Dask scheduler's address. By default all cores.
        registry: The plugins to use; by default, those installed.
        **conditions: `temperature` (°C), `wavelength` (nm) and `pressure` (bar). Each is a number,
            a text with a unit such as `"300 K"`, or the name of a column. By default a column
            that is headed so, or else 20 °C, 589.3 nm and 1 atm.

    Returns:
        The input as a frame, with columns appended. A row that cannot be answered has no value,
        the domain `refused` and a note that says why.

    Raises:
        MolgaugeError: The input cannot be read, an argument is wrong, or `strict` met a refusal.

    >>> frame = predict(["CCO", "Cc1ccccc1"], temperature=25)
    >>> frame["refractive_index_pred"].round(2).tolist()
    [1.36, 1.49]
    """
    for name in conditions.keys() - CONDITIONS.keys():
        keywords = list(inspect.signature(predict).parameters)[:-1]
        raise unknown("argument", name, [*keywords, *CONDITIONS])
    kinds = Predictor.BRIEF_KINDS if brief else None
    predictor = Predictor(
        properties,
        model,
        unit=unit,
        kinds=kinds,
        neighbours=neighbours,
        options=options,
        registry=registry,
    )
    query = {"column": column, "fractions": fractions, "basis": basis, **conditions}
    return predictor.frame(data, sheet=sheet, jobs=jobs, strict=strict, **query)
