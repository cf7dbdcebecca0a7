"""How far a prediction can be trusted: the domain, the interval and the nearest measurements."""

from molgauge.trust.calibration import Calibration
from molgauge.trust.consensus import (
    CONSENSUS_RULES,
    consensus_weights,
    local_error,
    weighted_consensus,
)
from molgauge.trust.domain import Domain, Novelty
from molgauge.trust.neighbours import Examples

__all__ = [
    "CONSENSUS_RULES",
    "Calibration",
    "Domain",
    "Examples",
    "Novelty",
    "consensus_weights",
    "local_error",
    "weighted_consensus",
]
