"""The `group-additive` estimator."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from molgauge import Molecules, Training, option
from molgauge_estimators.groups import assignment
from molgauge_estimators.groups.assignment import Groups
from molgauge_estimators.groups.joback import JOBACK_GROUPS
from molgauge_estimators.groups.patterns import Matcher
from molgauge_estimators.groups.trained import TrainedGroups


@dataclass(frozen=True)
class GroupAdditiveOptions:
    form: str = option(
        "auto",
        "plain: a constant and a sum. hoshino: the molar mass over a sum. cai: a mean over the "
        "groups. auto: hoshino for refractive index and density, cai for another property of "
        "polymers, and otherwise plain.",
        title="Form of the equation",
        choices={
            "auto": ("Automatic", "Chosen by the property and the kind of substance."),
            "plain": ("Plain sum", "A constant, and a sum over the groups."),
            "hoshino": ("Hoshino", "The molar mass over a sum."),
            "cai": ("Cai", "A mean over the groups."),
        },
    )


class GroupAdditive(TrainedGroups):
    """A value for each functional group, fitted by least squares to any property.

    The groups are Joback's, and an atom that they leave out is a group of its own. The property is
    a constant plus their sum, or the molar mass over their sum (Hoshino's form), or their mean
    (Cai's form, which for the refractive index gives (n² - 1)/(n² + 2)).
    """

    id = "group-additive"
    Options = GroupAdditiveOptions
    options: GroupAdditiveOptions

    def form_name(self, training: Training) -> str:
        target, form = self.targets[0].name, self.options.form
        if form == "auto" and target in ("refractive_index", "density"):
            form = "hoshino"
        elif form == "auto":
            form = "cai" if training.molecules.is_polymer.any() else "plain"
        mean = "optical mean" if target == "refractive_index" else "mean"
        return {"plain": "plain", "hoshino": "mass over sum", "cai": mean}[form]

    def groups(self, molecules: Molecules) -> Groups:
        graphs = molecules.graphs
        candidates = assignment.find(Matcher(graphs), JOBACK_GROUPS.patterns)
        found, left = assignment.partition(graphs, candidates)
        atoms, name = np.flatnonzero(left), partial(assignment.atom_name, graphs)
        return found | assignment.by_name(atoms, graphs.environments[1, atoms], name)
