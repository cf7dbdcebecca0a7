"""Plots of predictions against measurements, and of an estimator's diagnostics."""

import numbers
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from molgauge.contract import DiagnosticTable
from molgauge.reports.canvas import BLUE, GREY, INK, Figure, dots, guides, plot
from molgauge.validation import Scale
from molgauge_structures import Floats

_MOST_BARS = 20


class Points(NamedTuple):
    """Rows that share a colour."""

    name: str
    colour: str
    measured: Floats
    predicted: Floats
    scale: Scale

    @property
    def errors(self) -> Floats:
        return self.scale(self.measured) - self.scale(self.predicted)


@plot
def parity(axes: Any, groups: Sequence[Points], quantity: str) -> str:
    if groups[0].scale.logarithmic:
        axes.set(xscale="log", yscale="log")
    for group in groups:
        dots(axes, group.measured, group.predicted, group.colour, group.name)
    ends = [*axes.get_xlim(), *axes.get_ylim()]
    limits = min(ends), max(ends)
    axes.plot(limits, limits, color=INK, linewidth=0.7)
    axes.set(xlim=limits, ylim=limits, xlabel=f"measured {quantity}", ylabel="predicted")
    return "Parity plot. A perfect prediction lies on the line."


@plot
def residuals(axes: Any, groups: Sequence[Points], quantity: str, rmse: float) -> str:
    for group in groups:
        dots(axes, group.predicted, group.errors, group.colour, group.name)
    guides(axes, (0, -2 * rmse, 2 * rmse))
    axes.set(xlabel=f"predicted {quantity}", ylabel="measured \N{MINUS SIGN} predicted")
    if groups[0].scale.logarithmic:
        axes.set(xscale="log", ylabel="log10 (measured / predicted)")
    return "Residuals. The dashed lines lie at twice the held-out RMSE."


@plot
def williams(axes: Any, groups: Sequence[tuple[Points, Floats]], rmse: float) -> str:
    """Each group comes with its leverages; the first group is the training set."""
    for group, leverage in groups:
        dots(axes, leverage, group.errors / (rmse or 1), group.colour, group.name)
    limit = 3 * np.nanmean(groups[0][1])
    guides(axes, (0, -3, 3))
    axes.axvline(limit, color=INK, linewidth=0.7, linestyle="--")
    if max(np.nanmax(leverage, initial=0) for _, leverage in groups) > 10 * limit:
        axes.set_xscale("symlog", linthresh=limit)
        axes.xaxis.set_major_formatter("{x:g}")
    axes.set(xlabel="leverage", ylabel="held-out residual / RMSE")
    return (
        f"Williams plot. Right of h* = {limit:.2g}, three times the mean leverage, the model "
        "extrapolates; beyond ±3 lie its outliers."
    )


def diagnostics(tables: Mapping[str, DiagnosticTable]) -> list[Figure]:
    """Plots of the tables whose names say that they hold VIP scores or loadings."""
    figures = []
    for title, table in tables.items():
        values = {name: np.array(c, float) for name, c in table.items() if _is_numeric(c)}
        names = next((list(map(str, c)) for c in table.values() if not _is_numeric(c)), None)
        if names and values and "VIP" in title:
            figures.append(_importance(title, names, values.get("VIP", [*values.values()][-1])))
        elif names and len(values) > 1 and "loading" in title.lower():
            figures.append(_loadings(title, names, values))
    return figures


@plot
def _importance(axes: Any, title: str, names: list[str], scores: Floats) -> str:
    order = np.argsort(scores)[-_MOST_BARS:]
    colours = [BLUE if score >= 1 else GREY for score in scores[order]]
    axes.barh(range(len(order)), scores[order], color=colours, height=0.65)
    axes.set_yticks(range(len(order)), [names[row][:30] for row in order])
    axes.axvline(1, color=INK, linewidth=0.7, linestyle="--")
    axes.set(xlabel="variable importance in projection")
    return f"{title}. A descriptor above 1 matters more than the average one."


@plot
def _loadings(axes: Any, title: str, names: list[str], values: dict[str, Floats]) -> str:
    (x_name, x), (y_name, y) = list(values.items())[:2]
    dots(axes, x, y, BLUE)
    for row in np.argsort(np.hypot(x, y))[-_MOST_BARS:]:
        place = {"xytext": (0, 4), "textcoords": "offset points", "ha": "center", "size": 8}
        axes.annotate(names[row][:30], (x[row], y[row]), **place)
    guides(axes, (0,))
    axes.axvline(0, color=INK, linewidth=0.7)
    axes.margins(0.15)
    axes.set(xlabel=x_name, ylabel=y_name)
    return f"{title}. Descriptors that lie together carry like information."


def _is_numeric(cells: Sequence[Any]) -> bool:
    return all(isinstance(cell, numbers.Real) for cell in cells)
