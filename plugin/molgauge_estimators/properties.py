"""The eight built-in properties."""

import math
from functools import partial

from molgauge import Property
from molgauge_estimators.phase import check_liquid

_TEMPERATURE_UNITS = {"°C": (1.0, 273.15), "°F": (5 / 9, 459.67 * 5 / 9)}

_property = partial(Property, default_estimator="unrooted-graph-machine")

PROPERTIES = (
    _property(
        "refractive_index",
        conditions="589 nm, 20 °C unless asked; liquid or amorphous polymer",
        possible=(1, 3),
        typical=(1.15, 2.2),
        varies_with_temperature=True,
        default_polymer_estimator="unrooted-graph-machine",
        check=check_liquid,
    ),
    _property(
        "density",
        unit="g/cm³",
        stem="density_g_cm3",
        conditions="liquid, 20 °C unless asked",
        possible=(0, 14),
        typical=(0.5, 4),
        other_units={"g/mL": (1.0, 0.0), "kg/L": (1.0, 0.0), "kg/m³": (1e-3, 0.0)},
        varies_with_temperature=True,
        default_polymer_estimator="unrooted-graph-machine",
        check=check_liquid,
    ),
    _property(
        "molar_refraction",
        unit="cm³/mol",
        stem="molar_refraction_cm3_mol",
        conditions="589 nm",
        possible=(0, math.inf),
        typical=(3, 500),
        other_units={"mL/mol": (1.0, 0.0), "m³/mol": (1e6, 0.0)},
        polymers=False,
    ),
    _property(
        "polarizability",
        unit="Å³",
        stem="polarizability_A3",
        conditions="polarizability volume, 589 nm",
        possible=(0, math.inf),
        typical=(1, 200),
        other_units={"cm³": (1e24, 0.0), "bohr³": (0.148184711, 0.0)},
        polymers=False,
    ),
    _property(
        "boiling_point",
        unit="K",
        stem="boiling_point_K",
        conditions="1 atm",
        possible=(0, 3000),
        typical=(240, 1000),
        other_units=_TEMPERATURE_UNITS,
        polymers=False,
    ),
    _property(
        "critical_temperature",
        unit="K",
        stem="critical_temperature_K",
        possible=(0, 4000),
        typical=(380, 1200),
        other_units=_TEMPERATURE_UNITS,
        polymers=False,
    ),
    _property(
        "critical_pressure",
        unit="bar",
        stem="critical_pressure_bar",
        possible=(0, 2000),
        typical=(7, 150),
        other_units={
            "MPa": (10.0, 0.0),
            "kPa": (0.01, 0.0),
            "Pa": (1e-5, 0.0),
            "atm": (1.01325, 0.0),
            "psi": (0.0689475729, 0.0),
        },
        polymers=False,
    ),
    _property("acentric_factor", possible=(-1, 5), typical=(-0.1, 2), polymers=False),
)
