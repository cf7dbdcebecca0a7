"""How far a prediction can be trusted: the domain, the interval and the nearest measurements."""

from molgauge.trust.calibration import Calibration
from molgauge.trust.domain import Domain, Novelty
from molgauge.trust.neighbours import Examples

__all__ = ["Calibration", "Domain", "Examples", "Novelty"]
