"""The refractive index at other wavelengths, from its value at the sodium D line.

With f = (n² - 1) / (n² + 2), λ in µm and x = 1 / λ²:

    f(λ) / f(D) = 1 + δ (x - xD) / (1 - p δ x) - k (λ² - λD²)

The first term is one ultraviolet resonance, and the second the tail of the infrared bands. The
dispersive power δ is the mean of the atoms' own, weighted by their refractions.
"""

from dataclasses import dataclass, replace

import numpy as np

from molgauge.contract import Components, Flag, Prediction, Verdict
from molgauge.contract.conditions import WAVELENGTH
from molgauge.relations.atom_types import TYPES, bonded_to, by_type, summed_by_type
from molgauge.relations.chromophores import absorption_edge, conjugation
from molgauge.relations.coefficients import Coefficients
from molgauge.relations.optics import index_of, lorentz_lorenz
from molgauge_structures import Floats, Molecules

SHORTEST, LONGEST = 400, 1100
F_LINE, C_LINE = 486.1, 656.3
FEATURES = (*TYPES, "long conjugation", "conjugated lone pair")

_NEAR_AN_EDGE = 50
"""In nm."""
_CLOSEST_TO_RESONANCE = 0.5
_FICKLE = 0.25 * np.isin(FEATURES, ("S", "oxidised S or P", "unsaturated C", *FEATURES[-2:]))
"""The scatter of the δ that depend most on their surroundings."""
_REFRACTION = np.full(119, 10.0)
"""Rough atomic refractions in cm³/mol. They only weight a mean."""
_REFRACTION[[1, 5, 6, 7, 8, 9]] = 1.1, 3.0, 2.4, 2.5, 1.7, 1.0
_REFRACTION[[14, 15, 16, 17, 35, 53]] = 7.0, 6.0, 7.9, 6.0, 8.9, 13.9
_OF_A_MULTIPLE_BOND = 0.9
_INFRARED = np.column_stack(
    [
        by_type(dict.fromkeys(TYPES, 1)),
        by_type({"water": 1, "hydroxyl": 1, "acid OH": 1, "amide NH": 0.5, "amine NH": 0.3}),
        by_type({"F": 1, "oxide O": 1, "weak ether": 1, "ether": 1, "ring ether": 1}),
        by_type({"methyl": 1, "methylene": 1, "ring C": 1}),
    ]
)
"""The kinds of atom whose vibrations make up k."""


def dispersion_features(molecules: Molecules) -> Floats:
    """Each of `FEATURES` as a share of the molecule's refraction."""
    return molecules.cached(__name__, _features)


@dataclass(frozen=True)
class Dispersion(Coefficients):
    """The coefficients of the formula above, which `recipes.dispersion` fits."""

    file = "dispersion.npz"

    powers: Floats
    """δ of each of `FEATURES`, in µm²."""
    pole: Floats
    infrared: Floats
    covariance: Floats
    """Of `powers`. It is large for a kind of atom that the measurements hardly hold."""
    margins: Floats
    """The factor from standard errors to a 95 % limit; the scatter of any δ; that of k."""

    def ratio(self, features: Floats, nm: Floats | float) -> Floats:
        """f at a wavelength, over f at the D line."""
        ultraviolet, infrared = self._terms(features, nm)
        k = features[:, : len(TYPES)] @ (_INFRARED @ self.infrared)
        return np.asarray(1 + ultraviolet - k * infrared)

    def error(self, features: Floats, nm: Floats | float) -> Floats:
        """The 95 % limit of the error in `ratio`."""
        factor, scatter, of_infrared = self.margins
        power, variance = features @ self.powers, np.vecdot(features @ self.covariance, features)
        fickle = features @ (self.powers * _FICKLE)
        relative = np.sqrt(scatter**2 + (variance + fickle**2) / power**2)
        ultraviolet, infrared = self._terms(features, nm)
        return np.asarray(factor * np.hypot(relative * ultraviolet, of_infrared * infrared))

    def _terms(self, features: Floats, nm: Floats | float) -> tuple[Floats, Floats]:
        power = features @ self.powers
        x, at_d = (1000 / np.asarray(nm)) ** 2, (1000 / WAVELENGTH.reference) ** 2
        detuning = np.maximum(1 - self.pole * power * x, _CLOSEST_TO_RESONANCE)
        return power * (x - at_d) / detuning, 1 / x - 1 / at_d


