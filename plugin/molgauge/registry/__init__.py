"""What is installed: plugins, and the estimators, models, descriptors and properties they bring."""

from molgauge.registry.listing import LISTINGS
from molgauge.registry.registry import Registry, Shipped

__all__ = ["LISTINGS", "Registry", "Shipped"]
