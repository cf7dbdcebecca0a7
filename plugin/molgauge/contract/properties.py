"""Properties and descriptors: the things that are predicted, and predicted from."""

import logging
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from molgauge.contract.estimates import Flag
from molgauge.errors import unknown
from molgauge_structures import Floats, Molecules

STANDARD_CELSIUS = 20.0


@dataclass(frozen=True)
class Property:
    """A physical property. A user's own needs only a name."""

    name: str
    unit: str = ""
    stem: str = ""
    """The start of its column names, which carries the unit; the name by default."""
    conditions: str = ""
    possible: tuple[float, float] = (-math.inf, math.inf)
    """A prediction beyond these limits is withheld, and such a measurement is an error."""
    typical: tuple[float, float] = (-math.inf, math.inf)
    """Where the median of a set of measurements lies, if they are in the right unit."""
    other_units: Mapping[str, tuple[float, float]] = field(default_factory=dict, hash=False)
    """(factor, offset) that bring each other unit to `unit`."""
    polymers: bool = True
    """False if it depends on the size of the molecule, and so means nothing for a repeat unit."""
    varies_with_temperature: bool = False
    default_estimator: str | None = None
    default_polymer_estimator: str | None = None
    check: Callable[[Molecules, Floats], Sequence[Flag]] | None = None
    """Flags the molecules that do not meet `conditions` at the given temperatures (°C)."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "stem", self.stem or self.name)


@dataclass(frozen=True)
class Descriptor:
    """A number computed from a structure."""

    name: str
    description: str
    compute: Callable[[Molecules], Floats | Sequence[float]]
    """One value for each molecule; NaN where it is undefined or would take too long."""
    groups: tuple[str, ...] = ()
    """Names under which it is asked for together with others, such as `rdkit`."""


class Descriptors(Mapping[str, Descriptor]):
    """Every registered descriptor by name. They are listed only once one is needed."""

    def __init__(self, listing: Callable[[], Mapping[str, Descriptor]] = dict) -> None:
        self._listing = listing

    def __getitem__(self, name: str) -> Descriptor:
        return self._listing()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._listing())

    def __len__(self) -> int:
        return len(self._listing())

    def expand(self, names: Sequence[str]) -> list[str]:
        """The names with each group replaced by its members, and nothing twice."""
        expanded: list[str] = []
        for name in names:
            found = [name] if name in self else [n for n, d in self.items() if name in d.groups]
            if not found:
                raise unknown("descriptor", name, self)
            expanded += found
        return list(dict.fromkeys(expanded))

    def matrix(self, molecules: Molecules, names: Sequence[str]) -> Floats:
        """Shape (molecules, descriptors), with NaN where a value is undefined."""
        columns = [
            molecules.cached(("descriptor", n), self._checked(n)) for n in self.expand(names)
        ]
        return np.array(columns).reshape(len(columns), len(molecules)).T

    def _checked(self, name: str) -> Callable[[Molecules], Floats]:
        def compute(molecules: Molecules) -> Floats:
            values = np.asarray(self[name].compute(molecules), dtype=float)
            if values.shape != (len(molecules),):
                raise ValueError(f"it returned {values.size} values, not {len(molecules)}")
            return np.where(np.isfinite(values), values, np.nan)

        return compute


class ForgivingDescriptors(Descriptors):
    """What estimators get: where a descriptor fails it is undefined, and a warning names it."""

    def _checked(self, name: str) -> Callable[[Molecules], Floats]:
        strict = super()._checked(name)

        def compute(molecules: Molecules) -> Floats:
            try:
                return strict(molecules)
            except Exception:
                return one_by_one(molecules.smiles)

        def one_by_one(structures: list[str]) -> Floats:
            values, faults = np.full(len(structures), np.nan), []
            for row, smiles in enumerate(structures):
                try:
                    values[row] = strict(Molecules([smiles]))[0]
                except Exception as error:
                    faults.append(f"{smiles}: {type(error).__name__}: {error}")
            if faults:
                message = "descriptor %s failed on %d of %d molecules, first on %s"
                logging.getLogger("molgauge").warning(
                    message, name, len(faults), len(structures), faults[0]
                )
            return values

        return compute
