"""The contract between the host and its plugins."""

from molgauge.contract.estimates import Answer, Estimates, Flag, Refusal, Verdict
from molgauge.contract.estimator import (
    Adaptable,
    Blending,
    Estimator,
    Explainable,
    Fit,
    State,
    Table,
    TemperatureAware,
    Trainable,
    Training,
)
from molgauge.contract.hooks import hookimpl
from molgauge.contract.options import Option, make_options, option, options_of
from molgauge.contract.properties import (
    STANDARD_CELSIUS,
    Descriptor,
    Descriptors,
    ForgivingDescriptors,
    Property,
)
from molgauge.errors import MolgaugeError, unknown

__all__ = [
    "STANDARD_CELSIUS",
    "Adaptable",
    "Answer",
    "Blending",
    "Descriptor",
    "Descriptors",
    "Estimates",
    "Estimator",
    "Explainable",
    "Fit",
    "Flag",
    "ForgivingDescriptors",
    "MolgaugeError",
    "Option",
    "Property",
    "Refusal",
    "State",
    "Table",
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
