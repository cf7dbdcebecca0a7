"""The graph machine of Duprat and others: one node function, applied from the leaves to a root."""

from molgauge_gm.rooted.labels import STEREO_LABELS, atom_labels, label_matrix
from molgauge_gm.rooted.machine import GraphMachine, Weights, ensemble_outputs
from molgauge_gm.rooted.starts import Start, smallest_good_size, train_start
from molgauge_gm.rooted.trees import Forest, grow_forest

__all__ = [
    "STEREO_LABELS",
    "Forest",
    "GraphMachine",
    "Start",
    "Weights",
    "atom_labels",
    "ensemble_outputs",
    "grow_forest",
    "label_matrix",
    "smallest_good_size",
    "train_start",
]
