"""The ways in which a property follows from a sum over groups: link(y) = sum / size."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from molgauge_structures import Floats


class Link(NamedTuple):
    forward: Callable[[Floats], Floats]
    inverse: Callable[[Floats], Floats]


IDENTITY = Link(np.positive, np.positive)
RECIPROCAL = Link(np.reciprocal, np.reciprocal)
LORENTZ_LORENZ = Link(lambda n: (n**2 - 1) / (n**2 + 2), lambda f: np.sqrt((1 + 2 * f) / (1 - f)))

MASS, VOLUME, GROUPS = "mass", "volume", "groups"


class Form(NamedTuple):
    text: str
    link: Link = IDENTITY
    size: str | None = None
    """What the sum is divided by. With none, it grows with the molecule: a polymer has no value."""
    intercept: bool = False


FORMS = {
    "sum": Form("y = Σ a"),
    "plain": Form("y = intercept + Σ a", intercept=True),
    "mass over sum": Form("y = M / Σ a", RECIPROCAL, MASS),
    "mean": Form("y = Σ a / number of groups", size=GROUPS),
    "optical mean": Form("(n² - 1)/(n² + 2) = Σ a / number of groups", LORENTZ_LORENZ, GROUPS),
    "per volume": Form("y = Σ a / Σ V", size=VOLUME),
    "optical per volume": Form("(n² - 1)/(n² + 2) = Σ a / Σ V", LORENTZ_LORENZ, VOLUME),
}
