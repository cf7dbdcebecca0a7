"""What an estimator answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from molgauge_structures import Bools, Floats, Ints


class Verdict(IntEnum):
    """How far a prediction can be trusted. Of several verdicts on a row, the worst stands."""

    INSIDE = 0
    BORDERLINE = 1
    OUTSIDE = 2
    REFUSED = 3


@dataclass(frozen=True)
class Refusal:
    """Stands in place of a value, or of a structure, that cannot be given."""

    reason: str
    final: bool = False
    """For a resolver: whether no other should try the text, as when a name is ambiguous."""


@dataclass(frozen=True)
class Flag:
    """A verdict on some rows (a mask, or positions), with the reason that goes into their note.

    With the verdict `INSIDE`, it is only a remark.
    """

    rows: Bools | Ints | list[int]
    verdict: Verdict
    reason: str
    target: str | None = None
    """The name of the one property that it concerns, if not all."""

    def positions(self, count: int) -> Ints:
        return np.arange(count)[self.rows] if len(self.rows) else np.arange(0)


@dataclass(frozen=True)
class Estimates:
    """The full answer for a batch."""

    values: Floats
    """Shape (molecules, targets), or (molecules,) for one target, in the properties' units."""
    spread: Floats | None = None
    """Like `values`, on any scale: larger where the model is less sure. The host calibrates it."""
    flags: Sequence[Flag] = ()
    """Refusals, and the estimator's own domain."""
    details: Mapping[str, Floats] = field(default_factory=dict)
    """Further numbers for each molecule, such as DModX, which `explain` shows."""


type Answer = Estimates | Floats | Sequence[float | Refusal]
