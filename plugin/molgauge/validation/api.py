"""`molgauge.evaluate`, `molgauge.compare` and `molgauge.audit`."""

from collections.abc import Mapping, Sequence
from typing import Any

from molgauge.contract import MolgaugeError
from molgauge.inputs import one_or_many
from molgauge.prediction import ModelSource
from molgauge.registry import Registry
from molgauge.validation.auditing import Audit, audit_rows
from molgauge.validation.comparison import Comparison, compare_estimators
from molgauge.validation.dataset import Dataset, property_for
from molgauge.validation.evaluating import score_model, validate
from molgauge.validation.evaluation import Evaluation
from molgauge.validation.splits import Split
from molgauge.workers import Jobs, Workers

_NOT_BOTH = "give an estimator to train or a fitted model, not both"


def evaluate(
    data: Any,
    target: str,
    property: str | None = None,
    *,
    model: ModelSource | None = None,
    estimator: str | None = None,
    split: str | None = None,
    folds: int | None = None,
    test_fraction: float | None = None,
    permutations: int | None = None,
    temperature: float | str | None = None,
    unit: str | None = None,
    column: str | None = None,
    options: Mapping[str, Any] | None = None,
    seed: int = 0,
    jobs: Jobs = None,
    registry: Registry | None = None,
) -> Evaluation:
    """Train and validate an `estimator`, or score a fitted `model`: by default the shipped one.

    Args:
        data: A table (pandas, Arrow or a dictionary of lists) or a file.
        target: The column of measurements.
        property: What it holds, unless its name or the model says so. Any new name is your own.
        model: An estimator's id for its shipped model, a model, or its file.
        estimator: The id of an estimator to train on the data.
        split: One of `SPLITS`, or a column of train and test or of folds; k-fold by default.
        folds: How many k-fold makes; 5 by default.
        test_fraction: The share of the molecules in a single test set; 0.2 by default.
        permutations: Shuffles for y-randomisation; by default from 20 down to 3 for many rows.
        temperature: For a fitted model: in °C, or the name of a column of them.
        unit: The target's unit, if it is not the property's.
        column: The structure column, if it cannot be told from the others.
        options: The estimator's options, by name.
        seed: The same seed gives the same result, on any number of workers.
        jobs: A number of processes, or `Workers`. By default all cores.
        registry: The plugins to use; by default, those installed.
    """
    if estimator and model:
        raise MolgaugeError(_NOT_BOTH)
    if estimator and temperature is not None:
        raise MolgaugeError("a temperature is for scoring a fitted model; training takes none")
    if not estimator and (split, folds, test_fraction, permutations) != (None,) * 4:
        raise MolgaugeError("splits and permutations are for an estimator to train; name one")
    if not estimator:
        property = property or property_for(model, target, registry)
    dataset = Dataset.read(data, target, property, unit=unit, column=column, registry=registry)
    workers = Workers.of(jobs)
    if not estimator:
        return score_model(dataset, model, options, temperature, workers)
    how = Split(split, folds, test_fraction)
    return validate(dataset, estimator, how, options, permutations, seed, workers)


def compare(
    data: Any,
    target: str,
    property: str | None = None,
    *,
    estimators: str | Sequence[str] | None = None,
    split: str | None = None,
    folds: int | None = None,
    test_fraction: float | None = None,
    unit: str | None = None,
    column: str | None = None,
    options: Mapping[str, Mapping[str, Any]] | None = None,
    seed: int = 0,
    jobs: Jobs = None,
    registry: Registry | None = None,
) -> Comparison:
    """Rank `estimators`, by default all that apply, on the same folds.

    `options` are by estimator, as `{"graph-machine": {"hidden": 10}}`. The other arguments are
    those of `evaluate`.
    """
    dataset = Dataset.read(data, target, property, unit=unit, column=column, registry=registry)
    how, workers = Split(split, folds, test_fraction), Workers.of(jobs)
    return compare_estimators(dataset, one_or_many(estimators), how, options or {}, seed, workers)


def audit(
    data: Any,
    target: str,
    property: str | None = None,
    *,
    model: ModelSource | None = None,
    estimator: str | None = None,
    unit: str | None = None,
    column: str | None = None,
    options: Mapping[str, Any] | None = None,
    seed: int = 0,
    jobs: Jobs = None,
    registry: Registry | None = None,
) -> Audit:
    """Score how suspect each measurement is.

    The judge is an `estimator` trained on the other molecules, or a fitted `model`. With neither,
    it is the default estimator; for a small table its shipped model, if that comes closer.
    The other arguments are those of `evaluate`.
    """
    if estimator and model:
        raise MolgaugeError(_NOT_BOTH)
    if model:
        property = property or property_for(model, target, registry)
    dataset = Dataset.read(data, target, property, unit=unit, column=column, registry=registry)
    return audit_rows(dataset, estimator, model, options, seed, Workers.of(jobs))
