"""Applicability domain and uncertainty: verdicts, intervals and the nearest measurements."""

from molgauge.uncertainty.calibration import Calibration, Covariates
from molgauge.uncertainty.consensus import (
    CONSENSUS_RULES,
    consensus_weights,
    local_error,
    weighted_consensus,
)
from molgauge.uncertainty.domain import Domain, Novelty
from molgauge.uncertainty.groups import element_name
from molgauge.uncertainty.ions import ion_kinds, unknown_ions
from molgauge.uncertainty.neighbours import Examples

__all__ = [
    "CONSENSUS_RULES",
    "Calibration",
    "Covariates",
    "Domain",
    "Examples",
    "Novelty",
    "consensus_weights",
    "element_name",
    "ion_kinds",
    "local_error",
    "unknown_ions",
    "weighted_consensus",
]
