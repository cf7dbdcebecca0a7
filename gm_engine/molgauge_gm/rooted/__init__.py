"""The graph machine of Duprat and others: one node function, applied from the leaves to a root."""

from molgauge_gm.rooted.encoding import Encoding, encode
from molgauge_gm.rooted.features import STEREO_FEATURES, feature_matrix
from molgauge_gm.rooted.machine import Weights, ensemble_outputs
from molgauge_gm.rooted.starts import Start, smallest_good_size, train_start

__all__ = [
    "STEREO_FEATURES",
    "Encoding",
    "Start",
    "Weights",
    "encode",
    "ensemble_outputs",
    "feature_matrix",
    "smallest_good_size",
    "train_start",
]
