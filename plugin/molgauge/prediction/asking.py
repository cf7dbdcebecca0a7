"""Asking an estimator for a batch, so that a fault of its own costs only the rows concerned."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from molgauge.contract import (
    STANDARD_CELSIUS,
    Answer,
    Estimates,
    Estimator,
    Flag,
    MolgaugeError,
    Refusal,
    TemperatureAware,
    Verdict,
)
from molgauge_structures import Floats, Ints, Molecules


def ask(estimator: Estimator, molecules: Molecules, celsius: Floats | None = None) -> Estimates:
    """The answer in full form: `values` and `spread` of shape (molecules, targets), and flags by
    position. A value is NaN exactly where a flag refuses it.
    """
    count = len(molecules)
    if not count:
        return in_full([], 0, estimator)
    try:
        with np.errstate(all="ignore"):
            return in_full(_answer(estimator, molecules, celsius), count, estimator)
    except (Exception, SystemExit) as error:
        if isinstance(error, MolgaugeError) and _is_unusable(estimator):
            raise
        if count == 1:
            reason = f"{estimator.id} failed: {type(error).__name__}: {error}"
            return in_full([Refusal(reason)], 1, estimator)
    pieces = []
    for rows in np.array_split(np.arange(count), 2):
        # Not `take`, whose batches would share the computation that failed.
        half = Molecules([molecules.smiles[row] for row in rows])
        pieces.append((rows, ask(estimator, half, None if celsius is None else celsius[rows])))
    return joined(pieces, count)


def _is_unusable(estimator: Estimator) -> bool:
    """Whether it objects even to no molecules, as when a descriptor is not installed."""
    try:
        estimator.predict(Molecules([]))
    except (Exception, SystemExit) as error:
        return isinstance(error, MolgaugeError)
    return False


def _answer(estimator: Estimator, molecules: Molecules, celsius: Floats | None) -> Answer:
    is_standard = celsius is None or (celsius == STANDARD_CELSIUS).all()
    if celsius is not None and not is_standard and isinstance(estimator, TemperatureAware):
        return estimator.predict_at(molecules, celsius)
    return estimator.predict(molecules)


def in_full(answer: Answer, count: int, estimator: Estimator) -> Estimates:
    """Any form of answer in the form that `ask` returns."""
    shape = count, len(estimator.targets)
    if isinstance(answer, Mapping):  # its keys would pass for the values
        raise TypeError("it returned a dictionary, not a list or an array")
    if hasattr(answer, "__array__"):  # as would the labels of a frame's columns
        answer = np.asanyarray(answer)
    if isinstance(answer, np.ndarray) and not answer.dtype.hasobject:
        answer = Estimates(answer)
    elif not isinstance(answer, Estimates):
        answer = _from_items(list(answer), shape[1])
    values = _shaped(answer.values, shape)
    spread = np.zeros(shape) if answer.spread is None else _shaped(answer.spread, shape)
    flags = [replace(flag, rows=positions(flag, count)) for flag in answer.flags]
    for column, target in enumerate(estimator.targets):
        refused = np.zeros(count, bool)
        for flag in flags:
            if flag.verdict == Verdict.REFUSED and flag.target in (None, target.name):
                refused[flag.rows] = True
        lowest, highest = target.possible
        finite = np.isfinite(values[:, column]) & np.isfinite(spread[:, column])
        possible = (lowest < values[:, column]) & (values[:, column] < highest)
        for faulty, reason in (
            (~finite, f"{estimator.id} gave no number"),
            (finite & ~possible, f"{estimator.id} gave an impossible value"),
        ):
            rows = np.flatnonzero(faulty & ~refused)
            flags.append(Flag(rows, Verdict.REFUSED, reason, target.name))
        values[refused | ~finite | ~possible, column] = np.nan
    spread[~np.isfinite(spread)] = 0  # of refused rows, where it would upset the arithmetic
    details = {name: _shaped(each, (count, 1))[:, 0] for name, each in answer.details.items()}
    return Estimates(values, np.abs(spread), [flag for flag in flags if len(flag.rows)], details)


def joined(pieces: Sequence[tuple[Ints, Estimates]], count: int) -> Estimates:
    """Full answers for some positions each, as one. Positions in none of them are NaN."""
    values = np.full((count, pieces[0][1].values.shape[1]), np.nan)
    spread = np.zeros_like(values)
    flags: list[Flag] = []
    details: dict[str, Floats] = {}
    for rows, piece in pieces:
        values[rows], spread[rows] = piece.values, piece.spread
        flags += [replace(flag, rows=rows[flag.rows]) for flag in piece.flags]
        for name, each in piece.details.items():
            details.setdefault(name, np.full(count, np.nan))[rows] = each
    return Estimates(values, spread, flags, details)


def positions(flag: Flag, count: int) -> Ints:
    return np.arange(count)[flag.rows] if len(flag.rows) else np.arange(0)


def _from_items(items: list[float | Refusal], targets: int) -> Estimates:
    flags = [
        Flag([row], Verdict.REFUSED, item.reason)
        for row, item in enumerate(items)
        if isinstance(item, Refusal)
    ]
    values = [[np.nan] * targets if isinstance(i, Refusal) else np.ravel(i) for i in items]
    return Estimates(np.array(values, float).reshape(-1, targets), flags=flags)


def _shaped(values: Floats, shape: tuple[int, int]) -> Floats:
    array: Floats = np.ma.array(values, float, copy=True).filled(np.nan)
    array = array[:, None] if array.ndim == 1 else array
    if array.shape != shape:
        raise ValueError(f"it returned {array.size} values, not {shape[0] * shape[1]}")
    return array
