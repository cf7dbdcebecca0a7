"""The look that all plots share."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, Concatenate

lazy import matplotlib.figure
lazy import matplotlib.style
lazy import matplotlib.ticker

from molgauge.reports.page import embedded
from molgauge_structures import Floats

BLUE, AMBER, RED, GREY, INK = "#1f6fb2", "#dd8f12", "#c2402f", "#a9b2bc", "#39434e"
_MOST_VECTOR_POINTS = 600
_STYLE: dict[Any, Any] = {
    "font.size": 9.5,
    "text.parse_math": False,  # a $ in a column's name is no formula
    "svg.hashsalt": "molgauge",  # the same plot gives the same bytes
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#edf0f3",
    "legend.frameon": False,
    "legend.fontsize": 8.5,
    "legend.handletextpad": 0.3,
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), INK),
}


@dataclass(frozen=True)
class Figure:
    source: str
    caption: str


def plot[**Arguments](
    draw: Callable[Concatenate[Any, Arguments], str],
) -> Callable[Arguments, Figure]:
    """Makes a figure from a function that draws on axes and returns the caption."""

    @wraps(draw)
    def figure(*arguments: Arguments.args, **named: Arguments.kwargs) -> Figure:

        with matplotlib.style.context(_STYLE, after_reset=True):
            canvas = matplotlib.figure.Figure((4.8, 3.8), layout="constrained")
            axes = canvas.subplots()
            caption = draw(axes, *arguments, **named)
            for axis in (axes.xaxis, axes.yaxis):
                if axis.get_scale() == "log":
                    _plain_ticks(axis)
            if len(axes.get_legend_handles_labels()[1]) > 1:
                axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4, columnspacing=1)
            stream = io.StringIO()
            canvas.savefig(stream, format="svg", dpi=170, metadata={"Date": None})
        return Figure(embedded(stream.getvalue()), caption)

    return figure


def _plain_ticks(axis: Any) -> None:
    """The usual labels of a logarithmic axis are formulas, which are switched off."""
    low, high = axis.get_view_interval()
    steps = (1, 1.5, 2, 3, 5, 7) if high < 10 * low else (1, 2, 5) if high < 300 * low else (1,)
    axis.set_major_locator(matplotlib.ticker.LogLocator(subs=steps, numticks=8))
    axis.set_major_formatter("{x:g}")
    axis.set_minor_locator(matplotlib.ticker.NullLocator())


def dots(axes: Any, x: Floats, y: Floats, colour: str, name: str | None = None) -> None:
    many = len(x) > _MOST_VECTOR_POINTS
    if len(x):
        size = 9 if many else 18
        axes.scatter(x, y, size, colour, alpha=0.7, linewidths=0, label=name, rasterized=many)


def guides(axes: Any, heights: tuple[float, ...]) -> None:
    for height in heights:
        axes.axhline(height, color=INK, linewidth=0.7, linestyle="--" if height else "-")
