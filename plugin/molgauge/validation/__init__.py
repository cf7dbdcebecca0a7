"""Validation: how good a model is on a user's data, which is best, and which data are wrong."""

from molgauge.training import Scale
from molgauge.validation.api import audit, compare, evaluate, score, scored_property, validate
from molgauge.validation.auditing import SUSPECT, Audit
from molgauge.validation.comparison import Comparison, Standing
from molgauge.validation.criteria import Criterion
from molgauge.validation.dataset import Dataset
from molgauge.validation.evaluation import Evaluation
from molgauge.validation.randomisation import MOST_PERMUTATIONS, Randomisation
from molgauge.validation.splits import (
    COLUMN,
    FOLDS,
    MOST_FOLDS,
    ONE_TEST_SET,
    SPLITS,
    TEST_FRACTION,
    Split,
)
from molgauge.validation.statistics import STATISTICS, statistics

__all__ = [
    "COLUMN",
    "FOLDS",
    "MOST_FOLDS",
    "MOST_PERMUTATIONS",
    "ONE_TEST_SET",
    "SPLITS",
    "STATISTICS",
    "SUSPECT",
    "TEST_FRACTION",
    "Audit",
    "Comparison",
    "Criterion",
    "Dataset",
    "Evaluation",
    "Randomisation",
    "Scale",
    "Split",
    "Standing",
    "audit",
    "compare",
    "evaluate",
    "score",
    "scored_property",
    "statistics",
    "validate",
]
