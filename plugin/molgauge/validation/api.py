"""`molgauge.validate`, `score`, `evaluate`, `compare` and `audit`."""

from collections.abc import Mapping, Sequence
from typing import Any

from molgauge.contract import MolgaugeError, Property
from molgauge.inputs import one_or_many
from molgauge.prediction import ModelSource
from molgauge.registry import Registry
from molgauge.validation.auditing import Audit, audit_rows
from molgauge.validation.comparison import Comparison, compare_estimators
from molgauge.validation.dataset import Dataset, Study
from molgauge.validation.evaluation import Evaluation
from molgauge.validation.scoring import score_model
from molgauge.validation.splits import Split
from molgauge.validation.validating import validate_estimator
from molgauge.workers import Jobs, Workers

_NOT_BOTH = "give an estimator to train or a fitted model, not both"


def validate(
    data: Any,
    target: str,
    property: str | None = None,
    *,
    estimator: str | None = None,
    split: str | None = None,
    folds: int | None = None,
    test_fraction: float | None = None,
    permutations: int | None = None,
    options: Mapping[str, Any] | None = None,
    seed: int = 0,
    jobs: Jobs = None,
    registry: Registry | None = None,
    **reading: Any,
) -> Evaluation:
    """Train an estimator on some of your measurements, and test it on the others.

    Args:
        data: A table (pandas, Arrow or a dictionary of lists) or a file.
        target: The column of measurements.
        property: What it holds, unless its name says so. Any new name is your own.
        estimator: An id; by default the default estimator.
        split: One of `SPLITS`, or a column of train and test or of folds; k-fold by default.
        folds: How many k-fold makes; 5 by default.
        test_fraction: The share of the molecules in a single test set; 0.2 by default.
        permutations: Shuffles for y-randomisation; by default up to 20, as the verdicts need.
        options: The estimator's options, by name.
        seed: The same seed gives the same result, on any number of workers.
        jobs: A number of processes, or a Dask scheduler's address. By default all cores.
        registry: The plugins to use; by default, those installed.
        **reading: `unit`, `column`, `sheet`, `keep_outliers` and the conditions, as for `train`.

    Raises:
        MolgaugeError: The data are too few, in another unit, or unsuited to the split.

    >>> from molgauge.testing import LIQUIDS
    >>> validate(LIQUIDS, "refractive_index", estimator="mlr", permutations=0, jobs=1).description
    '5-fold cross-validation'
    """
    registry = registry or Registry.installed()
    estimator, how = estimator or registry.default_estimator(), Split(split, folds, test_fraction)
    study = Study.of_estimator(estimator, registry)
    dataset = Dataset.read(data, target, property, study, registry=registry, **reading)
    return validate_estimator(
        dataset, estimator, how, options, permutations, seed, Workers.of(jobs)
    )


def score(
    data: Any,
    target: str,
    property: str | None = None,
    *,
    model: ModelSource | None = None,
    options: Mapping[str, Any] | None = None,
    jobs: Jobs = None,
    registry: Registry | None = None,
    **reading: Any,
) -> Evaluation:
    """Score a fitted model on your measurements. Molecules that it has seen are scored apart.

    The other arguments are those of `validate`.

    Args:
        property: What the target holds, unless its name or the model says so.
        model: An estimator's id for its shipped model, a model, or its file. By default the best
            shipped.

    Raises:
        MolgaugeError: The model does not predict this property, or answers no row.

    >>> from molgauge.testing import LIQUIDS
    >>> score(LIQUIDS, "boiling_point_K", model="joback", jobs=1).description
    'scoring with its published coefficients'
    """
    registry = registry or Registry.installed()
    study = Study.of_model(model, registry)
    dataset = Dataset.read(data, target, property, study, registry=registry, **reading)
    return score_model(dataset, model, options, Workers.of(jobs))


def evaluate(
    data: Any,
    target: str,
    property: str | None = None,
    *,
    model: ModelSource | None = None,
    estimator: str | None = None,
    seed: int = 0,
    **arguments: Any,
) -> Evaluation:
    """`validate` if an `estimator` is named, and otherwise `score`, with their arguments."""
    if estimator and model:
        raise MolgaugeError(_NOT_BOTH)
    if estimator:
        return validate(data, target, property, estimator=estimator, seed=seed, **arguments)
    unused = [
        arguments.pop(name, None) for name in ("split", "folds", "test_fraction", "permutations")
    ]
    if unused != [None] * 4:
        raise MolgaugeError("splits and permutations are for an estimator to train; name one")
    return score(data, target, property, model=model, **arguments)


def compare(
    data: Any,
    target: str,
    property: str | None = None,
    *,
    estimators: str | Sequence[str] | None = None,
    split: str | None = None,
    folds: int | None = None,
    test_fraction: float | None = None,
    options: Mapping[str, Mapping[str, Any]] | None = None,
    seed: int = 0,
    jobs: Jobs = None,
    registry: Registry | None = None,
    **reading: Any,
) -> Comparison:
    """Rank estimators on your measurements, all on the same folds.

    The other arguments are those of `validate`.

    Args:
        estimators: Their ids; by default all that apply.
        options: By estimator, as `{"graph-machine": {"hidden": 10}}`.

    Raises:
        MolgaugeError: No estimator answers any row.

    >>> from molgauge.testing import LIQUIDS
    >>> len(compare(LIQUIDS, "boiling_point_K", estimators=["joback", "mlr"], jobs=1).ranking)
    2
    """
    registry = registry or Registry.installed()
    study = Study([*registry.properties.values()])
    dataset = Dataset.read(data, target, property, study, registry=registry, **reading)
    how, workers = Split(split, folds, test_fraction), Workers.of(jobs)
    return compare_estimators(dataset, one_or_many(estimators), how, options or {}, seed, workers)


def audit(
    data: Any,
    target: str,
    property: str | None = None,
    *,
    model: ModelSource | None = None,
    estimator: str | None = None,
    options: Mapping[str, Any] | None = None,
    seed: int = 0,
    jobs: Jobs = None,
    registry: Registry | None = None,
    **reading: Any,
) -> Audit:
    """Score how suspect each measurement is, even in a column that mixes units.

    With neither `model` nor `estimator`, the judge is the default estimator; for a small table its
    shipped model, if that comes closer. The other arguments are those of `validate`.

    Args:
        model: A fitted model to judge by.
        estimator: An estimator that learns from the other molecules, to judge by.

    Raises:
        MolgaugeError: The judge can check no row.

    >>> from molgauge.testing import LIQUIDS
    >>> audit(LIQUIDS, "boiling_point_K", model="joback", jobs=1).judge
    'a fitted joback model'
    """
    if estimator and model:
        raise MolgaugeError(_NOT_BOTH)
    registry = registry or Registry.installed()
    study = Study.of_model(model, registry) if model else Study([*registry.properties.values()])
    reading |= {"registry": registry, "may_be_mixed": True}
    dataset = Dataset.read(data, target, property, study, **reading)
    return audit_rows(dataset, estimator, model, options, seed, Workers.of(jobs))


def scored_property(
    target: str, property: str | None, unit: str | None, model: ModelSource, registry: Registry
) -> Property:
    """What `score` takes a column to hold, before there are any rows."""
    return Study.of_model(model, registry).target(target, property, unit, registry).property
