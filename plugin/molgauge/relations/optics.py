"""The Lorentz-Lorenz relation."""

import numpy as np

from molgauge_structures import Floats


def lorentz_lorenz(index: Floats) -> Floats:
    """Molar refraction over molar volume, f = (n² - 1) / (n² + 2), from the refractive index."""
    return (index**2 - 1) / (index**2 + 2)


def index_of(ratio: Floats) -> Floats:
    """The refractive index n = √((1 + 2f) / (1 - f)), from molar refraction over molar volume."""
    return np.sqrt((1 + 2 * ratio) / (1 - ratio))
