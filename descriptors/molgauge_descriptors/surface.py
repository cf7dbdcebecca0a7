"""The surface and volume of a union of spheres, from points spread evenly over each."""

from typing import NamedTuple

import numpy as np

from molgauge_structures import Bools, Floats, kernel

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
    exposed = _exposed(centres, radii, _DIRECTIONS)
    counts, normals = np.count_nonzero(exposed, axis=1), exposed @ _DIRECTIONS.T
    patches = 4 * np.pi * radii**2 / _POINTS
    areas = patches * counts
    return Surface(areas, float(radii @ areas + patches @ (centres * normals).sum(axis=1)) / 3)


@kernel
def _exposed(centres: Floats, radii: Floats, directions: Floats) -> Bools:
    """For each sphere, which of its points no other hides."""
    xs, ys, zs = directions[0], directions[1], directions[2]
    exposed = np.ones((len(radii), len(xs)), np.bool_)
    for sphere, radius in enumerate(radii):
        for other, (x, y, z) in enumerate(centres - centres[sphere]):
            square = x * x + y * y + z * z
            if other != sphere and square < (radius + radii[other]) ** 2:
                # It hides the points beyond a plane, which lies so far along the way to it.
                plane = (radius**2 + square - radii[other] ** 2) / (2 * radius)
                points = exposed[sphere]
                points &= x * xs + y * ys + z * zs <= plane
    return exposed
