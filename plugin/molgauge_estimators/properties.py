"""The built-in properties."""

import math
from functools import partial

from molgauge import Property, pressure_units, relations

_TEMPERATURE_UNITS = {"°C": (1.0, 273.15), "°F": (5 / 9, 459.67 * 5 / 9)}
_VOLUME_UNITS = {"mL/mol": (1.0, 0.0), "L/mol": (1e3, 0.0), "m³/mol": (1e6, 0.0)}
_LIQUID = {"pressure": relations.incompressible}

_property = partial(Property, default_estimator="unrooted-graph-machine", polymers=False)
_of_liquid = partial(_property, varies_with_temperature=True, check=relations.check_liquid)
_temperature = partial(_property, unit="K", other_units=_TEMPERATURE_UNITS)

PROPERTIES = (
    _of_liquid(
        "refractive_index",
        aliases=("n", "nD", "RI"),
        conditions="589 nm, 20 °C unless asked; liquid or amorphous polymer",
        possible=(1, 3),
        typical=(1.15, 2.2),
        polymers=True,
        relations={"wavelength": None, **_LIQUID},
        mixing=relations.ideal_refractive_index,
    ),
    _of_liquid(
        "density",
        unit="g/cm³",
        stem="density_g_cm3",
        aliases=("rho",),
        conditions="liquid, 20 °C unless asked",
        possible=(0, 14),
        typical=(0.5, 4),
        other_units={"g/mL": (1.0, 0.0), "kg/L": (1.0, 0.0), "kg/m³": (1e-3, 0.0)},
        polymers=True,
        scales_with_mass=True,
        relations=_LIQUID,
        mixing=relations.ideal_density,
    ),
    _property(
        "molar_refraction",
        unit="cm³/mol",
        stem="molar_refraction_cm3_mol",
        aliases=("molar_refractivity", "MR"),
        conditions="589 nm",
        possible=(0, math.inf),
        typical=(3, 500),
        other_units=_VOLUME_UNITS,
        relations={"wavelength": None},
    ),
    _property(
        "polarizability",
        unit="Å³",
        stem="polarizability_A3",
        aliases=("polarisability",),
        conditions="polarizability volume, 589 nm",
        possible=(0, math.inf),
        typical=(1, 200),
        other_units={"cm³": (1e24, 0.0), "bohr³": (0.148184711, 0.0)},
        relations={"wavelength": None},
    ),
    _temperature(
        "melting_point",
        stem="melting_point_K",
        aliases=("Tm", "mp", "freezing_point"),
        possible=(0, 3000),
        typical=(140, 650),
    ),
    _temperature(
        "boiling_point",
        stem="boiling_point_K",
        aliases=("Tb", "bp"),
        conditions="1 atm unless asked",
        possible=(0, 3000),
        typical=(240, 1000),
        relations={"pressure": relations.boiling_under_pressure},
        check=relations.check_boils,
    ),
    _of_liquid(
        "vapour_pressure",
        unit="Pa",
        stem="vapour_pressure_Pa",
        aliases=("vapor_pressure", "Psat", "Pvap"),
        conditions="of the liquid, 20 °C unless asked",
        possible=(0, 2e8),
        other_units=pressure_units("Pa"),
        logarithmic=True,
    ),
    _of_liquid(
        "vaporization_enthalpy",
        unit="kJ/mol",
        stem="vaporization_enthalpy_kJ_mol",
        title="enthalpy of vaporization",
        aliases=("vaporisation_enthalpy", "enthalpy_of_vaporization", "Hvap"),
        conditions="of the liquid, 20 °C unless asked",
        possible=(0, 2000),
        typical=(15, 200),
        other_units={"J/mol": (1e-3, 0.0), "kcal/mol": (4.184, 0.0)},
    ),
    _of_liquid(
        "viscosity",
        unit="mPa s",
        stem="viscosity_mPa_s",
        aliases=("dynamic_viscosity",),
        conditions="liquid, 20 °C unless asked",
        possible=(0, 1e15),
        typical=(0.1, 1e4),
        other_units={"cP": (1.0, 0.0), "Pa s": (1e3, 0.0), "P": (100.0, 0.0)},
        logarithmic=True,
        relations=_LIQUID,
    ),
    _of_liquid(
        "surface_tension",
        unit="mN/m",
        stem="surface_tension_mN_m",
        conditions="liquid against air, 20 °C unless asked",
        possible=(0, 1000),
        typical=(5, 100),
        other_units={"dyn/cm": (1.0, 0.0), "N/m": (1000.0, 0.0)},
        relations=_LIQUID,
    ),
    _temperature(
        "critical_temperature",
        stem="critical_temperature_K",
        aliases=("Tc",),
        possible=(0, 4000),
        typical=(380, 1200),
    ),
    _property(
        "critical_pressure",
        unit="bar",
        stem="critical_pressure_bar",
        aliases=("Pc",),
        possible=(0, 2000),
        typical=(7, 150),
        other_units=pressure_units("bar"),
    ),
    _property(
        "critical_volume",
        unit="cm³/mol",
        stem="critical_volume_cm3_mol",
        aliases=("Vc",),
        possible=(0, math.inf),
        typical=(80, 2000),
        other_units=_VOLUME_UNITS,
    ),
    _property("acentric_factor", aliases=("omega",), possible=(-1, 5), typical=(-0.1, 2)),
)
