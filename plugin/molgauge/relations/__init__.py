"""Physics, written once. A property names its relations, and they then serve every estimator."""

from molgauge.relations.mixing import ideal_density, ideal_refractive_index
from molgauge.relations.optics import index_of, lorentz_lorenz
from molgauge.relations.phase import check_boils, check_liquid
from molgauge.relations.pressure import boiling_under_pressure, incompressible

__all__ = [
    "boiling_under_pressure",
    "check_boils",
    "check_liquid",
    "ideal_density",
    "ideal_refractive_index",
    "incompressible",
    "index_of",
    "lorentz_lorenz",
]
