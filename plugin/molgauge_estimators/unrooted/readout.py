"""The readout: from a network's outputs to a model's targets, and the derivatives of that."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from molgauge import Molecules
from molgauge_estimators.unrooted.liquid import ROOM_KELVIN, Liquid
from molgauge_estimators.unrooted.transforms import ESTIMATED, OWN, Scale, Transform, transform_of
from molgauge_gm.unrooted import (
    EXTENSIVE,
    INTENSIVE,
    LOGARITHMIC,
    SHAPED,
    Featurised,
    Network,
    Observations,
    Size,
)
from molgauge_gm.unrooted.head import GAIN
from molgauge_structures import Floats, Ints

type Scales = Mapping[str, Sequence[float] | None]
"""Each target's name, with its `Scale` if it has no physics."""

_GROWTH = frozendict(
    dict.fromkeys(("boiling", "liquid range", "pressure", "surface"), LOGARITHMIC),
    melting=SHAPED,
    estimated_melting_point=SHAPED,
)
_NUDGE = 1e-6


class Readout:
    """Knows which outputs the targets need, and in which column a network gives each."""

    def __init__(self, scales: Scales) -> None:
        self.scales, self.names = scales, list(scales)
        self.transforms = [
            transform_of(name, Scale(*scale) if scale else None)  # type: ignore[arg-type]
            for name, scale in scales.items()
        ]
        needs = [_outputs_of(each) for each in self.transforms]
        self.outputs = sorted({name for each in needs for name in each})
        self.columns = [[self.outputs.index(name) for name in each] for each in needs]
        self.growth = np.array([_growth(name) for name in self.outputs])
        families = [each.family for each in self.transforms]
        self.family: Ints = np.unique(families, return_inverse=True)[1]
        pairs = zip(scales.values(), self.transforms, strict=True)
        self.has_own_logarithm = any(scale and each.shift is not None for scale, each in pairs)
        self.of_the_liquid = [
            column
            for column, name in enumerate(self.names)
            if self.transforms[column].is_curve and scales[name] is None
        ]
        """The targets whose curves end at the critical point."""

    def __reduce__(self) -> tuple[type[Readout], tuple[Scales]]:
        return Readout, (self.scales,)  # the transforms are closures, which do not pickle

    def untrained(self, size: Size, molecules: Featurised, random: np.random.Generator) -> Network:
        """Refraction and volume start as plain sums over atoms, each of a channel of its own."""
        seen = np.asarray(molecules.features.any(axis=0))
        network = Network.random(size, self.growth, seen, random)
        sums = np.flatnonzero(np.isin(self.outputs, ("refraction", "volume")))
        network.weights["out"][np.arange(len(sums)), sums] = 1 / GAIN
        return network

    def liquid(self, outputs: Floats, molecules: Molecules, kelvin: Floats) -> Liquid:
        named = dict(zip(self.outputs, np.ascontiguousarray(outputs.T), strict=True))
        return Liquid(named.__getitem__, kelvin, molecules.graphs.sizes, molecules.molar_mass)

    def values(self, outputs: Floats, molecules: Molecules, kelvin: Floats) -> Floats:
        """Shape (molecules, targets), in the targets' units."""
        liquid = self.liquid(outputs, molecules, kelvin)
        with np.errstate(all="ignore"):
            return np.array([each.value(liquid) for each in self.transforms]).T

    def observations(
        self, target: int, molecule: Ints, kelvin: Floats, values: Floats, weights: Floats
    ) -> Observations:
        """Of one target, from arrays with an entry for each row, and NaN for a gap."""
        transform = self.transforms[target]
        with np.errstate(all="ignore"):
            scaled = transform.scaled(values)
        kelvin = kelvin if transform.is_curve else np.full(len(values), ROOM_KELVIN)
        columns = molecule, np.full(len(values), target), kelvin, scaled
        known = np.isfinite(scaled) & (weights > 0)
        return Observations(*columns, weights * transform.importance).take(known)


@dataclass(frozen=True)
class TrainingReadout:
    """A readout for one set of molecules, as the trainer asks for it."""

    readout: Readout
    atoms: Ints
    molar_mass: Floats

    def linearised(
        self, outputs: Floats, molecules: Ints, wanted: Observations
    ) -> tuple[Floats, Floats]:
        """By finite differences, so that the physics is written once and needs no derivatives."""
        values = np.empty(len(wanted.target))
        derivatives = np.zeros((len(values), outputs.shape[1]))
        atoms, molar_mass = self.atoms[molecules], self.molar_mass[molecules]
        for target in np.flatnonzero(np.bincount(wanted.target)):
            rows, columns = np.flatnonzero(wanted.target == target), self.readout.columns[target]
            owner, transform = wanted.molecule[rows], self.readout.transforms[target]
            # Row 0 of each output is as it is, and one other row is nudged.
            nudges = _NUDGE * np.eye(len(columns), len(columns) + 1, 1)[:, :, None]
            nudged = outputs[owner].T[columns, None, :] + nudges
            named = dict(zip((self.readout.outputs[each] for each in columns), nudged, strict=True))
            liquid = Liquid(named.__getitem__, wanted.kelvin[rows], atoms[owner], molar_mass[owner])
            with np.errstate(all="ignore"):
                scaled = transform.scaled(transform.value(liquid))
                derivatives[rows[:, None], columns] = (scaled[1:] - scaled[0]).T / _NUDGE
            values[rows] = scaled[0]
        return values, derivatives


def _outputs_of(transform: Transform) -> list[str]:
    """Those that it asks for when it is tried on a typical liquid."""
    asked: dict[str, Floats] = defaultdict(lambda: np.zeros(1))
    with np.errstate(all="ignore"):
        transform.value(
            Liquid(asked.__getitem__, np.array([ROOM_KELVIN]), np.ones(1, int), np.ones(1))
        )
    return list(asked)


def _growth(output: str) -> int:
    if output.startswith((OWN, "slope of ")):
        return EXTENSIVE
    return _GROWTH.get(output, LOGARITHMIC if output.startswith(ESTIMATED) else INTENSIVE)
