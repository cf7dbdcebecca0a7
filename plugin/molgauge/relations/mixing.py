"""Mixing rules."""

from molgauge.contract import Blends
from molgauge.relations.optics import index_of, lorentz_lorenz
from molgauge_structures import Floats


def ideal_density(blends: Blends) -> Floats:
    """In g/cm³, if the volumes add up."""
    return 1 / blends.total(blends.mass_fractions / blends.pure.values)


def ideal_refractive_index(blends: Blends) -> Floats:
    """By Lorentz-Lorenz, if refractions and volumes add up."""
    return index_of(blends.total(blends.volume_fractions * lorentz_lorenz(blends.pure.values)))
