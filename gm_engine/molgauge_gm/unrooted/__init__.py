"""The unrooted graph machine: every atom is a root, and no ring is cut."""

from molgauge_gm.unrooted.batches import Featurised
from molgauge_gm.unrooted.head import EXTENSIVE, INTENSIVE, LOGARITHMIC, SHAPED
from molgauge_gm.unrooted.network import Network, Size
from molgauge_gm.unrooted.observations import Observations
from molgauge_gm.unrooted.trainer import Schedule, Trainer

__all__ = [
    "EXTENSIVE",
    "INTENSIVE",
    "LOGARITHMIC",
    "SHAPED",
    "Featurised",
    "Network",
    "Observations",
    "Schedule",
    "Size",
    "Trainer",
]
