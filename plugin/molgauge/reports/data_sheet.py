"""The page of a substance: its structure, values, curves and measured points."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from molgauge.commands.data_sheet import Curve, DataSheet
from molgauge.contract import TEMPERATURE, Verdict
from molgauge.prediction.readable import figure
from molgauge.reports.canvas import BLUE, GREY, RED, dots, plot
from molgauge.reports.drawings import inline_drawing
from molgauge.reports.page import render


def data_sheet_report(sheets: Sequence[DataSheet]) -> str:
    """The first ten sheets."""
    sections = [_section(each) for each in sheets[: DataSheet.MOST_ON_A_PAGE]]
    return render("data_sheet", sections=sections, total=len(sheets))


def _section(found: DataSheet) -> dict[str, Any]:
    sheet = found.results.sheet(0)
    return {
        "found": found,
        "sheet": sheet,
        "drawing": inline_drawing(sheet.structure, (360, 220)),
        "figures": [_curve(curve, found) for curve in found.curves],
        "measured": [(curve, _points(curve)) for curve in found.curves if curve.measured],
    }


def _points(curve: Curve) -> list[tuple[str, str, str]]:
    return [(figure(at), figure(value), source) for at, value, source in curve.measured]


@plot
def _curve(axes: Any, curve: Curve, found: DataSheet) -> str:
    at, line, condition = curve.at, curve.prediction, curve.condition
    is_trusted = line.verdicts <= Verdict.BORDERLINE
    axes.plot(at, np.where(is_trusted, line.values, np.nan), color=BLUE, label="predicted")
    if (line.verdicts == Verdict.OUTSIDE).any():
        axes.plot(at, line.values, color=BLUE, linewidth=1, linestyle=(0, (3, 3)), label="outside")
    x, y = (np.array([point[axis] for point in curve.measured]) for axis in (0, 1))
    dots(axes, x, y, RED, "measured")
    if curve.target.logarithmic:
        axes.set_yscale("log")
    for end in (line.low, line.high):  # the band of a far extrapolation would flatten the curve
        axes.update_datalim(np.column_stack([at, end])[is_trusted])
    axes.autoscale_view()
    axes.set_ylim(axes.get_ylim())
    if np.isfinite(line.low).any():
        band = {"color": BLUE, "alpha": 0.13, "linewidth": 0, "label": "95 % interval"}
        axes.fill_between(at, line.low, line.high, **band)
    if condition is TEMPERATURE:
        _mark_phases(axes, curve, found)
    unit = f" ({curve.target.unit})" if curve.target.unit else ""
    axes.set(xlabel=f"{condition.name} ({condition.unit})", ylabel=curve.title + unit)
    return f"{curve.title} against {condition.name}."


def _mark_phases(axes: Any, curve: Curve, found: DataSheet) -> None:
    """Each label stands at the end of its line that is farther from the curve."""
    (left, right), answered = axes.get_xlim(), ~curve.prediction.refused
    height = axes.transScale + axes.transLimits
    for name, celsius in zip(("melts", "boils", "critical"), found.liquid_range, strict=True):
        if left <= celsius <= right:
            value = np.interp(celsius, curve.at[answered], curve.prediction.values[answered])
            is_low = height.transform((celsius, value))[1] < 0.5
            place = {"xycoords": ("data", "axes fraction"), "textcoords": "offset points"}
            look = {"rotation": 90, "ha": "right", "va": "top" if is_low else "bottom", "size": 8}
            axes.axvline(celsius, color=GREY, linewidth=0.8)
            axes.annotate(name, (celsius, 0.98 if is_low else 0.02), (-1, 0), **place, **look)
