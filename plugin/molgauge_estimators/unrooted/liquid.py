"""The physics between a network's outputs and a liquid's properties.

Every output is near 0 for a typical liquid. Properties that share an output teach one another,
and cannot disagree. Whatever the outputs are, the curves keep their order and their end points.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from molgauge.relations import index_of
from molgauge_structures import Floats, Ints

A3_PER_CM3_MOL = 3 / (4 * np.pi * 0.602214076)
"""Polarizability volume over molar refraction: 3 / (4π N_A)."""
ATMOSPHERE_PA = 101_325
ROOM_KELVIN = 293.15
ATOM_REFRACTION, ATOM_VOLUME = 4.2, 15.0  # cm³/mol for a heavy atom with its hydrogens
_GAS_CONSTANT = 8.314462618e-3  # kJ/(mol K)
_WAGNER_ROOT = 0.22
_THICKEST = np.log(1e7)  # mPa s


class Liquid:
    """Substances at their temperatures. Each property has the name and unit of the built-in one.

    Args:
        output: Gives the network's output of a name. Arrays broadcast against one another.
        kelvin: The temperatures. Above the critical one, the values mean nothing.
        atoms: The heavy atoms of each molecule.
        molar_mass: In g/mol.
    """

    def __init__(
        self, output: Callable[[str], Floats], kelvin: Floats, atoms: Ints, molar_mass: Floats
    ) -> None:
        self.output, self.kelvin, self.atoms, self.molar_mass = output, kelvin, atoms, molar_mass

    def at(self, kelvin: Floats) -> Liquid:
        return Liquid(self.output, kelvin, self.atoms, self.molar_mass)

    def _factor(self, name: str, limit: float) -> Floats:
        """A positive number near 1, whose logarithm stays within the limit."""
        return np.exp(limit * np.tanh(self.output(name) * 0.7))

    @cached_property
    def melting_point(self) -> Floats:
        return 330 * np.exp(self.output("melting"))

    @cached_property
    def boiling_point(self) -> Floats:
        return 460 * np.exp(self.output("boiling"))

    @cached_property
    def critical_temperature(self) -> Floats:
        """Always above the boiling point."""
        return self.boiling_point * np.sqrt(1 + np.exp(self.output("liquid range")))

    @cached_property
    def critical_pressure(self) -> Floats:
        """Always above 1 atm."""
        return ATMOSPHERE_PA / 1e5 * np.exp(self._log_atmospheres)

    @cached_property
    def vapour_pressure(self) -> Floats:
        """Wagner's equation, through the boiling point and the critical point."""
        return ATMOSPHERE_PA * np.exp(self._log_atmospheres + self._log_reduced_pressure)

    @cached_property
    def acentric_factor(self) -> Floats:
        """By its definition: -1 - log10(P / Pc) at 0.7 Tc."""
        return np.asarray(self._steepness * self._wagner(np.array(0.3)) * (3 / 7 / np.log(10)) - 1)

    @cached_property
    def vaporization_enthalpy(self) -> Floats:
        """Clapeyron's equation, with Haggenmacher's ΔZ = √(1 - Pr / Tr³)."""
        tau, (middle, cold) = self.tau, self._wagner_terms
        root, reduced = np.sqrt(tau), 1 - tau
        derivative = 1 + root * (2.5 * middle * tau - 1.5 * _WAGNER_ROOT) + 5 * cold * _fourth(tau)
        slope = self._steepness * (derivative * reduced + tau * self._wagner(tau))
        z_squared = -np.expm1(self._log_reduced_pressure - 3 * np.log(reduced))
        return np.asarray(
            _GAS_CONSTANT * self.critical_temperature * slope * np.sqrt(np.maximum(z_squared, 0))
        )

    @cached_property
    def critical_volume(self) -> Floats:
        """Where the density's curve ends.

        The output is the volume at 20 °C, where most data lie, or at 0.7 Tc if that is colder.
        """
        anchor = np.maximum(1 - ROOM_KELVIN / self.critical_temperature, 0.3)
        volume = ATOM_VOLUME * self.atoms * np.exp(self.output("volume"))
        return np.asarray(volume * self._reduced_density(anchor))

    @cached_property
    def density(self) -> Floats:
        return self.molar_mass / self._volume

    @cached_property
    def molar_refraction(self) -> Floats:
        return np.asarray(ATOM_REFRACTION * self.atoms * np.exp(self.output("refraction")))

    @cached_property
    def polarizability(self) -> Floats:
        return A3_PER_CM3_MOL * self.molar_refraction

    @cached_property
    def refractive_index(self) -> Floats:
        """Lorentz and Lorenz: (n² - 1) / (n² + 2) = R / V."""
        ratio = self.molar_refraction / self._volume
        bounded = np.minimum(
            ratio, 0.8
        )  # beyond any real n, so that training can find its way back
        return np.asarray(index_of(bounded) + ratio - bounded)

    @cached_property
    def refractive_index_slope(self) -> Floats:
        """dn/dT in 1/K."""
        return self.at(self.kelvin + 1).refractive_index - self.refractive_index

    @cached_property
    def surface_tension(self) -> Floats:
        """Brock and Bird's corresponding states, with a learnt level and a learnt bend."""
        pressure, temperature = self.critical_pressure, self.critical_temperature
        scale = 0.093 * self._boiling_slope * np.cbrt(pressure**2 * temperature)
        bend = 1.2 * np.tanh(self.output("surface bend")) * (0.5 - self.tau)
        return np.asarray(scale * self.tau**1.24 * np.exp(self.output("surface") + bend))

    @cached_property
    def viscosity(self) -> Floats:
        """About 0.3 mPa s at the boiling point. Arrhenius's line bends upward in the cold."""
        x = self.boiling_point / self.kelvin
        log = self.output("viscosity") - 1.3 + 2.2 * np.exp(self.output("activation")) * (x - 1)
        log = log + 0.08 * np.exp(2 * self.output("fragility")) * (_fourth(x) - 1)
        log = log + 3e-4 * np.exp(2 * self.output("glassiness")) * (_fourth(x * x) - 1)
        room = _THICKEST - log  # a smooth minimum bounds it
        return np.asarray(np.exp(_THICKEST - (room + np.sqrt(room * room + 4)) / 2))

    @cached_property
    def tau(self) -> Floats:
        """1 - T / Tc, and 0 beyond the critical point."""
        return np.maximum(1 - self.kelvin / self.critical_temperature, 0)

    @cached_property
    def _log_atmospheres(self) -> Floats:
        """ln(Pc / atm)."""
        return 3.5 * np.exp(self.output("pressure"))

    @cached_property
    def _boiling_slope(self) -> Floats:
        """Of ln P against -Tc / T, between the boiling point and the critical point."""
        return self._log_atmospheres / (self.critical_temperature / self.boiling_point - 1)

    @cached_property
    def _steepness(self) -> Floats:
        tau = 1 - self.boiling_point / self.critical_temperature
        return self._boiling_slope / self._wagner(tau)

    @cached_property
    def _log_reduced_pressure(self) -> Floats:
        coldness = self.critical_temperature / self.kelvin - 1
        return -self._steepness * self._wagner(self.tau) * coldness

    @cached_property
    def _wagner_terms(self) -> tuple[Floats, Floats]:
        """Their floors keep the enthalpy falling with temperature."""
        middle = 0.12 + 0.25 * self._factor("vapour bend", 3)
        return middle, 0.35 * self._factor("cold vapour bend", 3)

    def _wagner(self, tau: Floats) -> Floats:
        """Wagner's polynomial, with the powers 1, 1.5, 2.5 and 5, over its first term."""
        middle, cold = self._wagner_terms
        return np.asarray(1 + np.sqrt(tau) * (middle * tau - _WAGNER_ROOT) + cold * _fourth(tau))

    @cached_property
    def _volume(self) -> Floats:
        return self.critical_volume / self._reduced_density(self.tau)

    def _reduced_density(self, tau: Floats) -> Floats:
        """Guggenheim's curve with a term for the cold, too small to turn it round but for water."""
        steep, straight, cold = self._density_terms
        return np.asarray(1 + steep * tau**0.35 + straight * tau - cold * _fourth(tau))

    @cached_property
    def _density_terms(self) -> tuple[Floats, Floats, Floats]:
        steep = 1.95 * self._factor("critical expansion", 0.7)
        straight = 0.7 * self._factor("thermal expansion", 3)
        is_water = np.abs(self.molar_mass - 18.015) < 0.005
        bound = (0.35 * steep + straight) / 4 * np.where(is_water, 10, 1)
        return steep, straight, bound * np.tanh(self.output("cold expansion") + 0.6 * is_water)


def _fourth(x: Floats) -> Floats:
    return np.square(x * x)
