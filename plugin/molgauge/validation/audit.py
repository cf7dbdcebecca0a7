"""Finding wrong measurements: by held-out residuals, repeats that disagree, and wrong units."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from molgauge.contract import MolgaugeError
from molgauge.inputs import free_prefix
from molgauge.prediction import ModelSource, Predictor, Rows
from molgauge.prediction.choosing import DEFAULT_PROPERTY
from molgauge.prediction.columns import Columns
from molgauge.tables import numbers
from molgauge.training.units import conversion
from molgauge.validation.dataset import Dataset
from molgauge.validation.method import Method, assess, model_of
from molgauge.validation.seen import seen_by
from molgauge.workers import Workers
from molgauge_structures import Bools, Floats, Ints, Molecules

SUSPECT = 5.0
"""The score from which a row is called suspect."""
_IMPOSSIBLE = 1000.0
_NORMAL_MEDIAN = 0.6745  # of |x| for a standard normal x
_MUCH_CLOSER = 5
_SLIPS = (10.0, 0.1, 100.0, 0.01, 1000.0, 0.001, 1e4, 1e-4)


@dataclass(frozen=True, eq=False)
class Audit:
    """Arrays and lists have an entry for each row of the table."""

    estimator: str
    typical_error: float
    scores: Floats = field(repr=False)
    """Larger is more suspect: in robust standard deviations. NaN for a row not checked."""
    remarks: list[list[str]] = field(repr=False)
    smiles: list[str | None] = field(repr=False)
    measured: Floats = field(repr=False)
    expected: Floats = field(repr=False)
    dataset: Dataset = field(repr=False)

    def __str__(self) -> str:
        return (
            f"{len(self.scores):,} rows: {(self.scores >= SUSPECT).sum():,} suspect (a score of "
            f"{SUSPECT:g} or more), {np.isnan(self.scores).sum():,} not checked"
        )

    def columns(self) -> Columns:
        notes = ["; ".join(remarks) or None for remarks in self.remarks]
        return _columns(self.dataset.sheet.names, self.scores, notes)

    @staticmethod
    def empty_columns(taken: Collection[Any] = ()) -> Columns:
        return _columns(taken, np.zeros(0), [])


def audit_rows(
    dataset: Dataset,
    estimator: str | None = None,
    options: Mapping[str, Any] | None = None,
    *,
    model: ModelSource | None = None,
    seed: int = 0,
    workers: Workers | None = None,
) -> Audit:
    """Each value is judged by a model of the other molecules, or by a fitted `model`."""
    if estimator and model:
        raise MolgaugeError("give an estimator to train or a fitted model, not both")
    target, registry, workers = dataset.measured_property, dataset.registry, workers or Workers(1)
    cells = _Cells.of(dataset)
    predictor = None
    if model:
        predictor = Predictor(target.name, model, options=options, registry=registry)
    default = target.default_estimator or registry.property(DEFAULT_PROPERTY).default_estimator
    method = Method(estimator or str(default), options, seed, registry)

    def judged(trusted: Bools) -> _Judgement:
        if predictor:
            return _judged(cells, predictor, is_own=False)
        data = dataset.measurements
        own = method.fit(data.take(np.isin(data.rows, cells.rows[trusted])), True, workers)
        return _judged(cells, own, method.learns)

    judgement = judged(cells.is_possible)
    if judgement.wrong_units and not predictor and method.learns:
        # Such gross errors drag their neighbours' expected values with them.
        others = ~np.isin(np.arange(len(cells.rows)), list(judgement.wrong_units))
        judgement = judged(cells.is_possible & others)
    return _audit(dataset, cells, judgement)


@dataclass(frozen=True)
class _Cells:
    """The rows with a structure and a number, even one that is too wrong to train on."""

    dataset: Dataset
    rows: Ints
    molecules: Molecules
    written: Floats
    values: Floats
    """In the property's unit."""

    @classmethod
    def of(cls, dataset: Dataset) -> "_Cells":
        parsed = Rows.parse(dataset.sheet.structures(dataset.structure_column))
        written = numbers(dataset.sheet.cells(dataset.target), dataset.target)[0][parsed.row_of]
        target = dataset.measured_property
        kept = np.isfinite(written) & (target.polymers | ~parsed.molecules.is_polymer)
        factor, offset = conversion(target, dataset.unit) or (1.0, 0.0)
        written, molecules = written[kept], parsed.molecules.take(kept)
        return cls(dataset, parsed.row_of[kept], molecules, written, written * factor + offset)

    @property
    def is_possible(self) -> Bools:
        return np.isin(self.rows, self.dataset.measurements.rows)

    def other_readings(self) -> dict[str, Floats]:
        """The values as they would be under each mistake."""
        target = self.dataset.measured_property
        units = {target.unit: (1.0, 0.0), **target.other_units}
        return {
            **{f"it fits if it is in {n}": self.written * f + o for n, (f, o) in units.items()},
            **{f"it fits if multiplied by {f:g}": self._scaled(f) for f in _SLIPS},
        }

    def _scaled(self, slip: float) -> Floats:
        factor, _ = conversion(self.dataset.measured_property, self.dataset.unit) or (1.0, 0.0)
        return self.values + (slip - 1) * factor * self.written


