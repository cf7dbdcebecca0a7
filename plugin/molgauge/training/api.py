"""`molgauge.train`."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from molgauge.models import Model, load_model
from molgauge.registry import Registry
from molgauge.training.fitting import fit_model
from molgauge.training.measurements import Measurements
from molgauge.workers import Jobs, Workers


class DataWarning(UserWarning):
    """Some training rows were left out, or repeat a molecule."""


def train(
    data: Any,
    estimator: str,
    target: str | Sequence[str],
    properties: str | Sequence[str] | None = None,
    *,
    unit: str | Sequence[str] | None = None,
    column: str | None = None,
    options: Mapping[str, Any] | None = None,
    seed: int = 0,
    start_from: Model | str | Path | None = None,
    jobs: Jobs = None,
    registry: Registry | None = None,
) -> Model:
    """Fit an estimator to measurements, and calibrate its intervals on held-out rows.

    Args:
        data: A table (pandas, Arrow or a dictionary of lists) or a file.
        estimator: An id, such as `"graph-machine"`.
        target: The column of measurements, or several.
        properties: What each target holds, unless its name says so. Any new name is your own.
        unit: The targets' unit, or one for each, if it is not the property's.
        column: The structure column, if it cannot be told from the others.
        options: The estimator's options, by name.
        seed: The same seed gives the same model, on any number of workers.
        start_from: A model to go on from, if the estimator can adapt one.
        jobs: A number of processes, or a Dask scheduler's address. By default all cores.
        registry: The plugins to use; by default, those installed.
    """
    measurements = Measurements.read(
        data, target, properties, unit=unit, column=column, registry=registry
    )
    model = fit_model(
        measurements,
        estimator,
        options,
        seed=seed,
        workers=Workers.of(jobs),
        start_from=load_model(start_from) if isinstance(start_from, str | Path) else start_from,
        registry=registry,
    )
    for note in model.card.notes:
        warnings.warn(note, DataWarning, stacklevel=2)
    return model
