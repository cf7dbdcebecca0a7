"""Finding wrong measurements: by held-out residuals, repeats that disagree, and wrong units."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
lazy import pandas as pd

from molgauge.columns import Columns, prefixed
from molgauge.prediction import ModelSource
from molgauge.validation.dataset import Dataset
from molgauge.validation.expectations import SUSPECT, Expectations, expectations
from molgauge.validation.readings import Readings
from molgauge.workers import Workers
from molgauge_structures import Floats, Ints

__all__ = ["SUSPECT", "Audit", "audit_rows"]

_IMPOSSIBLE = 1000.0


@dataclass(frozen=True, eq=False)
class Audit:
    """Arrays and lists have an entry for each row of the table."""

    judge: str
    """The model from which the expected values come."""
    notes: list[str]
    scores: Floats = field(repr=False)
    """Larger is more suspect: in robust standard deviations. NaN for a row not checked."""
    remarks: list[str | None] = field(repr=False)
    smiles: list[str | None] = field(repr=False)
    measured: Floats = field(repr=False)
    expected: Floats = field(repr=False)
    proposed: Floats = field(repr=False)
    """The value after mending a slip of unit or decimal point, in the column's unit; else NaN."""
    dataset: Dataset = field(repr=False)
    settings: dict[str, Any] = field(repr=False)
    """The seed, and the options that were given."""

    def __str__(self) -> str:
        return (
            f"{len(self.scores):,} row{'s' * (len(self.scores) != 1)}: {len(self.suspects):,} "
            f"suspect (a score of {SUSPECT:g} or more), {np.isnan(self.scores).sum():,} not "
            f"checked. Judged by {self.judge}, whose median error is "
            f"{self.dataset.scale.error_text(self.typical_error)}"
        )

    @property
    def typical_error(self) -> float:
        """On the property's scale."""
        scale = self.dataset.scale
        return float(np.nanmedian(np.abs(scale(self.measured) - scale(self.expected))))

    @property
    def suspects(self) -> Ints:
        """The rows, counting from 0, that score `SUSPECT` or more: the worst first."""
        return np.argsort(-self.scores, kind="stable")[: (self.scores >= SUSPECT).sum()]

    @property
    def remarked(self) -> list[int]:
        """The other rows that have a note, by falling score and then those not checked."""
        order = np.argsort(-self.scores, kind="stable")[len(self.suspects) :]
        return [row for row in order.tolist() if self.remarks[row]]

    def columns(self) -> Columns:
        """What is appended to the user's table."""
        return _columns(self.dataset.table.names, self.scores, self.remarks)

    def frame(self) -> pd.DataFrame:
        """The user's table, with `audit_score` and `audit_note`."""
        return self.dataset.table.frame_with(self.columns())

    @staticmethod
    def empty_columns(taken: Collection[Any] = ()) -> Columns:
        return _columns(taken, np.zeros(0), [])


def audit_rows(
    dataset: Dataset,
    estimator: str | None,
    model: ModelSource | None,
    options: Mapping[str, Any] | None,
    seed: int,
    workers: Workers,
) -> Audit:
    readings = Readings(dataset)
    judged = expectations(readings, estimator, model, options, seed, workers)
    from_repeats, repeats = _repeats(readings, judged)
    residual = readings.errors(judged.values) / judged.deviation
    with_repeats = np.hypot(np.nan_to_num(residual), from_repeats / judged.deviation)
    scores = np.where(from_repeats > 0, with_repeats, residual)
    scores = np.where(readings.is_possible, scores, np.fmax(scores, _IMPOSSIBLE)).round(2)
    columns = np.full((4, dataset.count), np.nan)
    columns[:3, readings.rows] = scores, readings.values, judged.values
    columns[3, readings.rows[list(judged.slips)]] = [s.proposed for s in judged.slips.values()]
    smiles = np.full(dataset.count, None, object)
    smiles[readings.rows] = readings.data.molecules.smiles
    return Audit(
        judged.judge,
        [*dataset.measurements.remarks, *judged.notes],
        scores=columns[0],
        remarks=_remarks(readings, judged, scores, repeats),
        smiles=smiles.tolist(),
        measured=columns[1],
        expected=columns[2],
        proposed=columns[3],
        dataset=dataset,
        settings={"seed": seed, **(options or {})},
    )


def _remarks(
    readings: Readings, judged: Expectations, scores: Floats, repeats: Mapping[int, str]
) -> list[str | None]:
    dataset, unused = readings.dataset, readings.dataset.unused
    remarks = {row: f"not checked: {reason}" for row, reason in unused.items()}
    for entry, row in enumerate(readings.rows.tolist()):
        parts = [unused.get(row)]
        if refusal := judged.refusals.get(entry):
            parts.append(f"not checked: {refusal}" if np.isnan(scores[entry]) else refusal)
        elif scores[entry] >= SUSPECT:
            expected = readings.as_written(judged.values[entry])
            parts.append(f"the model expects {expected:.5g} {dataset.unit}".rstrip())
        if slip := judged.slips.get(entry):
            proposed = f"{slip.proposed:.6g} {dataset.unit}".rstrip()
            parts.append(f"it fits if {slip.cause}, and should then read {proposed}")
        parts.append(repeats.get(entry))
        remarks[row] = "; ".join(filter(None, parts))
    return [remarks[row] or None for row in range(dataset.count)]


def _repeats(readings: Readings, judged: Expectations) -> tuple[Floats, dict[int, str]]:
    """How far each value lies from the median of its repeats, and with whom it disagrees.

    A value that is impossible or in a wrong unit casts no doubt on the others.
    """
    credible = readings.is_possible
    credible[list(judged.slips)] = False
    entries_of = defaultdict(list)
    for entry, repeat in enumerate(readings.data.repeats.tolist()):
        entries_of[repeat].append(entry)
    deviation, remarks = np.zeros(len(readings.rows)), {}
    for entries in (np.array(each) for each in entries_of.values() if len(each) > 1):
        values, scaled = readings.values[entries], readings.scaled[entries]
        if credible[entries].any():
            deviation[entries] = np.abs(scaled - np.median(scaled[credible[entries]]))
        ends = entries[[values.argmin(), values.argmax()]]
        for entry in entries.tolist() if np.ptp(values) else ():
            other = ends[np.abs(readings.values[ends] - readings.values[entry]).argmax()]
            remarks[entry] = (
                f"row {readings.rows[other] + 1} gives {readings.written[other]:.7g} "
                "for the same molecule or its mirror image"
            )
    return deviation, remarks


def _columns(taken: Collection[Any], scores: Floats, notes: list[str | None]) -> Columns:
    by_suffix: Columns = {"_score": scores, "_note": np.array(notes, object)}
    return prefixed(["audit"], by_suffix, taken)
