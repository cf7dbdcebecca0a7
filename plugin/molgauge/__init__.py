"""Predict physical properties from molecular structure."""

from molgauge.combining import consensus
from molgauge.contract import (
    STANDARD_CELSIUS,
    Adaptable,
    Answer,
    Blending,
    Descriptor,
    Descriptors,
    Estimates,
    Estimator,
    Explainable,
    Fit,
    Flag,
    MolgaugeError,
    Property,
    Refusal,
    State,
    Table,
    TemperatureAware,
    Trainable,
    Training,
    Verdict,
    hookimpl,
    option,
)
from molgauge.description import describe
from molgauge.enumeration import library
from molgauge.explanation import Explanation, explain
from molgauge.homologues import SeriesFit, series
from molgauge.models import Card, Model, load_model
from molgauge.prediction import predict, predict_parts
from molgauge.registry import Registry
from molgauge.reports import report
from molgauge.training import DataWarning, train
from molgauge.trust import CONSENSUS_RULES, consensus_weights, local_error, weighted_consensus
from molgauge.validation import Audit, Comparison, Evaluation, audit, compare, evaluate
from molgauge.workers import Workers
from molgauge_structures import Molecules

__all__ = [
    "CONSENSUS_RULES",
    "STANDARD_CELSIUS",
    "Adaptable",
    "Answer",
    "Audit",
    "Blending",
    "Card",
    "Comparison",
    "DataWarning",
    "Descriptor",
    "Descriptors",
    "Estimates",
    "Estimator",
    "Evaluation",
    "Explainable",
    "Explanation",
    "Fit",
    "Flag",
    "Model",
    "Molecules",
    "MolgaugeError",
    "Property",
    "Refusal",
    "Registry",
    "SeriesFit",
    "State",
    "Table",
    "TemperatureAware",
    "Trainable",
    "Training",
    "Verdict",
    "Workers",
    "audit",
    "compare",
    "consensus",
    "consensus_weights",
    "describe",
    "evaluate",
    "explain",
    "hookimpl",
    "library",
    "load_model",
    "local_error",
    "option",
    "predict",
    "predict_parts",
    "report",
    "series",
    "train",
    "weighted_consensus",
]
