"""Fitting the series in a user's table."""

import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
lazy import pandas as pd

from molgauge.columns import Columns, prefixed, rounded
from molgauge.commands.series.law import POSSIBLE, Curve, Points, fit_limit
from molgauge.contract import MolgaugeError
from molgauge.errors import account
from molgauge.inputs import InputTable
from molgauge.registry import Registry
from molgauge_structures import Bools, Floats, Ints

MOST_ROWS = 5000
_MOST_REPEATS = 1e9
_USUAL_SCATTER = 0.003
_FIGURES = ("limit", "limit_low", "limit_high", "B", "C", "initial_member", "RMSE")


@dataclass(frozen=True)
class Series:
    """One series. `curve` is None if it has too few members."""

    name: str
    rows: Ints
    """Where its measurements stand in the table, counting from 0."""
    points: Points
    curve: Curve | None
    interval: tuple[float, float] | None
    """Of the limit: None if that was given, and NaN if the measurements do not settle it."""
    outliers: Bools

    @property
    def has_limit(self) -> bool:
        return self.curve is not None and (not self.interval or not np.isnan(self.interval[0]))

    @property
    def figures(self) -> dict[str, float]:
        found = [np.nan] * len(_FIGURES)
        if curve := self.curve:
            found[-1] = np.sqrt(np.mean(curve.errors(self.points) ** 2))
            if self.has_limit:
                low, high = self.interval or (np.nan, np.nan)
                found[:-1] = curve.limit, low, high, curve.b, curve.c, curve(np.zeros(1))[0]
        return dict(zip(_FIGURES, rounded(np.array(found)).tolist(), strict=True))

    @property
    def notes(self) -> list[str]:
        if self.curve is None:
            return ["too few different numbers of repeats: 4 are needed, or 3 with a given limit"]
        notes = [f"row {row + 1} lies off the curve" for row in self.rows[self.outliers]]
        if not self.has_limit:
            notes.append("the measurements do not settle the limit; add longer chains, or give it")
        if self.figures["RMSE"] > _USUAL_SCATTER:
            notes.append("the fit is poor: is this one series, measured at one temperature?")
        return notes


@dataclass(frozen=True)
class SeriesFit:
    """The series of a table."""

    POSSIBLE: ClassVar = POSSIBLE

    table: InputTable
    target: str
    repeats: str
    series: Sequence[Series]
    columns: Columns
    """To append to the table: the curve's value, the residual and a note."""
    notes: Sequence[str]
    """What became of the rows."""

    @property
    def summary(self) -> Columns:
        """A row for each series."""
        return _summary(self.series)

    def frame(self) -> pd.DataFrame:
        """The table with `columns` appended."""
        return self.table.frame_with(self.columns)

    @staticmethod
    def empty_summary() -> Columns:
        return _summary([])

    @staticmethod
    def empty_columns(target: str, taken: Collection[Any]) -> Columns:
        return _columns(target, taken, np.empty(0), np.empty(0), {})


def series(
    data: Any,
    target: str,
    repeats: str,
    *,
    group: str | None = None,
    limit: float | None = None,
    shared_limit: bool = False,
    sheet: str | None = None,
    registry: Registry | None = None,
) -> SeriesFit:
    """Fit n² = (limit² N + B) / (N + C) to the refractive indices of a homologous series.

    Args:
        data: A table (pandas, Arrow or a dictionary of lists) or a file. It needs no structures.
        target: The column of refractive indices. A row without one gets the curve's value.
        repeats: The column of N, the number of repeating units.
        group: A column that names each row's series, if there are several.
        limit: The infinite chain's refractive index, if it is known; then only B and C are fitted.
        shared_limit: Fit one limit to all the series, as suits those with the same repeating unit.
        sheet: The sheet of a workbook.
    """
    table = InputTable.of(data, target, sheet=sheet)
    target, repeats = table.name(target), table.name(repeats)
    _check(target, repeats, limit, shared_limit, registry or Registry.installed())
    (counts, measured), reasons = _read(table, target, repeats)
    names = np.array([_name(c) for c in table.cells(group)] if group else [target] * len(counts))
    reasons |= dict.fromkeys(np.flatnonzero(names == "").tolist(), "it names no series")
    usable = ~np.isin(np.arange(len(counts)), list(reasons))
    members = {n: np.flatnonzero(usable & (names == n)) for n in dict.fromkeys(names.tolist()) if n}
    found = _fitted(members, Points(counts, measured), limit, shared_limit)
    left_out = {row: reason for row, reason in reasons.items() if reason != "empty"}
    notes = [f"left out {account(left_out)}"] if left_out else []
    if not any(each.curve for each in found):
        raise MolgaugeError(". ".join([*(found[0].notes if found else ["no usable row"]), *notes]))
    fitted, remarks = np.full(len(counts), np.nan), dict(left_out)
    for each in found:
        rows = np.flatnonzero(names == each.name)
        fitted[rows], of_rows = _on_curve(each, rows, counts[rows])
        remarks = of_rows | remarks
    columns = _columns(target, table.names, fitted, measured - fitted, remarks)
    return SeriesFit(table, target, repeats, found, columns, notes)


