"""The physics between a network's outputs and the targets.

Each target is put on a scale on which it is a simple sum of outputs, near 0 for a typical liquid.
Targets that share an output teach one another, and cannot disagree.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from molgauge import Molecules
from molgauge_gm.unrooted import EXTENSIVE, INTENSIVE, LOGARITHMIC, Readout
from molgauge_structures import Floats

SLOPE = "refractive_index_slope"
"""dn/dT in 1/K. A model that has learnt it predicts at other temperatures."""
ESTIMATED = "estimated_"
"""Before a target's name, marks computed values of it: they teach its trends, not its level."""

A3_PER_CM3_MOL = 3 / (4 * np.pi * 0.602214076)
"""Polarizability volume over molar refraction: 3 / (4π N_A)."""
_ATMOSPHERE_BAR = 1.01325
_ATOM_REFRACTION, _ATOM_VOLUME = 4.2, 15.0  # cm³/mol for a heavy atom with its hydrogens

type Conversion = Callable[[Floats, Molecules], Floats]


def lorentz_lorenz(index: Floats) -> Floats:
    """f = R / V = (n² - 1) / (n² + 2)."""
    return (index**2 - 1) / (index**2 + 2)


def index_of(ratio: Floats) -> Floats:
    """n = √((1 + 2f) / (1 - f))."""
    return np.sqrt((1 + 2 * ratio) / (1 - ratio))


@dataclass(frozen=True)
class Law:
    encode: Conversion
    decode: Conversion
    linear: Mapping[str, float]
    """The encoded target is the sum of these outputs, each times its factor."""
    growth: int
    tolerance: float
    importance: float = 1.0
    positive: Mapping[str, float] = field(default_factory=dict)
    """Plus these factors times ln(1 + exp(output))."""


def _logarithm(typical: Callable[[Molecules], Floats | float]) -> tuple[Conversion, Conversion]:
    return lambda x, of: np.log(x / typical(of)), lambda y, of: np.exp(y) * typical(of)


_LAWS = {
    "refractive_index": Law(
        lambda n, _: np.log(lorentz_lorenz(n) * _ATOM_VOLUME / _ATOM_REFRACTION),
        lambda y, _: index_of(np.exp(y) * _ATOM_REFRACTION / _ATOM_VOLUME),
        {"refraction": 1, "volume": -1},
        INTENSIVE,
        tolerance=0.0035,
    ),
    "density": Law(
        *_logarithm(lambda of: of.molar_mass / (_ATOM_VOLUME * of.graphs.sizes)),
        {"volume": -1},
        INTENSIVE,
        tolerance=0.005,
        importance=0.3,
    ),
    "molar_refraction": Law(
        *_logarithm(lambda of: _ATOM_REFRACTION * of.graphs.sizes),
        {"refraction": 1},
        INTENSIVE,
        tolerance=0.005,
        importance=0.05,
    ),
    "polarizability": Law(
        *_logarithm(lambda of: A3_PER_CM3_MOL * _ATOM_REFRACTION * of.graphs.sizes),
        {"refraction": 1},
        INTENSIVE,
        tolerance=0.005,
        importance=0.05,
    ),
    # dn/dT is the expansion coefficient times dn/d(ln f), which goes nearly as f^1.4.
    SLOPE: Law(
        *_logarithm(lambda _: -4.5e-4),
        {"refraction": 1.4, "volume": -1.4, "expansion": 1},
        INTENSIVE,
        tolerance=0.03,
    ),
    "boiling_point": Law(*_logarithm(lambda _: 460), {"boiling": 1}, LOGARITHMIC, 0.0065),
    # The positive term keeps Tc above Tb.
    "critical_temperature": Law(
        *_logarithm(lambda _: 460),
        {"boiling": 1},
        LOGARITHMIC,
        tolerance=0.0065,
        importance=1.5,
        positive={"liquid range": 0.5},
    ),
    "critical_pressure": Law(
        lambda bar, _: np.log(np.log1p(bar / _ATMOSPHERE_BAR) / 3.5),
        lambda y, _: np.expm1(3.5 * np.exp(y)) * _ATMOSPHERE_BAR,
        {"pressure": 1},
        LOGARITHMIC,
        tolerance=0.0065,
        importance=1.5,
    ),
    # Edmister's 1 + ω = (3/7) log10(Pc / atm) / (Tc / Tb - 1), and a learnt departure from it.
    "acentric_factor": Law(
        lambda omega, _: np.log((1 + omega) / 1.5),
        lambda y, _: 1.5 * np.exp(y) - 1,
        {"pressure": 1, "liquid range": -0.85, "acentricity": 1},
        LOGARITHMIC,
        tolerance=0.011,
        importance=1.5,
    ),
}


def scale_of(values: Floats) -> list[float]:
    """The centre and the width of a target without a law. A few wild values change neither."""
    low, centre, high = np.nanquantile(values, [0.1, 0.5, 0.9])
    return [float(centre), 1.3 * float(high - low or np.nanmax(values) - np.nanmin(values)) or 1.0]


def _law(name: str, scales: Mapping[str, Sequence[float]]) -> Law:
    if name in _LAWS:
        return _LAWS[name]
    if law := _LAWS.get(name.removeprefix(ESTIMATED)):
        return replace(law, linear={**law.linear, name: 1}, importance=0.2)
    centre, width = scales[name]
    return Law(
        lambda x, _: (x - centre) / width,
        lambda y, _: centre + width * y,
        {f"own {name}": 1},
        EXTENSIVE,
        tolerance=0.02,
        importance=0.4,
    )


class Laws:
    """Those of a model's targets, by name. `scales` holds each target's `scale_of`."""

    def __init__(self, scales: Mapping[str, Sequence[float]]) -> None:
        self.laws = [_law(name, scales) for name in scales]
        self.optical = {
            name: column
            for column, (name, law) in enumerate(zip(scales, self.laws, strict=True))
            if "refraction" in law.linear
        }
        growth = {name: law.growth for law in self.laws for name in (*law.linear, *law.positive)}
        self.outputs = list(growth)
        self.readout = Readout(
            np.array([[law.linear.get(name, 0.0) for law in self.laws] for name in growth]),
            np.array([[law.positive.get(name, 0.0) for law in self.laws] for name in growth]),
            np.array(list(growth.values())),
            np.array([law.tolerance for law in self.laws]),
            np.array([law.importance for law in self.laws]),
        )

    def encode(self, values: Floats, molecules: Molecules) -> Floats:
        pairs = zip(self.laws, values.T, strict=True)
        with np.errstate(invalid="ignore", divide="ignore"):
            return np.column_stack([law.encode(column, molecules) for law, column in pairs])

    def values(self, outputs: Floats, molecules: Molecules) -> Floats:
        pairs = zip(self.laws, self.readout.targets(outputs).T, strict=True)
        with np.errstate(invalid="ignore", over="ignore"):
            return np.column_stack([law.decode(column, molecules) for law, column in pairs])
