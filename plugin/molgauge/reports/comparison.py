"""The report of a comparison of estimators."""

from dataclasses import replace
from typing import Any

from molgauge.reports import plots
from molgauge.reports.canvas import BLUE, GREY, INK, plot
from molgauge.reports.page import render
from molgauge.reports.rows import data_facts
from molgauge.validation import Comparison

_MOST_PARITY_PLOTS = 3


def comparison_report(result: Comparison) -> str:
    dataset, figures = result.dataset, [_scores(result)]
    for line in [each for each in result.ranking if each.rank][:_MOST_PARITY_PLOTS]:
        points = plots.Points(
            "", BLUE, dataset.values, result.predictions[line.estimator], dataset.scale
        )
        caption = f"{line.rank}. {line.estimator}, on held-out rows."
        figure = plots.parity([points], dataset.measured_property.label)
        figures.append(replace(figure, caption=caption))
    facts = data_facts(dataset, {"split": result.description, **result.settings})
    return render(
        "comparison", result=result, target=dataset.measured_property, figures=figures, facts=facts
    )


@plot
def _scores(axes: Any, result: Comparison) -> str:
    lines = [each for each in reversed(result.ranking) if each.rank]
    for height, line in enumerate(lines):
        colour = BLUE if line.rank_low == 1 else GREY
        axes.plot([line.score_low, line.score_high], [height, height], color=colour, linewidth=2)
        axes.plot(line.score, height, "o", color=colour)
    axes.set_yticks(range(len(lines)), [line.estimator[:30] for line in lines])
    axes.axvline(result.baseline, color=INK, linewidth=0.7, linestyle="--")
    unit = result.dataset.scale.error_unit.replace("₁₀", "10")
    label = f"score in {unit}: lower is better" if unit else "score: lower is better"
    axes.set(xlim=(0, None), ylim=(-0.7, len(lines) - 0.3), xlabel=label)
    return (
        "Scores with their 95 % intervals. Those in blue could be the best. The dashed line is "
        "the score of always predicting the median."
    )
