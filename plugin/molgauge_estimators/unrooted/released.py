"""Models in files from molgauge 0.2, which had a readout without curves. They keep their values."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from molgauge import Molecules, State
from molgauge.relations import index_of, lorentz_lorenz
from molgauge_estimators.unrooted.liquid import (
    A3_PER_CM3_MOL,
    ATOM_REFRACTION,
    ATOM_VOLUME,
    ROOM_KELVIN,
)
from molgauge_estimators.unrooted.transforms import ESTIMATED, OWN
from molgauge_gm.unrooted import EXTENSIVE, INTENSIVE, LOGARITHMIC
from molgauge_gm.unrooted.atom_features import ATOM_FEATURES
from molgauge_gm.unrooted.shape_features import SHAPE_FEATURES
from molgauge_structures import Floats
from molgauge_structures.hashing import find

_N, _SLOPE = "refractive_index", "refractive_index_slope"
_SUMS: Mapping[str, tuple[int, Mapping[str, float]]] = frozendict(
    {
        _N: (INTENSIVE, {"refraction": 1, "volume": -1}),
        "density": (INTENSIVE, {"volume": -1}),
        "molar_refraction": (INTENSIVE, {"refraction": 1}),
        "polarizability": (INTENSIVE, {"refraction": 1}),
        _SLOPE: (INTENSIVE, {"refraction": 1.4, "volume": -1.4, "expansion": 1}),
        "boiling_point": (LOGARITHMIC, {"boiling": 1}),
        "critical_temperature": (LOGARITHMIC, {"boiling": 1, "liquid range": 0}),
        "critical_pressure": (LOGARITHMIC, {"pressure": 1}),
        "acentric_factor": (LOGARITHMIC, {"pressure": 1, "liquid range": -0.85, "acentricity": 1}),
    }
)
"""For each target: how its outputs grow, and their factors in its logarithm.

The files order the outputs by first use, and within a target those with a factor of 0 last.
"""


def is_released(state: State) -> bool:
    return "familiar" in state


class ReleasedReadout:
    """Stands in for a `Readout`, for prediction only."""

    def __init__(self, scales: Mapping[str, Sequence[float]]) -> None:
        self.names, self.family = list(scales), np.arange(len(scales))
        self.scales: dict[str, Sequence[float] | None] = dict.fromkeys(scales)
        self.sums: list[Mapping[str, float]] = []
        growth: dict[str, int] = {}
        for name in scales:
            if (true := name.removeprefix(ESTIMATED)) in _SUMS:
                grows, factors = _SUMS[true]
                factors = {**factors, name: 1} if true != name else factors
            else:
                grows, factors, self.scales[name] = EXTENSIVE, {OWN + name: 1}, scales[name]
            self.sums.append(factors)
            growth |= dict.fromkeys(sorted(factors, key=lambda each: factors[each] == 0), grows)
        self.outputs, self.growth = list(growth), np.array(list(growth.values()))
        has_slope = _N in scales and _SLOPE in scales
        self.kelvin_range = (273.15, 333.15) if has_slope else (ROOM_KELVIN, ROOM_KELVIN)

    def values(self, outputs: Floats, molecules: Molecules, kelvin: Floats) -> Floats:
        """n is linear in temperature. The molar refraction stays, so the density follows n."""
        named, found = dict(zip(self.outputs, outputs.T, strict=True)), {}
        with np.errstate(invalid="ignore", over="ignore"):
            for name, factors in zip(self.names, self.sums, strict=True):
                total = np.sum([named[each] * factor for each, factor in factors.items()], axis=0)
                if scale := self.scales[name]:
                    found[name] = scale[0] + scale[1] * total
                else:
                    found[name] = _value(name, np.exp(total), named, molecules)
            if _N in found and _SLOPE in found:
                before = lorentz_lorenz(found[_N])
                found[_N] += found[_SLOPE] * (kelvin - ROOM_KELVIN)
                if "density" in found:
                    found["density"] *= lorentz_lorenz(found[_N]) / before
        return np.column_stack(list(found.values()))


def _value(name: str, factor: Floats, outputs: Mapping[str, Floats], of: Molecules) -> Floats:
    match name.removeprefix(ESTIMATED):
        case "refractive_index":
            return index_of(factor * ATOM_REFRACTION / ATOM_VOLUME)
        case "density":
            return np.asarray(factor * of.molar_mass / (ATOM_VOLUME * of.graphs.sizes))
        case "molar_refraction":
            return np.asarray(factor * ATOM_REFRACTION * of.graphs.sizes)
        case "polarizability":
            return np.asarray(factor * A3_PER_CM3_MOL * ATOM_REFRACTION * of.graphs.sizes)
        case "refractive_index_slope":
            return -4.5e-4 * factor
        case "boiling_point":
            return 460 * factor
        case "critical_temperature":
            return 460 * factor * np.sqrt(1 + np.exp(outputs["liquid range"]))
        case "critical_pressure":
            return np.expm1(3.5 * factor) * 1.01325
    return 1.5 * factor - 1


def upgraded(member: Mapping[str, Any]) -> Mapping[str, Any]:
    """The same network, with empty or zero weights for what networks have gained since."""
    weights = dict(member["weights"])
    for name in ("embed", "skip"):
        weights[name] = np.pad(weights[name], ((0, ATOM_FEATURES - len(weights[name])), (0, 0)))
    inputs, hidden = weights["hidden"].shape
    shapes = {
        "deeper": (0, hidden, hidden),
        "shaped": (inputs + SHAPE_FEATURES, 0),
        "shaped deeper": (0, 0, 0),
    }
    weights |= {name: np.zeros(shape, np.float32) for name, shape in shapes.items()}
    return {**member, "weights": weights}


def narrowed(state: State, molecules: Molecules, spread: Floats) -> Floats:
    """These models give a usual spread to the training molecules whose values they reproduce."""
    familiar = state["familiar"]
    position, found = find(familiar["keys"], molecules.graphs.key)
    reproduced = familiar["reproduced"][position] & found[:, None]
    return np.where(reproduced, np.minimum(spread, familiar["spread"]), spread)
