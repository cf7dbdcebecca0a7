"""The report of an audit of measurements."""

from typing import Any

import numpy as np

from molgauge.reports import plots
from molgauge.reports.canvas import BLUE, INK, RED, dots, plot
from molgauge.reports.drawings import StructureCard
from molgauge.reports.page import render
from molgauge.reports.rows import data_facts, row_titles
from molgauge.validation import SUSPECT, Audit

_MOST_DRAWN = 24


def audit_report(result: Audit) -> str:
    dataset, suspects = result.dataset, result.suspects.tolist()
    drawn, listed = suspects[:_MOST_DRAWN], suspects[_MOST_DRAWN:] + result.remarked
    written = dataset.table.cells(dataset.target)
    cards = [
        StructureCard(
            str(result.smiles[row]),
            title,
            {"value": written[row]}
            | (
                {}
                if np.isnan(result.proposed[row])
                else {"proposed": f"{result.proposed[row]:.6g}"}
            )
            | {"score": f"{result.scores[row]:,.1f}"},
            result.remarks[row] or "",
        )
        for row, title in zip(drawn, row_titles(dataset, drawn), strict=True)
    ]
    others = {
        "row": row_titles(dataset, listed),
        "value": [written[row] for row in listed],
        "score": result.scores[listed].tolist(),
        "note": [result.remarks[row] for row in listed],
    }
    # One value in a wrong unit would squeeze all the others into a corner.
    measured, expected = dataset.scale(result.measured), dataset.scale(result.expected)
    is_near = np.abs(measured - expected) <= np.nanmax(expected) - np.nanmin(expected)
    is_suspect = result.scores >= SUSPECT
    groups = [
        plots.Points(name, colour, result.measured[rows], result.expected[rows], dataset.scale)
        for name, colour, rows in (
            ("not suspect", BLUE, is_near & ~is_suspect),
            ("suspect", RED, is_near & is_suspect),
        )
    ]
    return render(
        "audit",
        result=result,
        target=dataset.measured_property,
        facts=data_facts(dataset, result.settings),
        threshold=SUSPECT,
        unchecked=int(np.isnan(result.scores).sum()),
        off_scale=int((np.isfinite(result.expected) & ~is_near).sum()),
        figures=[plots.parity(groups, dataset.measured_property.label), _scores(result)],
        cards=cards,
        others=others,
    )


@plot
def _scores(axes: Any, result: Audit) -> str:
    rows, is_suspect = np.arange(1.0, len(result.scores) + 1), result.scores >= SUSPECT
    dots(axes, rows[~is_suspect], result.scores[~is_suspect], BLUE)
    dots(axes, rows[is_suspect], result.scores[is_suspect], RED)
    axes.axhline(SUSPECT, color=INK, linewidth=0.7, linestyle="--")
    axes.set_yscale("symlog", linthresh=10)
    axes.yaxis.set_major_formatter("{x:g}")
    top = 1.5 * np.nanmax(result.scores, initial=SUSPECT)
    axes.set(xlabel="row", ylabel="audit score", ylim=(0, top))
    return "Scores in the order of the table. A run of high ones points to a common source."