def index_at_wavelength(at_d: Prediction, components: Components) -> Prediction:
    """The relation of the refractive index to the wavelength, from 400 to 1100 nm."""
    nm, law = components.conditions[WAVELENGTH.name], Dispersion.shipped()
    features, refraction = dispersion_features(components.molecules), lorentz_lorenz(at_d.values)
    ratio = law.ratio(features, nm)
    values = index_of(refraction * ratio)
    error = index_of(refraction * (ratio + law.error(features, nm))) - values
    moved = _widened(at_d.converted(1, values - at_d.values), error)
    return moved.flagged(_doubts(components.molecules, nm))


def refraction_at_wavelength(at_d: Prediction, components: Components) -> Prediction:
    """The same for the molar refraction and the polarizability, which are proportional to f."""
    nm, law = components.conditions[WAVELENGTH.name], Dispersion.shipped()
    features = dispersion_features(components.molecules)
    moved = _widened(at_d.converted(law.ratio(features, nm)), at_d.values * law.error(features, nm))
    return moved.flagged(_doubts(components.molecules, nm))


def abbe_number(index: Prediction, components: Components) -> Prediction:
    """(nD - 1) / (nF - nC), from the refractive index at the D line."""
    law, features = Dispersion.shipped(), dispersion_features(components.molecules)
    blue, red = (law.ratio(features, nm) for nm in (F_LINE, C_LINE))
    refraction = lorentz_lorenz(index.values)
    values = (index.values - 1) / (index_of(refraction * blue) - index_of(refraction * red))
    # The error of nD nearly cancels in the quotient.
    factor = np.exp((law.error(features, F_LINE) + law.error(features, C_LINE)) / (blue - red))
    result = replace(index, values=values, low=values / factor, high=values * factor)
    return result.flagged(_doubts(components.molecules, np.full(len(values), F_LINE)))


def _widened(prediction: Prediction, error: Floats) -> Prediction:
    """With an independent error added to its own."""
    values = prediction.values
    low, high = (np.hypot(end - values, error) for end in (prediction.low, prediction.high))
    return replace(prediction, low=values - low, high=values + high)


def _doubts(molecules: Molecules, nm: Floats) -> list[Flag]:
    beyond = nm - absorption_edge(molecules)
    shares = dispersion_features(molecules)
    return [
        Flag(
            (nm < SHORTEST) | (nm > LONGEST),
            Verdict.REFUSED,
            f"dispersion is predicted from {SHORTEST} to {LONGEST} nm only",
        ),
        Flag(beyond <= 0, Verdict.OUTSIDE, "it probably absorbs light of this wavelength"),
        Flag(
            (beyond > 0) & (beyond < _NEAR_AN_EDGE),
            Verdict.BORDERLINE,
            "it probably absorbs light near this wavelength",
        ),
        Flag(
            shares @ np.isin(FEATURES, ("I", "other")) > 0.2,
            Verdict.BORDERLINE,
            "no dispersion was measured for one of its elements",
        ),
    ]


def _features(molecules: Molecules) -> Floats:
    graphs, size = molecules.graphs, conjugation(molecules.graphs).size
    refraction = _REFRACTION[graphs.element] + _REFRACTION[1] * graphs.hydrogens
    refraction += _OF_A_MULTIPLE_BOND * (size > 0)
    is_donor = np.isin(graphs.element, (7, 8, 16)) & (size == 0) & bonded_to(graphs, size > 3)
    extras = [
        np.bincount(graphs.molecule, refraction * weights, len(molecules))
        for weights in (np.log(np.maximum(size / 6, 1)), is_donor)
    ]
    sums = summed_by_type(molecules, refraction)
    return np.asarray(np.column_stack([sums, *extras]) / sums.sum(axis=1, keepdims=True))
