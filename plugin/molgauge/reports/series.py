"""The report of homologous series."""

from typing import Any

import numpy as np

from molgauge.commands.series import Curve, Series, SeriesFit
from molgauge.reports.canvas import BLUE, INK, RED, dots, guides, plot
from molgauge.reports.page import render

_MOST_PLOTTED = 20


def series_report(fit: SeriesFit) -> str:
    """Each series' limit and coefficients, its curve and its residuals."""
    fitted = [(each, each.curve) for each in fit.series if each.curve]
    plotted = [
        (each, [_curve(each, curve, fit), _residuals(each, curve, fit)])
        for each, curve in fitted[:_MOST_PLOTTED]
    ]
    summary = {
        n.replace("_", " "): cells.tolist() for n, cells in fit.summary.items() if n != "note"
    }
    return render("series", fit=fit, summary=summary, plotted=plotted, fitted=len(fitted))


@plot
def _curve(axes: Any, each: Series, curve: Curve, fit: SeriesFit) -> str:
    repeats, measured = each.points
    reach = np.ptp(repeats) * (1.5 if each.has_limit else 1)
    along = np.linspace(repeats.min(), repeats.min() + reach, 200)
    axes.plot(along, curve(along), color=BLUE, linewidth=1, label="fitted")
    dots(axes, repeats, measured, BLUE, "measured")
    dots(axes, repeats[each.outliers], measured[each.outliers], RED, "off the curve")
    axes.locator_params("x", integer=True)
    axes.set(xlabel=fit.repeats, ylabel=fit.target)
    if not each.has_limit:
        return "The curve describes the measured members only."
    axes.axhline(curve.limit, color=INK, linewidth=0.7, linestyle="--")
    if not each.interval:
        return "The dashed line is the given limit."
    axes.axhspan(*each.interval, color=BLUE, alpha=0.1, linewidth=0)
    return "The dashed line is the limit for the infinite chain, in its 95 % interval."


@plot
def _residuals(axes: Any, each: Series, curve: Curve, fit: SeriesFit) -> str:
    repeats, errors = each.points.repeats, curve.errors(each.points)
    dots(axes, repeats[~each.outliers], errors[~each.outliers], BLUE)
    dots(axes, repeats[each.outliers], errors[each.outliers], RED)
    guides(axes, (0,))
    axes.locator_params("x", integer=True)
    axes.set(xlabel=fit.repeats, ylabel="measured \N{MINUS SIGN} fitted")
    return "Residuals. One that stands apart points to a wrong measurement."
