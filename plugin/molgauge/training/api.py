"""`molgauge.train`, and the checks of a training that need no data."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from molgauge.contract import DataWarning, Measurements, MolgaugeError, Property
from molgauge.inputs import InputTable, Stated, one_or_many
from molgauge.models import Card, Model
from molgauge.prediction import ModelSource
from molgauge.prediction.choosing import models_of
from molgauge.registry import Registry, Shipped
from molgauge.tables import source_name
from molgauge.training.fitting import fit_model, planned
from molgauge.training.reading import possible_only, read_targets
from molgauge.training.targets import Target, find_targets
from molgauge.workers import Jobs, Workers


def train(
    data: Any,
    estimator: str | None = None,
    target: str | Sequence[str] = (),
    properties: str | Sequence[str] | None = None,
    *,
    unit: str | Sequence[str] | None = None,
    column: str | None = None,
    sheet: str | None = None,
    options: Mapping[str, Any] | None = None,
    seed: int = 0,
    start_from: ModelSource | None = None,
    keep_outliers: bool = False,
    jobs: Jobs = None,
    registry: Registry | None = None,
    **conditions: Stated,
) -> Model:
    """Fit an estimator to measurements, and calibrate its intervals on held-out molecules.

    Args:
        data: A table (pandas, Arrow or a dictionary of lists), a file, or `Measurements`.
        estimator: An id, such as `"graph-machine"`. By default that of `start_from`, or else the
            default estimator.
        target: The column of measurements, or several.
        properties: What each target holds, unless its name says so. Any new name is your own.
        unit: The targets' unit, or one for each, if not the heading's or the property's.
        column: The structure column, if it cannot be told from the others.
        sheet: The sheet of a workbook.
        options: The estimator's options, by name.
        seed: The same seed gives the same model, on any number of workers.
        start_from: A model, its file or a shipped model's name, to adapt to these data.
        keep_outliers: Fit even the gross outliers, and the repeats that disagree.
        jobs: A number of processes, or a Dask scheduler's address. By default all cores.
        registry: The plugins to use; by default, those installed.
        **conditions: Those of the measurements, as for `predict`. A heading such as `nD25` also
            states a temperature.

    Returns:
        The model. Each of its card's notes on how the rows were used is also a `DataWarning`.

    Raises:
        MolgaugeError: The data are too few, in another unit or several, or unfit for the estimator.

    >>> from molgauge.testing import LIQUIDS
    >>> train(LIQUIDS, "group-additive", "boiling_point_K", jobs=1).card.names
    ['boiling_point']
    """
    registry = registry or Registry.installed()
    start, origin = _start(start_from, registry), ""
    if not isinstance(data, Measurements):
        table = InputTable.of(data, column, sheet=sheet, registry=registry)
        columns = [table.name(each) for each in one_or_many(target)]
        targets = _targets(columns, properties, unit, estimator, start, registry)
        origin = origin_of(table, columns)
        known = start.card.properties if start else ()
        data = possible_only(
            read_targets(table, targets, registry, known, column=column, **conditions)
        )
    model = fit_model(
        data,
        estimator,
        options,
        seed=seed,
        workers=Workers.of(jobs),
        start_from=start,
        keep_outliers=keep_outliers,
        registry=registry,
    )
    for note in model.card.notes:
        warnings.warn(note, DataWarning, stacklevel=2)
    if start and origin:
        origin += f"; adapted from a model of {start.card.sources or 'other data'}"
    return replace(model, card=replace(model.card, sources=origin))


def plan_training(
    estimator: str | None,
    target: str | Sequence[str],
    properties: str | Sequence[str] | None = None,
    *,
    unit: str | Sequence[str] | None = None,
    options: Mapping[str, Any] | None = None,
    start_from: ModelSource | None = None,
    registry: Registry | None = None,
) -> Card:
    """Check the arguments of `train` before there are any rows, as a KNIME dialog must.

    Returns:
        What is known already of the model: its estimator, options and properties.

    Raises:
        MolgaugeError: `train` would refuse these arguments whatever the data.

    >>> plan_training("joback", "bp", "Tb", unit="°C").names
    ['boiling_point']
    """
    registry = registry or Registry.installed()
    start = _start(start_from, registry)
    targets = _targets(one_or_many(target), properties, unit, estimator, start, registry)
    return planned(
        estimator, [*dict.fromkeys(t.property for t in targets)], options, start, registry
    )


def origin_of(table: InputTable, columns: Sequence[str]) -> str:
    """Such as `liquids.csv, column 'nD'`."""
    name = source_name(table.table) or "a table that was not read from a file"
    return f"{name}, column{'s' * (len(columns) > 1)} {', '.join(f"'{c}'" for c in columns)}"


def limited_to(estimator: str | None, registry: Registry) -> list[Property]:
    """The properties that an estimator predicts, if not any."""
    return registry.limits_of(estimator) if estimator else []


def _targets(
    columns: Sequence[str],
    properties: str | Sequence[str] | None,
    unit: str | Sequence[str] | None,
    estimator: str | None,
    start: Model | None,
    registry: Registry,
) -> list[Target]:
    limits = limited_to(estimator, registry)
    offered = [*map(registry.declared, start.card.properties)] if start else limits
    return find_targets(
        columns, properties, unit, registry, offered, limits if len(limits) == 1 else ()
    )


def _start(source: ModelSource | None, registry: Registry) -> Model | None:
    if source is None:
        return None
    first, *others = models_of(registry, source)
    if isinstance(first, Shipped) and others:
        names = " or ".join(each.name for each in (first, *others) if isinstance(each, Shipped))
        raise MolgaugeError(f"{source} ships several models; start from {names}")
    return first.model if isinstance(first, Shipped) else first
