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
    OMEGA,
    PC,
    TB,
    TC,
    GroupTable,
    PublishedMethod,
)
from molgauge_structures import Floats, Graphs

FIRST_ORDER = GroupTable("constantinou_gani_first_order")
SECOND_ORDER = GroupTable("constantinou_gani_second_order")


@dataclass(frozen=True)
class ConstantinouGaniOptions:
    second_order: bool = option(
        True, "Add the second-order groups, which tell isomers apart.", after_training=True
    )


class ConstantinouGani(PublishedMethod):
    """Constantinou and Gani's group contributions (1994, 1995), with their published values.

    78 first-order groups cover the molecule, and 43 second-order groups correct for branching,
    rings and neighbouring functions. With S the sum: Tb = 204.359 ln S, Tc = 181.128 ln S,
    Pc = (S + 0.10022)⁻² + 1.3705, and the acentric factor is 0.4085 [ln(S + 1.1507)]^(1/0.505).
    A molecule with an atom that no group covers is refused.
    """

    id = "constantinou-gani"
    title = "Constantinou-Gani"
    predicts = (TB, TC, PC, OMEGA)
    Options = ConstantinouGaniOptions
    options: ConstantinouGaniOptions
    table = FIRST_ORDER
    weak_spots = CYCLIC_ESTERS | {
        "fluorine on a carbon with another halogen": "F[#6][F,Cl,Br,I]",
        "fused pyridines": "[$(n:c(:c):c),$(n:c:c(:c):c)]",
    }

    def formulas(self, sums: Mapping[str, Floats], graphs: Graphs) -> dict[str, Floats]:
        root = sums[PC] + 0.10022
        return {
            TB: 204.359 * np.log(sums[TB]),
            TC: 181.128 * np.log(sums[TC]),
            PC: np.where(root > 0, root**-2 + 1.3705, np.nan),
            OMEGA: 0.4085 * np.log(sums[OMEGA] + 1.1507) ** (1 / 0.5050),
        }

    def corrections(self, molecules: Molecules, matcher: Matcher) -> dict[GroupTable, Groups]:
        if not self.options.second_order:
            return {}
        return {SECOND_ORDER: second_order_groups(molecules, matcher)}


def second_order_groups(molecules: Molecules, matcher: Matcher) -> Groups:
    found = assignment.find(matcher, SECOND_ORDER.patterns)
    for ring, atoms in assignment.rings(molecules).items():
        name = f"{ring.size}-membered ring"
        if name in SECOND_ORDER.patterns and not ring.aromatic:
            found[name] = atoms
    return found
