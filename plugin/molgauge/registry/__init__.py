"""What is installed: plugins, and the estimators, models, descriptors and properties they bring."""

from molgauge.registry.listing import LISTINGS
from molgauge.registry.registry import BUILT_IN, DEFAULT_PROPERTY, Registry, Shipped

__all__ = ["BUILT_IN", "DEFAULT_PROPERTY", "LISTINGS", "Registry", "Shipped"]