def _check(
    target: str, repeats: str, limit: float | None, shared_limit: bool, registry: Registry
) -> None:
    named = registry.property(target, or_new=True, aliases=False).name
    if named in registry.properties and named != "refractive_index":
        raise MolgaugeError(f"the law of a series holds for the refractive index, not for {named}")
    if target == repeats:
        raise MolgaugeError("the refractive indices and the repeats must be different columns")
    if limit is not None and shared_limit:
        raise MolgaugeError("a limit is either given or fitted to all the series, not both")
    if limit is not None and not POSSIBLE[0] < limit < POSSIBLE[1]:
        raise MolgaugeError(f"a limit of {limit:g} is not a possible refractive index")


def _read(table: InputTable, target: str, repeats: str) -> tuple[Points, dict[int, str]]:
    """Every row, and the reason for each that cannot be fitted to."""
    if len(table.cells(target, MOST_ROWS + 1)) > MOST_ROWS:
        raise MolgaugeError(f"the table has more than the limit of {MOST_ROWS:,} rows")
    measured, reasons = table.numbers(target)
    counts, not_counts = table.numbers(repeats)
    impossible = np.flatnonzero((measured <= POSSIBLE[0]) | (measured >= POSSIBLE[1]))
    if 2 * len(impossible) > np.isfinite(measured).sum():
        raise MolgaugeError(f"column '{target}' does not hold refractive indices")
    reasons |= dict.fromkeys(impossible.tolist(), "an impossible refractive index")
    uncountable = np.flatnonzero((counts < 0) | (counts > _MOST_REPEATS))
    not_counts |= dict.fromkeys(uncountable.tolist(), "an impossible number")
    measured[impossible] = counts[uncountable] = np.nan
    return Points(counts, measured), reasons | {r: f"{repeats}: {w}" for r, w in not_counts.items()}


def _name(cell: object) -> str:
    # Case is kept: a series may be named by SMILES, where it tells phenyl from cyclohexyl.
    text = unicodedata.normalize("NFKC", str(cell)).strip()
    return "" if text in ("None", "nan", "<NA>") else text


def _fitted(
    members: Mapping[str, Ints], table: Points, limit: float | None, shared_limit: bool
) -> list[Series]:
    points = {n: Points(table.repeats[rows], table.measured[rows]) for n, rows in members.items()}
    sizes = {name: len(set(each.repeats)) for name, each in points.items()}
    is_shared = shared_limit and sum(size >= 3 for size in sizes.values()) > 1
    is_own = limit is None and not is_shared
    enough = [name for name, size in sizes.items() if size >= 3 + is_own]
    shared = fit_limit([points[name] for name in enough]) if is_shared else None
    found = []
    for name, own in points.items():
        curve, interval, outliers = None, None, np.zeros(len(own.repeats), bool)
        if name in enough:
            best = limit
            if best is None:
                best, low, high = shared or fit_limit([own])
                interval = low, high
            curve = Curve.through(own, best)
            outliers = curve.outliers(own, is_own)
        found.append(Series(name, members[name], own, curve, interval, outliers))
    return found


def _on_curve(each: Series, rows: Ints, counts: Floats) -> tuple[Floats, dict[int, str]]:
    """The curve's values for some rows of the table, and remarks by row."""
    if each.curve is None:
        return np.full(len(rows), np.nan), dict.fromkeys(rows.tolist(), "its series is too short")
    beyond = (counts < each.points.repeats.min()) | (counts > each.points.repeats.max())
    values = np.where(beyond & (not each.has_limit), np.nan, each.curve(counts))
    remarks = dict.fromkeys(rows[beyond].tolist(), "extrapolated")
    remarks |= dict.fromkeys(rows[np.isnan(values)].tolist(), "the curve does not hold this far")
    return values, remarks | dict.fromkeys(each.rows[each.outliers].tolist(), "lies off the curve")


def _columns(
    target: str, taken: Collection[Any], fitted: Floats, residuals: Floats, remarks: dict[int, str]
) -> Columns:
    notes = np.array([remarks.get(row) for row in range(len(fitted))], object)
    by_suffix: Columns = {"_fit": rounded(fitted), "_residual": residuals.round(6), "_note": notes}
    return prefixed([target, f"{target}_series"], by_suffix, taken)


def _summary(found: Sequence[Series]) -> Columns:
    figures = [each.figures for each in found]
    return {
        "series": np.array([each.name for each in found], object),
        "members": np.array([len(each.rows) for each in found], np.int64),
        **{name: np.array([each[name] for each in figures], float) for name in _FIGURES},
        "note": np.array(["; ".join(each.notes) or None for each in found], object),
    }
