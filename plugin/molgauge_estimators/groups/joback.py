"""The `joback` estimator."""

from collections.abc import Mapping

import numpy as np

from molgauge import Flag, Molecules, Verdict
from molgauge_estimators.groups.published import (
    CYCLIC_ESTERS,
    ENTHALPY,
    PC,
    TB,
    TC,
    TM,
    VC,
    VISCOSITY,
    Curve,
    PublishedMethod,
    WeakSpot,
    watson,
)
from molgauge_estimators.groups.table import GroupTable
from molgauge_structures import Floats

JOBACK_GROUPS = GroupTable("joback")

_TURNING_POINT = 0.965 / 2
_BASE_TB, _BASE_TM = 198.2, 122.5
_HIGHEST_TB, _HIGHEST_TM = 600, 450
"""Real values level off with size. Above these, a sum is typically over 50 K too high."""


class Joback(PublishedMethod):
    """Joback and Reid's group contributions (1987), with their published values.

    Sums over 41 kinds of group give the melting and boiling points, the critical temperature,
    pressure and volume, and the liquid's viscosity. They also give the enthalpy of vaporization at
    the boiling point, which Watson's correction takes to other temperatures.
    A molecule with an atom that no group covers is refused.
    """

    id = "joback"
    predicts = (TB, TC, PC, VC, TM, ENTHALPY, VISCOSITY)
    table = JOBACK_GROUPS
    curves = frozendict(
        {ENTHALPY: Curve((ENTHALPY, TC), 0.3, 0.8), VISCOSITY: Curve((VISCOSITY, TC), 0.3, 0.7)}
    )
    weak_spots = (
        CYCLIC_ESTERS,
        WeakSpot("amides", "O=[CX3][NX3]", (TB, TC, PC, VC, ENTHALPY)),
        WeakSpot("nitro compounds and nitrates", "[NX3+](=O)[O-]", (TB, TC, PC, TM, ENTHALPY)),
        WeakSpot("acyl halides", "O=C[F,Cl,Br,I]", (TB, TC, PC)),
        WeakSpot("fluorine compounds", "F", (ENTHALPY,)),
        WeakSpot("phenols", "[OX2H1]a", (VC, VISCOSITY)),
    )

    def formulas(
        self, sums: Mapping[str, Floats], molecules: Molecules, kelvin: Floats
    ) -> dict[str, Floats]:
        atoms = np.bincount(molecules.graphs.molecule, 1 + molecules.graphs.hydrogens)
        boiling = _BASE_TB + sums[TB]
        reduced = 0.584 + 0.965 * sums[TC] - sums[TC] ** 2
        critical = np.where(reduced > 0, boiling / reduced, np.nan)
        exponent = (sums[VISCOSITY] - 597.82) / kelvin + sums["viscosity_b"] - 11.202
        root = 0.113 + 0.0032 * atoms - sums[PC]
        return {
            TB: boiling,
            TC: critical,
            PC: np.where(root > 0, root**-2, np.nan),
            VC: 17.5 + sums[VC],
            TM: _BASE_TM + sums[TM],
            ENTHALPY: (15.3 + sums[ENTHALPY]) * watson(kelvin, boiling, critical),
            VISCOSITY: 1000 * molecules.molar_mass * np.exp(exponent),
        }

    def limits(self, sums: Mapping[str, Floats]) -> list[Flag]:
        high_tb, high_tm = _BASE_TB + sums[TB] > _HIGHEST_TB, _BASE_TM + sums[TM] > _HIGHEST_TM
        overshoot = "Joback's sum overshoots where it gives a {} above {} K".format
        large = sums[TC] > _TURNING_POINT
        turned = "too large for Joback's formula, whose Tb/Tc falls again where the true one rises"
        return [
            *(
                Flag(high_tb, Verdict.OUTSIDE, overshoot("Tb", _HIGHEST_TB), name)
                for name in (TB, TC)
            ),
            Flag(high_tm, Verdict.OUTSIDE, overshoot("Tm", _HIGHEST_TM), TM),
            *(Flag(large, Verdict.OUTSIDE, turned, name) for name in (TC, *self.curves)),
        ]
