"""Physics, written once. A property names its relations, and they then serve every estimator."""

from molgauge.relations.dispersion import abbe_number, index_at_wavelength, refraction_at_wavelength
from molgauge.relations.mixing import blend_abbe_number, blend_density, blend_refractive_index
from molgauge.relations.optics import index_of, lorentz_lorenz
from molgauge.relations.phase import check_boils, check_liquid
from molgauge.relations.pressure import boiling_under_pressure, incompressible

__all__ = [
    "abbe_number",
    "blend_abbe_number",
    "blend_density",
    "blend_refractive_index",
    "boiling_under_pressure",
    "check_boils",
    "check_liquid",
    "incompressible",
    "index_at_wavelength",
    "index_of",
    "lorentz_lorenz",
    "refraction_at_wavelength",
]
