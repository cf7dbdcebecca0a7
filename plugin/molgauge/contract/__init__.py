"""The contract between the host and its plugins."""

from molgauge.contract.components import BASES, Blends, Check, Components, MixingRule, Relation
from molgauge.contract.conditions import (
    CONDITIONS,
    STANDARD_CELSIUS,
    TEMPERATURE,
    ZERO_CELSIUS,
    Condition,
    Conditions,
)
from molgauge.contract.descriptors import Descriptor, Descriptors, ForgivingDescriptors
from molgauge.contract.estimates import Answer, Estimates, Flag, Refusal, Verdict
from molgauge.contract.estimator import (
    Adaptable,
    Blending,
    DiagnosticTable,
    Estimator,
    Explainable,
    Fit,
    State,
    TemperatureAware,
    Trainable,
    Training,
)
from molgauge.contract.hooks import Resolver, hookimpl
from molgauge.contract.measurements import Measurements
from molgauge.contract.options import Option, make_options, option, options_of
from molgauge.contract.prediction import Neighbour, Prediction
from molgauge.contract.properties import Property
from molgauge.errors import DataWarning, MolgaugeError, unknown

__all__ = [
    "BASES",
    "CONDITIONS",
    "STANDARD_CELSIUS",
    "TEMPERATURE",
    "ZERO_CELSIUS",
    "Adaptable",
    "Answer",
    "Blending",
    "Blends",
    "Check",
    "Components",
    "Condition",
    "Conditions",
    "DataWarning",
    "Descriptor",
    "Descriptors",
    "DiagnosticTable",
    "Estimates",
    "Estimator",
    "Explainable",
    "Fit",
    "Flag",
    "ForgivingDescriptors",
    "Measurements",
    "MixingRule",
    "MolgaugeError",
    "Neighbour",
    "Option",
    "Prediction",
    "Property",
    "Refusal",
    "Relation",
    "Resolver",
    "State",
    "TemperatureAware",
    "Trainable",
    "Training",
    "Verdict",
    "hookimpl",
    "make_options",
    "option",
    "options_of",
    "unknown",
]
