"""Conditions. Each is declared here once; options, keywords and dialogs are made from that."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from molgauge.contract.units import Conversion, pressure_units
from molgauge_structures import Bools, Floats, Ints

STANDARD_CELSIUS = 20.0
ZERO_CELSIUS = 273.15


@dataclass(frozen=True)
class Condition:
    """Something besides the substance on which a property may depend."""

    name: str
    """The keyword in Python, the option on the command line, and the heading of its column."""
    unit: str
    reference: float
    """Its value where none is stated."""
    tolerance: float
    """Values this close count as the same."""
    possible: tuple[float, float]
    usual: tuple[float, float]
    """A column without a unit whose median lies beyond these is probably in another unit."""
    other_units: Mapping[str, Conversion] = field(hash=False)
    headings: str = "(?!)"
    """A pattern for the other headings of its column."""
    symbols: str = "(?!)"
    """A pattern for headings that mean it only when one of its units follows."""

    def differs(self, values: Floats, other: Floats | float) -> Bools:
        return np.asarray(~(np.abs(values - other) <= self.tolerance))

    def converted(self, values: Floats, unit: str | None) -> Floats:
        """From one of its units to the declared one."""
        factor, offset = self.other_units.get(unit or self.unit, (1.0, 0.0))
        return np.asarray(values * factor + offset).round(12)

    def text(self, value: float) -> str:
        return f"{round(value, 6):.5g} {self.unit}"


TEMPERATURE = Condition(
    "temperature",
    "°C",
    STANDARD_CELSIUS,
    tolerance=0.25,
    possible=(-ZERO_CELSIUS, 10_000),
    usual=(-math.inf, 200),
    other_units={"K": (1.0, -ZERO_CELSIUS), "°F": (5 / 9, -160 / 9)},
    headings=r"T|(?i:temp|temperatur|température|temperatura)",
    symbols="t|θ",
)
WAVELENGTH = Condition(
    "wavelength",
    "nm",
    589.3,
    tolerance=0.5,
    possible=(0, math.inf),
    usual=(150, 2500),
    other_units={"µm": (1000.0, 0.0), "Å": (0.1, 0.0)},
    symbols="λ|(?i:lambda|wl)",
)
PRESSURE = Condition(
    "pressure",
    "bar",
    1.01325,
    tolerance=0.002,
    possible=(0, math.inf),
    usual=(0, 5),
    other_units=pressure_units("bar"),
    symbols="[Pp]",
)
CONDITIONS = frozendict({each.name: each for each in (TEMPERATURE, WAVELENGTH, PRESSURE)})


@dataclass(frozen=True)
class Conditions:
    """The conditions of some rows. `conditions["temperature"]` gives a value for each row."""

    count: int
    stated: Mapping[str, Floats] = field(default_factory=dict)
    """By name, in the declared units; NaN where a cell is empty. The others are at reference."""

    def __getitem__(self, name: str) -> Floats:
        if name in self.stated:
            return self.stated[name]
        return np.full(self.count, CONDITIONS[name].reference)

    @property
    def celsius(self) -> Floats:
        return self[TEMPERATURE.name]

    @property
    def kelvin(self) -> Floats:
        return self.celsius + ZERO_CELSIUS

    def take(self, rows: Ints) -> Conditions:
        return Conditions(len(rows), {name: each[rows] for name, each in self.stated.items()})

    def changed(self, **values: Floats | float | None) -> Conditions:
        """The same, but for some conditions. None puts one back to its reference."""
        stated = {**self.stated, **values}.items()
        kept = {name: np.full(self.count, each, float) for name, each in stated if each is not None}
        return Conditions(self.count, kept)

    def off_reference(self, name: str) -> Bools:
        return CONDITIONS[name].differs(self[name], CONDITIONS[name].reference)
