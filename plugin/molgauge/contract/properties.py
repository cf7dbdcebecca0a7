"""Properties: the things that are predicted."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from molgauge.contract.components import Check, MixingRule, Relation
from molgauge.contract.conditions import TEMPERATURE
from molgauge.contract.units import Conversion, find_unit, in_names


@dataclass(frozen=True)
class Property:
    """A physical property, with the rules that the host enforces for every estimator.

    A user's own needs only a name.

    >>> Property("flash_point", "K", "flash_point_K").label
    'flash point (K)'
    """

    name: str
    unit: str = ""
    stem: str = ""
    """The start of its column names, which carries the unit; the name by default."""
    conditions: str = ""
    """In words, for the reader."""
    possible: tuple[float, float] = (-math.inf, math.inf)
    """A prediction beyond these limits is withheld, and such a measurement is an error."""
    typical: tuple[float, float] = (-math.inf, math.inf)
    """Where the median of a set of measurements lies, if they are in the right unit."""
    other_units: Mapping[str, Conversion] = field(default_factory=dict, hash=False)
    """(factor, offset) that bring each other unit to `unit`."""
    polymers: bool = True
    """False if it depends on the size of the molecule, and so means nothing for a repeat unit."""
    varies_with_temperature: bool = False
    default_estimator: str | None = None
    title: str = ""
    """Its name in menus; made from the name by default."""
    aliases: tuple[str, ...] = ()
    """Other names by which it can be asked for."""
    logarithmic: bool = False
    """Whether it is positive and spans decades, so that it is fitted as its logarithm."""
    scales_with_mass: bool = False
    """Whether a heavier isotope raises it in proportion, as it does a density."""
    relations: Mapping[str, Relation | None] = field(default_factory=dict, hash=False)
    """The conditions that it depends on besides temperature, by name.

    Each has the relation that leads from its reference value to any other, or None if no other
    can be answered.
    """
    derived: tuple[str, Relation] | None = None
    """If no estimator predicts it: the property that it follows from, and the relation."""
    check: Check | None = None
    mixing: MixingRule | None = None
    """Without one, blends are refused."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "stem", self.stem or self.name)
        object.__setattr__(self, "title", self.title or self.name.replace("_", " "))

    @property
    def label(self) -> str:
        """Such as `boiling point (K)`."""
        return f"{self.title} ({self.unit})" if self.unit else self.title

    @property
    def depends_on(self) -> list[str]:
        """The names of its conditions."""
        return [TEMPERATURE.name] * self.varies_with_temperature + list(self.relations)

    def is_called(self, text: str, aliases: bool = True) -> bool:
        """Whether a text is its name, its stem or an alias, whatever the case and spacing."""
        names = self.name, self.stem, *(self.aliases if aliases else ())
        return _folded(text) in map(_folded, names)

    def is_same(self, other: Property) -> bool:
        """A stored property is not the declared one merely by having its name."""
        return (self.name, self.stem, self.unit) == (other.name, other.stem, other.unit)

    def conversion(self, unit: str) -> Conversion | None:
        """(factor, offset) from a unit, however it is typed, if it is one of the property's."""
        found = find_unit(unit, self.unit, self.other_units)
        return None if found is None else self.other_units.get(found, (1.0, 0.0))

    def in_unit(self, unit: str) -> Property:
        """The same under another of its units, with a stem to match."""
        found = find_unit(unit, self.unit, self.other_units)
        if found in (None, self.unit):
            return self
        return replace(self, unit=found, stem=f"{self.name}_{in_names(found)}", other_units={})


def _folded(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lower())
