"""Stereochemistry as a few linear increments beside the network.

Stereoisomers differ by less than the network's own error. Given stereo features, it spends their
many weights on the errors of the few molecules that have them. An increment is one number, and it
is learnt mostly from the differences between isomers, in which the network's error cancels.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from molgauge_gm.rooted.machine import GraphMachine
from molgauge_structures import Floats, Graphs, Ints
from molgauge_structures.graphs import CIS, LIKE, TRANS, UNLIKE, E, Z

_CONTRAST_WEIGHT = 4
"""A difference between isomers is predicted about this much better than either value."""


def stereo_counts(graphs: Graphs) -> dict[str, Floats]:
    """Count each kind of stereo relation, with its sign, per heavy atom.

    Z, cis and like count 1, and their opposites -1, so an unstated configuration lies halfway.
    A special kind counts on top of the general one, which so stands in where data are few.

    Returns:
        A number for each molecule, for each kind that occurs. Model files store the kinds' names.
    """
    one, other, apart, relation = graphs.stereo.T
    double, ring = np.isin(relation, (E, Z)), np.isin(relation, (CIS, TRANS))
    # Z packs more densely, but E conjugates better; with three substituents, Z says little.
    atom = np.repeat(np.arange(len(graphs.element)), graphs.degree)
    unsaturated = np.bincount(atom, graphs.order > 1) > 0
    conjugated = np.bincount(atom, unsaturated[graphs.neighbour] & (graphs.order == 1)) > 0
    conjugated = double & (conjugated[one] | conjugated[other])
    branched = double & (np.maximum(graphs.degree[one], graphs.degree[other]) > 2)
    kinds = {
        "a double bond": double,
        "a conjugated double bond": conjugated,
        "a branched double bond": branched,
        "a branched, conjugated double bond": branched & conjugated,
        # Cis-1,2, trans-1,3 and cis-1,4 are the isomers that must have an axial substituent.
        "a ring": ring * np.where(apart % 2, 1, -1),
        "positions 1 and 3 of a ring": ring & (apart == 2),
        "distant positions of a ring": ring & (apart > 2),
        "the stereocentres of a chain": np.isin(relation, (LIKE, UNLIKE)),
    }
    sign = np.where(np.isin(relation, (Z, CIS, LIKE)), 1, -1)
    molecule, sizes = graphs.molecule[one], graphs.sizes
    counts = {
        kind: np.bincount(molecule, sign * counted, len(sizes)) / sizes
        for kind, counted in kinds.items()
    }
    return {kind: count for kind, count in counts.items() if count.any()}


def isomer_sets(graphs: Graphs) -> list[Ints]:
    """The molecules of each skeleton that occurs in several stated configurations."""
    stated = np.flatnonzero(graphs.key != graphs.skeleton_key)
    stated = stated[np.argsort(graphs.skeleton_key[stated], kind="stable")]
    _, firsts, sizes = np.unique(graphs.skeleton_key[stated], return_index=True, return_counts=True)
    sets = (stated[first : first + size] for first, size in zip(firsts, sizes, strict=True))
    return [rows for rows in sets if len(rows) > 1 and len(set(graphs.key[rows])) > 1]


class WithIncrements:
    """A machine plus the increments, which are the last parameters.

    After the row of each molecule comes a contrast for each isomer: its distance from the mean of
    its set. The machine gives isomers one value, so only the increments can fit those rows.
    """

    def __init__(
        self, machine: GraphMachine, counts: Mapping[str, Floats], isomers: Sequence[Ints]
    ) -> None:
        self._machine, self._isomers = machine, isomers
        by_molecule = np.reshape([*counts.values()], (len(counts), machine.molecules)).T
        self._design = self.targets(by_molecule)
        self.size = machine.size + len(counts)

    def targets(self, values: Floats) -> Floats:
        """The molecules' values, followed by their contrasts."""
        contrasts = (values[rows] - values[rows].mean(axis=0) for rows in self._isomers)
        return np.concatenate([values, *(_CONTRAST_WEIGHT * each for each in contrasts)])

    def outputs(self, parameters: Floats) -> Floats:
        """What the model gives for each of the `targets`."""
        weights, increments = np.split(parameters, [self._machine.size])
        outputs = self._design @ increments
        outputs[: self._machine.molecules] += self._machine.outputs(weights)
        return outputs

    def jacobian(self, parameters: Floats) -> Floats:
        """Shape (targets, parameters)."""
        machine = self._machine
        by_weight = machine.jacobian(parameters[: machine.size])
        jacobian = np.zeros((len(self._design), self.size), by_weight.dtype)
        jacobian[: machine.molecules, : machine.size] = by_weight
        jacobian[:, machine.size :] = self._design
        return jacobian