@dataclass(frozen=True)
class _Judgement:
    estimator: str
    expected: Floats
    scale: Floats
    """The robust standard deviation of a sound row's residual, larger for unusual molecules."""
    remarks: dict[int, str]
    wrong_units: dict[int, str]


def _judged(cells: _Cells, predictor: Predictor, is_own: bool) -> _Judgement:
    molecules, target = cells.molecules, cells.dataset.measured_property
    model, answer = model_of(predictor, molecules.is_polymer.all()), assess(predictor, molecules)
    expected, seen = answer.values, seen_by(predictor, molecules)
    remarks = {int(row): answer.reasons[row][0] for row in np.flatnonzero(np.isnan(expected))}
    if evidence := model.evidence.get(target.name):
        held_out = dict(zip(evidence.examples.smiles, evidence.examples.held_out, strict=True))
        for row in np.flatnonzero(seen & np.isfinite(expected)).tolist():
            if molecules.smiles[row] in held_out:
                expected[row] = held_out[molecules.smiles[row]]
                if np.isnan(expected[row]):
                    remarks[row] = "a model of the other molecules cannot predict it"
            elif not is_own:
                remarks[row] = "the model was trained on this molecule, so it may share an error"
    errors = np.abs(cells.values - expected)
    if not np.isfinite(errors[cells.is_possible]).any():
        raise MolgaugeError(f"{model.card.estimator} checked no row: {remarks[min(remarks)]}")
    width = answer.high - answer.low
    width = np.where(width > 0, width, np.median(width[width > 0]) if (width > 0).any() else 1)
    typical = np.nanmedian((errors / width)[cells.is_possible]) / _NORMAL_MEDIAN
    scale = np.maximum(typical * width, 1e-6 * np.median(np.abs(cells.values)) or 1e-12)
    wrong_units = _wrong_units(cells, expected, scale)
    return _Judgement(model.card.estimator, expected, scale, remarks, wrong_units)


def _wrong_units(cells: _Cells, expected: Floats, scale: Floats) -> dict[int, str]:
    readings = cells.other_readings()
    misses = np.abs(np.array(list(readings.values())) - expected)
    errors, least = np.abs(cells.values - expected), misses.min(axis=0)
    # Dividing any number makes it near 0, so the reading must also be close in relative terms.
    fits = (_MUCH_CLOSER * least < errors) & (least < np.abs(expected) / 3)
    names, best = list(readings), misses.round(9).argmin(axis=0)
    return {int(row): names[best[row]] for row in np.flatnonzero(fits & (errors > SUSPECT * scale))}


def _audit(dataset: Dataset, cells: _Cells, judgement: _Judgement) -> Audit:
    expected, scale = judgement.expected, judgement.scale
    deviation, repeats = _repeats(cells)
    residual = np.abs(cells.values - expected) / scale
    scores = np.where(deviation > 0, np.hypot(np.nan_to_num(residual), deviation / scale), residual)
    scores = np.where(cells.is_possible, scores, np.fmax(scores, _IMPOSSIBLE))
    remarks: list[list[str]] = [[] for _ in range(dataset.count)]
    for row, reason in dataset.unused.items():
        remarks[row] = [reason if row in cells.rows else f"not checked: {reason}"]
    unit = f" {dataset.measured_property.unit}".rstrip()
    for entry, row in enumerate(cells.rows.tolist()):
        if residual[entry] >= SUSPECT:
            remarks[row].append(f"the model expects {expected[entry]:.5g}{unit}")
        if remark := judgement.remarks.get(entry):
            remarks[row].append(f"not checked: {remark}" if np.isnan(scores[entry]) else remark)
        remarks[row] += filter(None, (judgement.wrong_units.get(entry), repeats.get(entry)))
    columns = np.full((3, dataset.count), np.nan)
    columns[:, cells.rows] = scores, cells.values, expected
    smiles = np.full(dataset.count, None, object)
    smiles[cells.rows] = cells.molecules.smiles
    typical = float(np.nanmedian(np.abs(cells.values - expected)))
    return Audit(
        judgement.estimator, typical, columns[0], remarks, smiles.tolist(), *columns[1:], dataset
    )


def _repeats(cells: _Cells) -> tuple[Floats, dict[int, str]]:
    """How far each value lies from the median of its molecule, and with whom it disagrees."""
    entries_of = defaultdict(list)
    for entry, smiles in enumerate(cells.molecules.smiles):
        entries_of[smiles].append(entry)
    deviation, remarks = np.zeros(len(cells.rows)), {}
    for entries in (np.array(each) for each in entries_of.values() if len(each) > 1):
        values = cells.values[entries]
        deviation[entries] = np.abs(values - np.median(values))
        ends = entries[[values.argmin(), values.argmax()]]
        for entry in entries.tolist() if np.ptp(values) else ():
            other = ends[np.abs(cells.values[ends] - cells.values[entry]).argmax()]
            remarks[entry] = (
                f"row {cells.rows[other] + 1} gives {cells.written[other]:.7g} "
                "for the same molecule or its mirror image"
            )
    return deviation, remarks


def _columns(taken: Collection[Any], scores: Floats, notes: list[str | None]) -> Columns:
    by_suffix: Columns = {"_score": scores.round(2), "_note": np.array(notes, object)}
    prefix = free_prefix(["audit"], by_suffix, taken)
    return {prefix + suffix: values for suffix, values in by_suffix.items()}
