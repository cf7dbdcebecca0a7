"""A batch of molecules as a graph machine reads it."""

from typing import NamedTuple

from molgauge_gm.rooted.features import atom_features
from molgauge_gm.rooted.stereo import isomer_sets, stereo_counts
from molgauge_gm.rooted.trees import Forest, grow_forest
from molgauge_structures import Bools, Floats, Graphs, Ints


class Encoding(NamedTuple):
    """The trees, the atom features and the stereochemistry of a batch."""

    forest: Forest
    features: dict[str, Ints]
    """The atoms that have each feature."""
    stereo_counts: dict[str, Floats]
    """For each kind of stereo increment that occurs, what multiplies it in each molecule."""
    isomers: list[Ints]
    """The sets of molecules that differ only in what the increments describe."""


def encode(graphs: Graphs, roots: Bools | None, *, bonding: bool, increments: bool) -> Encoding:
    """Turn molecules into trees with features.

    Args:
        graphs: Connected molecules.
        roots: The atoms that are preferred as roots, if any.
        bonding: Whether rings and multiple bonds are atom features.
        increments: Whether stereochemistry goes into increments, so that the trees and their
            features are blind to it. If not, it is an atom feature, as in the paper.

    Returns:
        All that training and prediction need to know of the molecules.

    >>> from molgauge_structures import Molecules
    >>> butenes = Molecules.parse(["C/C=C/C", "CC=CC"]).graphs
    >>> encode(butenes, None, bonding=True, increments=True).stereo_counts
    {'a double bond': array([-0.25,  0.  ])}
    """
    forest = grow_forest(graphs, roots, stereo=not increments)
    features = atom_features(graphs, bonding=bonding, stereo=not increments)
    if not increments or not len(graphs.stereo):
        return Encoding(forest, features, {}, [])
    return Encoding(forest, features, stereo_counts(graphs), isomer_sets(graphs))
