"""Validation: how good a model is on a user's data, which is best, and which data are wrong."""

from molgauge.validation.audit import Audit, audit_rows
from molgauge.validation.comparison import Comparison, applicable, compare_estimators
from molgauge.validation.criteria import Criterion
from molgauge.validation.dataset import Dataset
from molgauge.validation.evaluating import score_model, validate
from molgauge.validation.evaluation import Evaluation
from molgauge.validation.randomisation import Randomisation
from molgauge.validation.splits import SPLITS, Split
from molgauge.validation.statistics import STATISTICS, statistics

__all__ = [
    "SPLITS",
    "STATISTICS",
    "Audit",
    "Comparison",
    "Criterion",
    "Dataset",
    "Evaluation",
    "Randomisation",
    "Split",
    "applicable",
    "audit_rows",
    "compare_estimators",
    "score_model",
    "statistics",
    "validate",
]
