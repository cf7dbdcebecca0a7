"""The surface and volume of a union of spheres, from points spread evenly over each."""

from typing import NamedTuple

import numpy as np

from molgauge_structures import Floats

_POINTS = 2000


def _golden_spiral(count: int) -> Floats:
    height = 1 - (2 * np.arange(count) + 1) / count
    angle, radius = np.pi * (3 - np.sqrt(5)) * np.arange(count), np.sqrt(1 - height**2)
    return np.array([radius * np.cos(angle), radius * np.sin(angle), height])


_DIRECTIONS = _golden_spiral(_POINTS)


class Surface(NamedTuple):
    areas: Floats
    """What is exposed of each sphere."""
    volume: float


def surface(centres: Floats, radii: Floats) -> Surface:
    """Areas as by Shrake and Rupley; the volume is the integral of (r . normal) / 3 over them."""
    centres = centres - centres.mean(axis=0)
    areas, volume = np.zeros(len(radii)), 0.0
    for sphere, (centre, radius) in enumerate(zip(centres, radii, strict=True)):
        offsets = centres - centre
        squares = (offsets**2).sum(axis=1)
        near = squares < (radius + radii) ** 2
        near[sphere] = False
        horizons = (radius**2 + squares[near] - radii[near] ** 2) / (2 * radius)
        exposed = (offsets[near] @ _DIRECTIONS <= horizons[:, None]).all(axis=0)
        patch = 4 * np.pi * radius**2 / _POINTS
        areas[sphere] = patch * np.count_nonzero(exposed)
        volume += (radius * areas[sphere] + patch * centre @ (_DIRECTIONS @ exposed)) / 3
    return Surface(areas, volume)
