"""Mixing rules: ideal mixing, corrected by what measured blends teach about the excess volume."""

from typing import NamedTuple

import numpy as np

from molgauge.contract import Blends, Flag, Prediction, Verdict
from molgauge.relations.excess import COLDEST, DENSITY, INDEX, WARMEST, Excess
from molgauge.relations.miscibility import mixing_doubts
from molgauge.relations.optics import index_of, lorentz_lorenz
from molgauge.relations.phase import is_solid
from molgauge_structures import Floats, Kind


class Ideal(NamedTuple):
    """Blends whose volumes add up."""

    values: Floats
    """The density, or the Lorentz-Lorenz ratio."""
    volume_fractions: Floats
    error: Floats
    """The 95 % limit that the components' own errors bring, as a share of the value."""


def ideal_density(blends: Blends) -> Ideal:
    volumes = blends.mass_fractions / blends.pure.values
    density = 1 / blends.total(volumes)
    fractions = volumes * density[blends.blend]
    errors = fractions * _half_width(blends.pure) / blends.pure.values
    return Ideal(density, fractions, np.sqrt(blends.total(errors**2)))


def ideal_refraction(blends: Blends) -> Ideal:
    fractions, pure = blends.volume_fractions, lorentz_lorenz(blends.pure.values)
    ratio, density = blends.total(fractions * pure), blends.components.best_known("density")
    of_index = lorentz_lorenz(blends.pure.values + _half_width(blends.pure)) - pure
    of_volume = (pure - ratio[blends.blend]) * _half_width(density) / density.values
    squares = fractions**2 * (of_index**2 + of_volume**2)
    return Ideal(ratio, fractions, np.sqrt(blends.total(squares)) / ratio)


def blend_density(blends: Blends, excess: Excess | None = None) -> Prediction:
    """The mixing rule of the density. `excess` is the shipped regression by default."""
    values, error = _real(blends, ideal_density(blends), excess, DENSITY)
    return _judged(blends, Prediction.of(values, values - error, values + error))


def blend_refractive_index(blends: Blends, excess: Excess | None = None) -> Prediction:
    """The mixing rule of the refractive index, by Lorentz and Lorenz."""
    ratio, error = _real(blends, ideal_refraction(blends), excess, INDEX)
    return _judged(blends, Prediction.of(*map(index_of, (ratio, ratio - error, ratio + error))))


def blend_abbe_number(blends: Blends) -> Prediction:
    """The mixing rule of the Abbe number: n - 1 and nF - nC both add up by volume."""
    pure, index = blends.pure, blends.components.best_known("refractive_index").values
    shares = blends.volume_fractions * (index - 1)
    ends = (
        blends.total(shares) / blends.total(shares / each)
        for each in (pure.values, pure.low, pure.high)
    )
    return _judged(blends, Prediction.of(*ends))


def _real(blends: Blends, ideal: Ideal, excess: Excess | None, which: int) -> tuple[Floats, Floats]:
    """Values and their 95 % limits. No blend of a salt or a polymer was measured."""
    excess = excess or Excess.shipped()
    share, covariates = excess.departure(blends, ideal.volume_fractions, which)
    is_known = blends.total(blends.components.molecules.kinds != Kind.MOLECULE) == 0
    error = np.sqrt(ideal.error**2 + covariates @ excess.margins[which])
    return ideal.values * (1 + share * is_known), ideal.values * np.where(is_known, error, np.nan)


def _judged(blends: Blends, result: Prediction) -> Prediction:
    components = blends.components
    kinds, celsius = components.molecules.kinds, components.conditions.celsius
    unchecked, span = "neither validated nor calibrated", f"{COLDEST} to {WARMEST} °C"
    doubts = (
        (kinds == Kind.POLYMER, f"a copolymer: blended from its units, {unchecked}"),
        (kinds == Kind.SALT, f"a salt is taken to mix ideally, which is {unchecked}"),
        (is_solid(components), "solubility was not checked"),
        ((celsius < COLDEST) | (celsius > WARMEST), f"blends were measured from {span} only"),
    )
    flags = [Flag(blends.total(each) > 0, Verdict.BORDERLINE, why) for each, why in doubts]
    no_density = np.isnan(result.values) & (
        blends.total(components.best_known("density").refused) > 0
    )
    flags.append(Flag(no_density, Verdict.REFUSED, "the density of a component is not known"))
    return result.flagged([*mixing_doubts(blends), *flags])


def _half_width(prediction: Prediction) -> Floats:
    return (prediction.high - prediction.low) / 2
