"""The `joback` estimator."""

from collections.abc import Mapping

import numpy as np

from molgauge import Flag, Verdict
from molgauge_estimators.groups.published import (
    CYCLIC_ESTERS,
    PC,
    TB,
    TC,
    GroupTable,
    PublishedMethod,
)
from molgauge_structures import Floats, Graphs

JOBACK_GROUPS = GroupTable("joback")

_TURNING_POINT = 0.965 / 2
_BASE_KELVIN, _HIGHEST_KELVIN = 198.2, 600
"""Real boiling points level off with size. Above 600 K, the sum is typically over 50 K too high."""


class Joback(PublishedMethod):
    """Joback and Reid's group contributions (1987), with their published values.

    With S the sum over 41 kinds of group and N the number of atoms: Tb = 198.2 + S,
    Tc = Tb / (0.584 + 0.965 S - S²) with the estimated Tb, and Pc = (0.113 + 0.0032 N - S)⁻².
    A molecule with an atom that no group covers is refused.
    """

    id = "joback"
    predicts = (TB, TC, PC)
    table = JOBACK_GROUPS
    weak_spots = CYCLIC_ESTERS | {
        "amides": "O=[CX3][NX3]",
        "nitro compounds and nitrates": "[NX3+](=O)[O-]",
        "acyl halides": "O=C[F,Cl,Br,I]",
    }

    def formulas(self, sums: Mapping[str, Floats], graphs: Graphs) -> dict[str, Floats]:
        atoms = np.bincount(graphs.molecule, 1 + graphs.hydrogens)
        boiling = _BASE_KELVIN + sums[TB]
        reduced = 0.584 + 0.965 * sums[TC] - sums[TC] ** 2
        root = 0.113 + 0.0032 * atoms - sums[PC]
        return {
            TB: boiling,
            TC: np.where(reduced > 0, boiling / reduced, np.nan),
            PC: np.where(root > 0, root**-2, np.nan),
        }

    def limits(self, sums: Mapping[str, Floats]) -> list[Flag]:
        high = _BASE_KELVIN + sums[TB] > _HIGHEST_KELVIN
        overshoot = f"Joback's sum overshoots where it gives a Tb above {_HIGHEST_KELVIN} K"
        turned = "too large for Joback's formula, whose Tb/Tc falls again where the true one rises"
        return [
            *(Flag(high, Verdict.OUTSIDE, overshoot, name) for name in (TB, TC)),
            Flag(sums[TC] > _TURNING_POINT, Verdict.OUTSIDE, turned, TC),
        ]
