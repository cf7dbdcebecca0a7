"""What is installed: plugins, and the estimators, models, descriptors and properties they bring."""

from molgauge.registry.listing import LISTINGS
from molgauge.registry.registry import BUILT_IN, Registry, Shipped

__all__ = ["BUILT_IN", "LISTINGS", "Registry", "Shipped"]
