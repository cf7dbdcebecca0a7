"""The built-in descriptors, in the form that the host takes."""

from molgauge import Descriptor
from molgauge_descriptors import DEFINITIONS, GROUPS

DESCRIPTORS = [
    Descriptor(
        definition.name,
        definition.description,
        definition.compute,
        tuple(group for group, names in GROUPS.items() if definition.name in names),
    )
    for definition in DEFINITIONS
]
