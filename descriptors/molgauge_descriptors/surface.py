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
    offsets = centres - centres[:, None]
    squares = (offsets**2).sum(axis=2)
    overlapping = (squares < (radii + radii[:, None]) ** 2) & ~np.eye(len(radii), dtype=bool)
    # A neighbour hides the points that lie beyond a plane, so far along the way to it.
    planes = (radii[:, None] ** 2 + squares - radii**2) / (2 * radii[:, None])
    exposed = np.empty((len(radii), _POINTS), bool)
    for sphere, near in enumerate(overlapping):
        heights = offsets[sphere, near] @ _DIRECTIONS
        exposed[sphere] = (heights <= planes[sphere, near, None]).all(axis=0)
    patches = 4 * np.pi * radii**2 / _POINTS
    areas = patches * np.count_nonzero(exposed, axis=1)
    volume = (radii @ areas + patches @ (centres * (exposed @ _DIRECTIONS.T)).sum(axis=1)) / 3
    return Surface(areas, float(volume))
