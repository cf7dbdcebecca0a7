"""A descriptor's definition, and families of descriptors that share their work."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from molgauge_descriptors.capping import capped
from molgauge_structures import Floats, Molecules


class Definition(NamedTuple):
    name: str
    description: str
    function: Callable[[Molecules], ArrayLike]
    """One value for each molecule of a batch that holds no repeat unit."""

    def compute(self, molecules: Molecules) -> Floats:
        """One value for each molecule or repeat unit; NaN where there is none."""
        if not len(molecules):
            return np.zeros(0)
        values = np.asarray(self.function(capped(molecules)), dtype=float)
        return np.where(np.isfinite(values), values, np.nan)


def family(
    descriptions: Mapping[str, str], table: Callable[[Molecules], ArrayLike]
) -> list[Definition]:
    """The columns of `table(molecules)`, which is worked out once for a batch."""
    key = tuple(descriptions)

    def column(index: int, molecules: Molecules) -> Floats:
        return molecules.cached(key, lambda whole: np.asarray(table(whole), dtype=float))[:, index]

    return [
        Definition(name, description, partial(column, index))
        for index, (name, description) in enumerate(descriptions.items())
    ]
