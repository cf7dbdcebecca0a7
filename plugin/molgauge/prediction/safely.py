"""Calling an estimator, so that a fault of its own costs only the rows concerned."""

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
from molgauge.contract.faults import apart, by_halves
from molgauge_structures import Floats, Ints, Molecules


def predict_safely(
    estimator: Estimator, molecules: Molecules, celsius: Floats | None = None
) -> Estimates:
    """The estimator's answer, `normalised`. A row on which it raises is refused."""

    def predict(rows: Ints) -> Estimates:
        some, count = apart(molecules, rows), len(rows)
        if celsius is None or not isinstance(estimator, TemperatureAware):
            return normalised(estimator.predict(some), count, estimator)
        # Which method answers a row depends on that row alone.
        standard, other = (
            np.flatnonzero((celsius[rows] == STANDARD_CELSIUS) == each) for each in (True, False)
        )
        answers = [(standard, estimator.predict(some.take(standard)))] if len(standard) else []
        if len(other):
            answers.append((other, estimator.predict_at(some.take(other), celsius[rows][other])))
        return joined([(at, normalised(each, len(at), estimator)) for at, each in answers], count)

    pieces, faults = by_halves(predict, len(molecules))
    if faults:
        _check_usable(estimator)
    if faults or not pieces:
        refusals = [Refusal(f"{estimator.id} failed: {fault}") for fault in faults.values()]
        pieces.append((np.array(list(faults), int), normalised(refusals, len(faults), estimator)))
    return joined(pieces, len(molecules))


def _check_usable(estimator: Estimator) -> None:
    """Stop if it objects even to no molecules, as when a descriptor is not installed."""
    try:
        estimator.predict(Molecules([]))
    except (Exception, SystemExit) as error:
        if isinstance(error, MolgaugeError):
            raise


def normalised(answer: Answer, count: int, estimator: Estimator) -> Estimates:
    """Any form of answer with `values` and `spread` of shape (molecules, targets), and flags by
    position. A value is NaN exactly where a flag refuses it.
    """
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
    flags = [replace(flag, rows=flag.positions(count)) for flag in answer.flags]
    names, refused = [target.name for target in estimator.targets], np.zeros(shape, bool)
    for flag in (flag for flag in flags if flag.verdict == Verdict.REFUSED):
        refused[np.ix_(flag.positions(count), [flag.target in (None, name) for name in names])] = (
            True
        )
    lowest, highest = np.array([target.possible for target in estimator.targets]).T
    finite, possible = (
        np.isfinite(values) & np.isfinite(spread),
        (lowest < values) & (values < highest),
    )
    for faulty, reason in ((~finite, "no number"), (finite & ~possible, "an impossible value")):
        for column in np.flatnonzero((faulty & ~refused).any(axis=0)):
            rows = np.flatnonzero((faulty & ~refused)[:, column])
            flags.append(
                Flag(rows, Verdict.REFUSED, f"{estimator.id} gave {reason}", names[column])
            )
    values[refused | ~finite | ~possible] = np.nan
    spread[~np.isfinite(spread)] = 0  # of refused rows, where it would upset the arithmetic
    details = {name: _shaped(each, (count, 1))[:, 0] for name, each in answer.details.items()}
    return Estimates(values, np.abs(spread), [flag for flag in flags if len(flag.rows)], details)


def joined(pieces: Sequence[tuple[Ints, Estimates]], count: int) -> Estimates:
    """Normalised answers for some positions each, as one. Positions in none of them are NaN."""
    if len(pieces) == 1 and len(pieces[0][0]) == count:
        return pieces[0][1]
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
