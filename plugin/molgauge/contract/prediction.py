"""A property's values for some rows, with their intervals, verdicts and reasons."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from molgauge.contract.estimates import Flag, Verdict
from molgauge_structures import Bools, Floats, Ints

type Objects = NDArray[Any]


class Neighbour(NamedTuple):
    """A measured molecule that resembles the one predicted."""

    smiles: str
    similarity: float
    measured: float
    held_out: float
    """What the model said of it when it was left out of training."""
    celsius: float
    """Of the measurement; NaN if the property does not depend on temperature."""


@dataclass(frozen=True)
class Prediction:
    """One property of some rows. Every array has an entry for each row; unknown numbers are NaN."""

    values: Floats
    low: Floats
    high: Floats
    """With `low`, the 95 % interval."""
    verdicts: Ints
    reasons: Objects
    """Tuples of text: why a row is not inside, and remarks. For a refusal, only its cause."""
    estimators: Objects
    """The id of the estimator that answered."""
    in_training: Bools
    is_trained: Bools
    """False where `in_training` is unknown, as it is for a published method."""
    measured: Floats
    """A measurement at the row's conditions. It has no part in `values`."""
    sources: Objects
    neighbours: Objects
    """Tuples of `Neighbour`, nearest first."""
    details: dict[str, Floats] = field(default_factory=dict)

    @classmethod
    def of(
        cls, values: ArrayLike, low: ArrayLike = np.nan, high: ArrayLike = np.nan, **others: Any
    ) -> Prediction:
        """From values and perhaps their intervals. Every row is inside until it is flagged."""
        values = np.array(values, float)
        count = len(values)
        blank: dict[str, Any] = {
            "verdicts": np.zeros(count, int),
            "reasons": _filled(count, ()),
            "estimators": _filled(count, None),
            "in_training": np.zeros(count, bool),
            "is_trained": np.zeros(count, bool),
            "measured": np.full(count, np.nan),
            "sources": _filled(count, None),
            "neighbours": _filled(count, ()),
        }
        return cls(
            values, np.full(count, low, float), np.full(count, high, float), **blank | others
        )

    @classmethod
    def assembled(cls, count: int, pieces: Sequence[tuple[Ints, Prediction]]) -> Prediction:
        """From predictions for some of the rows each. Of several for one row, the last stands."""
        if len(pieces) == 1 and np.array_equal(pieces[0][0], np.arange(count)):
            return pieces[0][1]
        whole = cls.of(np.full(count, np.nan))
        for rows, piece in pieces:
            for name, array in piece._arrays().items():
                getattr(whole, name)[rows] = array
            for name, array in piece.details.items():
                whole.details.setdefault(name, np.full(count, np.nan))[rows] = array
        return whole

    def __len__(self) -> int:
        return len(self.values)

    @property
    def refused(self) -> Bools:
        return np.asarray(self.verdicts == Verdict.REFUSED)

    @property
    def domains(self) -> Objects:
        """The verdicts as words."""
        return np.array([each.name.lower() for each in Verdict], object)[self.verdicts]

    @property
    def notes(self) -> Objects:
        """Each row's reasons as one text, or None."""
        return np.array(["; ".join(each) or None for each in self.reasons.tolist()], object)

    def take(self, rows: Ints) -> Prediction:
        arrays: dict[str, Any] = {name: array[rows] for name, array in self._arrays().items()}
        return Prediction(**arrays, details={n: each[rows] for n, each in self.details.items()})

    def converted(self, factor: Floats | float, offset: Floats | float = 0) -> Prediction:
        """With each value and its interval times a positive factor, plus an offset."""
        values, low, high = (each * factor + offset for each in (self.values, self.low, self.high))
        return replace(self, values=values, low=low, high=high)

    def flagged(self, flags: Iterable[Flag]) -> Prediction:
        """With more verdicts and reasons. A refusal empties the value and the interval."""
        verdicts, reasons = self.verdicts.copy(), self.reasons.copy()
        for flag in sorted(flags, key=lambda flag: -flag.verdict):
            rows = flag.positions(len(self))
            if len(rows := rows[verdicts[rows] != Verdict.REFUSED]):
                verdicts[rows] = np.maximum(verdicts[rows], flag.verdict)
                reason = _filled(1, (flag.reason,))
                is_refusal = flag.verdict == Verdict.REFUSED
                reasons[rows] = reason if is_refusal else reasons[rows] + reason
        emptied = self.converted(np.where(verdicts == Verdict.REFUSED, np.nan, 1))
        return replace(emptied, verdicts=verdicts, reasons=reasons)

    def _arrays(self) -> dict[str, Objects]:
        return {name: array for name, array in vars(self).items() if name != "details"}


def _filled(count: int, entry: object) -> Objects:
    array = np.empty(count, object)
    array.fill(entry)
    return array
