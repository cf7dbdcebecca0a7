"""Predict physical properties from molecular structure."""

from molgauge import relations
from molgauge.calculator import Calculator, Preview, Run, Tally
from molgauge.columns import Columns
from molgauge.commands.predict import predict
from molgauge.contract import (
    BASES,
    CONDITIONS,
    STANDARD_CELSIUS,
    ZERO_CELSIUS,
    Adaptable,
    Answer,
    Blending,
    Blends,
    Components,
    Condition,
    Conditions,
    DataWarning,
    Descriptor,
    Descriptors,
    DiagnosticTable,
    Estimates,
    Estimator,
    Explainable,
    Fit,
    Flag,
    Measurements,
    MolgaugeError,
    Option,
    Prediction,
    Property,
    Refusal,
    Resolver,
    State,
    TemperatureAware,
    Trainable,
    Training,
    Verdict,
    hookimpl,
    make_options,
    option,
    options_of,
    unknown,
)
from molgauge.contract.units import pressure_units
from molgauge.inputs import InputTable, input_tables
from molgauge.models import Card, Model, load_model
from molgauge.prediction import Line, ModelSource, Predictor, Results, Sheet
from molgauge.progress import Progress
from molgauge.registry import DEFAULT_PROPERTY, LISTINGS, Registry, Shipped
from molgauge.uncertainty import CONSENSUS_RULES, consensus_weights, local_error, weighted_consensus
from molgauge.workers import Workers
from molgauge_structures import Molecules

# A prediction does not wait for the other commands to load.
lazy from molgauge.commands.consensus import Consensus, consensus
lazy from molgauge.commands.data_sheet import DataSheet, data_sheet
lazy from molgauge.commands.describe import Describer, describe
lazy from molgauge.commands.explain import Explainer, explain
lazy from molgauge.commands.explanation import Explanation
lazy from molgauge.commands.library import Library, library
lazy from molgauge.commands.match import IndexMatcher, Matches, match
lazy from molgauge.commands.predict_parts import predict_parts
lazy from molgauge.commands.resolve import StructureFinder, resolve
lazy from molgauge.commands.series import SeriesFit, series
lazy from molgauge.reports import report
lazy from molgauge.training import plan_training, read_measurements, train
lazy from molgauge.validation import (
    Audit,
    Comparison,
    Evaluation,
    audit,
    compare,
    evaluate,
    score,
    validate,
)

__all__ = [
    "BASES",
    "CONDITIONS",
    "CONSENSUS_RULES",
    "DEFAULT_PROPERTY",
    "LISTINGS",
    "STANDARD_CELSIUS",
    "ZERO_CELSIUS",
    "Adaptable",
    "Answer",
    "Audit",
    "Blending",
    "Blends",
    "Calculator",
    "Card",
    "Columns",
    "Comparison",
    "Components",
    "Condition",
    "Conditions",
    "Consensus",
    "DataSheet",
    "DataWarning",
    "Describer",
    "Descriptor",
    "Descriptors",
    "DiagnosticTable",
    "Estimates",
    "Estimator",
    "Evaluation",
    "Explainable",
    "Explainer",
    "Explanation",
    "Fit",
    "Flag",
    "IndexMatcher",
    "InputTable",
    "Library",
    "Line",
    "Matches",
    "Measurements",
    "Model",
    "ModelSource",
    "Molecules",
    "MolgaugeError",
    "Option",
    "Prediction",
    "Predictor",
    "Preview",
    "Progress",
    "Property",
    "Refusal",
    "Registry",
    "Resolver",
    "Results",
    "Run",
    "SeriesFit",
    "Sheet",
    "Shipped",
    "State",
    "StructureFinder",
    "Tally",
    "TemperatureAware",
    "Trainable",
    "Training",
    "Verdict",
    "Workers",
    "audit",
    "compare",
    "consensus",
    "consensus_weights",
    "data_sheet",
    "describe",
    "evaluate",
    "explain",
    "hookimpl",
    "input_tables",
    "library",
    "load_model",
    "local_error",
    "make_options",
    "match",
    "option",
    "options_of",
    "plan_training",
    "predict",
    "predict_parts",
    "pressure_units",
    "read_measurements",
    "relations",
    "report",
    "resolve",
    "score",
    "series",
    "train",
    "unknown",
    "validate",
    "weighted_consensus",
]
