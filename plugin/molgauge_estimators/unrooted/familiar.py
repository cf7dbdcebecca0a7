"""Training molecules whose measurement a model reproduces, and which are therefore not new to it.

Leverage says how far a molecule lies from the bulk of the training set. Ethanol and chloroform lie
far from it, and would be hard to predict unseen, but they were seen. They get the spread of a
molecule well within the bulk. A training molecule that the model misses keeps its own.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from molgauge import Estimates, Molecules
from molgauge_structures import Bools, Floats, Hashes
from molgauge_structures.hashing import find


class Familiar(NamedTuple):
    keys: Hashes
    """Of the training molecules, in order."""
    reproduced: Bools
    """Shape (keys, targets)."""
    spread: Floats
    """For each target."""

    @classmethod
    def of(
        cls, molecules: Molecules, measured: Floats, fitted: Floats, held_out: Estimates
    ) -> Familiar:
        """To reproduce a value is to do as well as on three in four held-out rows."""
        usual_error = np.nanquantile(np.abs(held_out.values - measured), 0.75, axis=0)
        keys, position = np.unique(molecules.graphs.key, return_inverse=True)
        reproduced = np.zeros((len(keys), measured.shape[1]), bool)
        np.logical_or.at(reproduced, position, np.abs(fitted - measured) <= usual_error)
        spread = np.where(np.isfinite(measured), np.asarray(held_out.spread), np.nan)
        return cls(keys, reproduced, np.nanquantile(spread, 0.25, axis=0))

    def narrowed(self, molecules: Molecules, answer: Estimates) -> Estimates:
        position, found = find(self.keys, molecules.graphs.key)
        familiar, spread = self.reproduced[position] & found[:, None], np.asarray(answer.spread)
        return replace(answer, spread=np.where(familiar, np.minimum(spread, self.spread), spread))
