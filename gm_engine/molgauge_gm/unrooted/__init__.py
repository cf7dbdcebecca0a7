"""The unrooted graph machine: every atom is a root, and no ring is cut."""

from molgauge_gm.unrooted.batches import Inputs
from molgauge_gm.unrooted.head import EXTENSIVE, INTENSIVE, LOGARITHMIC
from molgauge_gm.unrooted.network import Network
from molgauge_gm.unrooted.readout import Readout
from molgauge_gm.unrooted.training import Schedule, trained

__all__ = [
    "EXTENSIVE",
    "INTENSIVE",
    "LOGARITHMIC",
    "Inputs",
    "Network",
    "Readout",
    "Schedule",
    "trained",
]
