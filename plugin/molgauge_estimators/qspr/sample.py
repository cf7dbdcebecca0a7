"""The descriptors of a training set, and what a model remembers of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from molgauge import Descriptors, Flag, MolgaugeError, Training, Verdict
from molgauge_estimators.qspr.pruning import pruned, varies
from molgauge_structures import Floats, Ints

_MOST_UNDEFINED = 0.02
"""A descriptor that is undefined for a larger share of the rows is no candidate for selection."""
_MARGIN = 0.25
"""Beyond its training range by this share of that range, a descriptor is outside the domain."""
_FEWEST_ROWS = 4


class Inputs(NamedTuple):
    """A model's descriptors, each with its place in training."""

    names: list[str]
    mean: Floats
    deviation: Floats
    """Infinite for one that did not vary, which so has no effect."""
    lowest: Floats
    highest: Floats

    def standard(self, matrix: Floats) -> Floats:
        return (matrix - self.mean) / self.deviation

    def flags(self, matrix: Floats) -> Iterator[Flag]:
        for name, values, lowest, highest in zip(
            self.names, matrix.T, self.lowest, self.highest, strict=True
        ):
            yield Flag(np.isnan(values), Verdict.REFUSED, _undefined(name))
            rounding = 1e-9 * max(abs(lowest), abs(highest), 1e-3)
            beyond = np.maximum(lowest - values, values - highest) - rounding
            far = beyond > _MARGIN * (highest - lowest)
            reason = f"beyond the training range of {name}, {lowest:.4g} to {highest:.4g}"
            yield Flag(far, Verdict.OUTSIDE, f"far {reason}")
            yield Flag((beyond > 0) & ~far, Verdict.BORDERLINE, reason)


@dataclass(frozen=True)
class Sample:
    """Descriptors and response for every training row, with the rows that cannot be used."""

    training: Training
    names: list[str]
    values: Floats
    """Shape (all rows, names), with NaN where a descriptor is undefined."""
    responses: Floats
    excluded: Mapping[int, str]
    """Rows that no choice of descriptors brings back, each with the reason."""

    @classmethod
    def of(
        cls,
        training: Training,
        descriptors: Descriptors,
        names: Sequence[str],
        responses: Floats,
        excluded: Mapping[int, str],
    ) -> Sample:
        expanded = descriptors.expand(names)
        values = descriptors.matrix(training.molecules, expanded)
        return cls(training, expanded, values, responses, excluded)

    @property
    def left_out(self) -> dict[int, str]:
        missing = np.isnan(self.values)
        rows = np.flatnonzero(missing.any(axis=1)).tolist()
        return {row: _undefined(self.names[missing[row].argmax()]) for row in rows} | {
            **self.excluded
        }

    @property
    def rows(self) -> Ints:
        """The positions of the usable rows."""
        left_out = self.left_out
        rows = np.setdiff1d(np.arange(len(self.values)), list(left_out))
        if len(rows) < _FEWEST_ROWS:
            causes = "; ".join(list(dict.fromkeys(left_out.values()))[:3]) or "the set is too small"
            raise MolgaugeError(
                f"only {len(rows)} of {len(self.values)} rows can be used: {causes}"
            )
        return rows

    @property
    def matrix(self) -> Floats:
        return self.values[self.rows]

    @property
    def response(self) -> Floats:
        return self.responses[self.rows]

    @property
    def inputs(self) -> Inputs:
        matrix = self.matrix
        _check_variation(varies(matrix).any(), self.response)
        deviation = np.where(varies(matrix), matrix.std(axis=0), np.inf)
        return Inputs(self.names, matrix.mean(axis=0), deviation, matrix.min(0), matrix.max(0))

    def folds(self, count: int) -> Ints:
        """At least two folds of the usable rows, and at most `count`."""
        molecules = self.training.molecules.take(self.rows)
        fold_of = replace(self.training, molecules=molecules).folds(count)
        if not fold_of.any():
            raise MolgaugeError("every usable row holds the same molecule")
        return fold_of

    def only(self, columns: Sequence[int] | Ints) -> Sample:
        """With fewer descriptors, and so perhaps with more usable rows."""
        names = [self.names[column] for column in columns]
        return replace(self, names=names, values=self.values[:, np.asarray(columns, int)])

    def candidates(self, collinear: float) -> Sample:
        """Without the descriptors that are often undefined, near-constant, or twins of another."""
        missing = np.isnan(np.delete(self.values, list(self.excluded), axis=0))
        defined = np.flatnonzero(missing.sum(axis=0) <= _MOST_UNDEFINED * len(missing))
        if not len(defined):
            raise MolgaugeError("every descriptor is undefined for too many of the molecules")
        pool = self.only(defined)
        kept = pruned(pool.matrix, pool.response, collinear)
        _check_variation(len(kept) > 0, pool.response)
        return pool.only(kept)


def _undefined(name: str) -> str:
    return f"the descriptor {name} is undefined for it"


def _check_variation(descriptors_vary: bool | np.bool_, response: Floats) -> None:
    if not descriptors_vary:
        raise MolgaugeError("the descriptors hardly vary among the training molecules")
    if not np.ptp(response):
        raise MolgaugeError("every usable row has the same value")
