"""The `geometrical-fragments` estimator."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from molgauge import Molecules, Training, option
from molgauge_estimators.groups import assignment
from molgauge_estimators.groups.assignment import Groups
from molgauge_estimators.groups.trained import TrainedGroups

_FORM_OF = {
    "refractive_index": "optical per volume",
    "density": "mass over sum",
    "molar_refraction": "sum",
    "polarizability": "sum",
}


@dataclass(frozen=True)
class GeometricalFragmentsOptions:
    per_volume: bool = option(
        False,
        "Divide the sum by the molar volume, for a property that does not grow with the molecule. "
        "Refractive index, density, molar refraction and polarizability have their own forms.",
        title="Divide by the molar volume",
    )


class GeometricalFragments(TrainedGroups):
    """Bouteloup and Mathieu's geometrical fragments: sums over atoms and rings.

    Each heavy atom is a fragment, known by its element, neighbours and hydrogens, and each ring
    adds one more. For the refractive index, (n² - 1)/(n² + 2) = Σ R / Σ V, with the published
    volumes V and fitted refractions R. Density is fitted as the molar mass over a sum, and any
    other property as a sum.
    """

    id = "geometrical-fragments"
    Options = GeometricalFragmentsOptions
    options: GeometricalFragmentsOptions

    def form_name(self, training: Training) -> str:
        per_volume = self.options.per_volume or training.molecules.is_polymer.any()
        return _FORM_OF.get(self.targets[0].name, "per volume" if per_volume else "plain")

    def groups(self, molecules: Molecules) -> Groups:
        graphs = molecules.graphs
        neighbours = graphs.degree + graphs.hydrogens

        def code(atom: int) -> str:
            """Such as `C31a`: three neighbours, one of them hydrogen, and aromatic."""
            numbers = f"{neighbours[atom]}{graphs.hydrogens[atom]}"
            return assignment.symbol(graphs, atom) + numbers + "a" * int(graphs.aromatic[atom])

        found = assignment.by_name(np.arange(len(neighbours)), graphs.environments[0], code)
        rings = defaultdict(list)
        for ring, atoms in assignment.rings(molecules).items():
            size = "R<5" if ring.size < 5 else "R>6" if ring.size > 6 else f"R{ring.size}"
            for name in [size, "aromat"] if ring.aromatic else [size]:
                rings[name].append(atoms)
        return found | {name: assignment.stacked(parts) for name, parts in rings.items()}
