"""The `constantinou-gani` estimator."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from molgauge import Molecules, option
from molgauge_estimators.groups import assignment
from molgauge_estimators.groups.assignment import Groups
from molgauge_estimators.groups.patterns import Matcher
from molgauge_estimators.groups.published import (
    CYCLIC_ESTERS,
    DENSITY,
    ENTHALPY,
    OMEGA,
    PC,
    TB,
    TC,
    TM,
    VC,
    Curve,
    PublishedMethod,
    WeakSpot,
    watson,
)
from molgauge_estimators.groups.table import GroupTable
from molgauge_structures import Floats

FIRST_ORDER = GroupTable("constantinou_gani_first_order")
SECOND_ORDER = GroupTable("constantinou_gani_second_order")

_VOLUME = "liquid_volume"
_FITTED_KELVIN = 298.15
_RACKETT_Z = 0.26
"""Typical of organic liquids. The acentric factor could refine it, but many groups lack one."""


@dataclass(frozen=True)
class ConstantinouGaniOptions:
    second_order: bool = option(
        True,
        "Add the second-order groups, which tell isomers apart.",
        after_training=True,
        title="Second-order groups",
    )


class ConstantinouGani(PublishedMethod):
    """Constantinou and Gani's group contributions (1994, 1995), with their published values.

    78 first-order groups cover the molecule, and 43 second-order groups correct for branching,
    rings and neighbouring functions. Their sums give the melting and boiling points, the critical
    temperature, pressure and volume, and the acentric factor. They also give the enthalpy of
    vaporization and the density at 25 °C, which Watson's and Rackett's equations take to other
    temperatures.
    A molecule with an atom that no group covers is refused.
    """

    id = "constantinou-gani"
    title = "Constantinou-Gani"
    predicts = (TB, TC, PC, OMEGA, VC, TM, ENTHALPY, DENSITY)
    Options = ConstantinouGaniOptions
    options: ConstantinouGaniOptions
    table = FIRST_ORDER
    curves = frozendict(
        {ENTHALPY: Curve((ENTHALPY, TC), 0.3, 0.8), DENSITY: Curve((_VOLUME, TC), 0.3, 0.9)}
    )
    weak_spots = (
        CYCLIC_ESTERS,
        WeakSpot(
            "fluorine on a carbon with another halogen",
            "F[#6][F,Cl,Br,I]",
            (TB, TC, PC, OMEGA, ENTHALPY),
        ),
        WeakSpot("fused pyridines", "[$(n:c(:c):c),$(n:c:c(:c):c)]", (TB, TC, PC, OMEGA)),
        WeakSpot("phenols", "[OX2H1]a", (ENTHALPY,)),
    )

    def formulas(
        self, sums: Mapping[str, Floats], molecules: Molecules, kelvin: Floats
    ) -> dict[str, Floats]:
        root, critical = sums[PC] + 0.10022, 181.128 * np.log(sums[TC])
        volume = 1000 * (sums[_VOLUME] + 0.01211) * _rackett(kelvin, critical)
        return {
            TB: 204.359 * np.log(sums[TB]),
            TC: critical,
            PC: np.where(root > 0, root**-2 + 1.3705, np.nan),
            OMEGA: 0.4085 * np.log(sums[OMEGA] + 1.1507) ** (1 / 0.5050),
            VC: 1000 * (sums[VC] - 0.00435),
            TM: 102.425 * np.log(sums[TM]),
            ENTHALPY: (sums[ENTHALPY] + 6.829) * watson(kelvin, _FITTED_KELVIN, critical),
            DENSITY: molecules.molar_mass / volume,
        }

    def corrections(self, molecules: Molecules, matcher: Matcher) -> dict[GroupTable, Groups]:
        if not self.options.second_order:
            return {}
        return {SECOND_ORDER: second_order_groups(molecules, matcher)}


def _rackett(kelvin: Floats, critical: Floats) -> Floats:
    """The liquid's volume at a temperature, over that at 25 °C."""
    there, fitted = ((1 - each / critical) ** (2 / 7) for each in (kelvin, _FITTED_KELVIN))
    return np.asarray(_RACKETT_Z ** (there - fitted))


def second_order_groups(molecules: Molecules, matcher: Matcher) -> Groups:
    """Every occurrence of the second-order groups, which may overlap."""
    found = assignment.find(matcher, SECOND_ORDER.patterns)
    for ring, atoms in assignment.rings(molecules).items():
        name = f"{ring.size}-membered ring"
        if name in SECOND_ORDER.patterns and not ring.aromatic:
            found[name] = atoms
    return found
