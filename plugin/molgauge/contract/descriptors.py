"""Descriptors: numbers that are computed from a structure."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from molgauge.contract.faults import apart, by_halves
from molgauge.errors import unknown
from molgauge_structures import Floats, Molecules


@dataclass(frozen=True)
class Descriptor:
    """A number computed from a structure."""

    name: str
    description: str
    compute: Callable[[Molecules], Floats | Sequence[float]]
    """One value for each molecule; NaN where it is undefined or would take too long."""
    groups: tuple[str, ...] = ()
    """Names under which it is asked for together with others, such as `rdkit`."""
    learnt: bool = False
    """Whether a fitted model computes it, so that a new release may change its values.

    A model that uses it then stores a few of them, and refuses to run once they differ.
    """


class Descriptors(Mapping[str, Descriptor]):
    """Every registered descriptor by name. They are listed only once one is needed."""

    def __init__(self, listing: Callable[[], Mapping[str, Descriptor]] = dict) -> None:
        self._listing = listing
        self.used: set[str] = set()
        """The names that `matrix` has been asked for."""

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
        self.used.update(names := self.expand(names))
        columns = [molecules.cached(("descriptor", n), self._checked(n)) for n in names]
        return np.array(columns).reshape(len(columns), len(molecules)).T

    def attempt(self, molecules: Molecules, name: str) -> tuple[Floats, dict[int, str]]:
        """One descriptor's values, with NaN and the error for each molecule that it fails on."""
        compute, values = self._checked(name), np.full(len(molecules), np.nan)
        pieces, faults = by_halves(lambda rows: compute(apart(molecules, rows)), len(molecules))
        for rows, piece in pieces:
            values[rows] = piece
        return values, faults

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
        def compute(molecules: Molecules) -> Floats:
            values, faults = Descriptors(self._listing).attempt(molecules, name)
            for row, fault in list(faults.items())[:1]:
                logging.getLogger("molgauge").warning(
                    "descriptor %s failed on %d of %d molecules, first on %s: %s",
                    *(name, len(faults), len(molecules), molecules.smiles[row], fault),
                )
            return values

        return compute
