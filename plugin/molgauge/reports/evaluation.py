"""The report of a validation, arranged by the five OECD principles."""

from typing import Any

import numpy as np

from molgauge.commands.explain import explain
from molgauge.contract import Verdict
from molgauge.reports import plots
from molgauge.reports.canvas import AMBER, BLUE, GREY, INK, RED, Figure, dots, guides, plot
from molgauge.reports.drawings import StructureCard, drawing, largest_first
from molgauge.reports.limits import checked, not_checked
from molgauge.reports.model import method
from molgauge.reports.page import render
from molgauge.reports.rows import data_facts, row_titles
from molgauge.validation import STATISTICS, Evaluation, Randomisation
from molgauge.validation.evaluation import SIMILARITY
from molgauge_structures import Bools, Floats

_EXPLAINED, _MOST_EXPLAINED_ATOMS = 4, 12


def evaluation_report(result: Evaluation) -> str:
    dataset, shuffled = result.dataset, result.randomisation
    quantity, held = dataset.measured_property.label, result.is_held_out
    groups = [_points(result, ~held, "training", GREY), _points(result, held, "held out", BLUE)]
    figures, rmse = [plots.parity(groups, quantity)], result.held_out["RMSE"]
    robustness = []
    if np.isfinite(rmse):
        figures.append(plots.residuals(groups, quantity, rmse))
        robustness.append(_within(groups[1], quantity))
    if shuffled:
        robustness.append(_randomisation(shuffled))
    settings = {"test": result.description, "shuffles": shuffled and len(shuffled.r2) - 1}
    return render(
        "evaluation",
        result=result,
        dataset=dataset,
        target=dataset.measured_property,
        evidence=result.model.evidence.get(dataset.measured_property.name),
        method=method(result.model, dataset.registry),
        facts=data_facts(dataset, settings),
        checked=checked(result),
        not_checked=not_checked(result),
        labels={
            name: label
            for name, label in STATISTICS.items()
            if np.isfinite([result.held_out[name], result.training[name]]).any()
        },
        figures=figures,
        domain=_by_verdict(result),
        domain_figures=_domain_figures(result) if np.isfinite(rmse) else [],
        robustness=robustness,
        worst=_worst(result, np.where(held, _errors(result), np.nan)),
        explained=_explained(result),
    )


def _points(result: Evaluation, rows: Bools, name: str, colour: str) -> plots.Points:
    dataset, predicted = result.dataset, result.prediction.values
    return plots.Points(name, colour, dataset.values[rows], predicted[rows], dataset.scale)


def _errors(result: Evaluation) -> Floats:
    scale = result.dataset.scale
    return scale(result.dataset.values) - scale(result.prediction.values)


def _by_verdict(result: Evaluation) -> dict[str, dict[str, float]]:
    answer, found = result.prediction, {}
    for verdict in Verdict:
        rows = result.is_held_out & (answer.verdicts == verdict)
        interval = answer.low[rows], answer.high[rows]
        found[verdict.name.lower()] = result.dataset.scores(rows, answer.values, interval=interval)
    return found


def _domain_figures(result: Evaluation) -> list[Figure]:
    held, details, rmse = result.is_held_out, result.prediction.details, result.held_out["RMSE"]
    points, figures = _points(result, held, "held out", BLUE), []
    evidence = result.model.evidence.get(result.dataset.measured_property.name)
    if evidence and "leverage" in evidence.examples.diagnostics and evidence.examples.smiles:
        examples = evidence.examples
        colour = BLUE if result.is_cross_validation else GREY
        training = plots.Points(
            "training", colour, examples.measured, examples.held_out, points.scale
        )
        groups = [(training, examples.diagnostics["leverage"])]
        if "leverage" in details and not result.is_cross_validation:
            groups.append((points, details["leverage"][held]))
        figures.append(plots.williams(groups, rmse))
    if np.isfinite(details[SIMILARITY][held]).any():
        figures.append(_by_distance(result))
    return figures


@plot
def _by_distance(axes: Any, result: Evaluation) -> str:
    answer = result.prediction
    standard = _errors(result) / (result.held_out["RMSE"] or 1)
    distance = 1 - answer.details[SIMILARITY]
    for verdict, colour in zip(Verdict, (BLUE, AMBER, RED), strict=False):
        rows = result.is_held_out & (answer.verdicts == verdict)
        dots(axes, distance[rows], standard[rows], colour, verdict.name.lower())
    guides(axes, (0, -3, 3))
    axes.set(xlabel="distance to the nearest training molecule", ylabel="held-out residual / RMSE")
    return (
        "Williams plot by distance, which is 1 \N{MINUS SIGN} similarity and needs no descriptors. "
        "Beyond ±3 lie the outliers."
    )


@plot
def _within(axes: Any, points: plots.Points, quantity: str) -> str:
    errors, shares = np.abs(points.errors), np.linspace(0, 100, 201)
    limits, label = np.nanpercentile(errors, shares), f"error in {quantity}"
    axes.plot(10**limits if points.scale.logarithmic else limits, shares, color=BLUE)
    if points.scale.logarithmic:
        axes.set_xscale("log")
        label = "factor by which the prediction is off"
    axes.set(
        xlabel=label, ylabel="rows within that error, %", xlim=(int(points.scale.logarithmic), None)
    )
    half, most = map(points.scale.error_text, np.nanpercentile(errors, [50, 90]))
    return f"Half of the held-out answers lie within {half}, and 90 % within {most}."


@plot
def _randomisation(axes: Any, shuffled: Randomisation) -> str:
    for name, colour, scores, line in zip(
        ("R²", "Q²"), (BLUE, AMBER), (shuffled.r2, shuffled.q2), shuffled.lines, strict=True
    ):
        dots(axes, shuffled.correlation, scores, colour, name)
        axes.plot([0, 1], np.polyval(line, [0, 1]), color=colour, linewidth=0.9)
    axes.axhline(0, color=INK, linewidth=0.7)
    axes.set(xlabel="correlation of the shuffled values with the real ones")
    return (
        f"The y-randomisation test. On the left, the whole method on {len(shuffled.r2) - 1} "
        "shuffles of the values; on the right, on the real ones."
    )


def _worst(result: Evaluation, errors: Floats) -> list[StructureCard]:
    data, answer, entries = result.dataset.measurements, result.prediction, largest_first(errors)
    titles = row_titles(result.dataset, data.rows[entries].tolist())
    return [
        StructureCard(
            data.molecules.smiles[entry],
            title,
            {
                "measured": result.dataset.values[entry],
                "predicted": answer.values[entry],
                "domain": Verdict(answer.verdicts[entry]).name.lower(),
            },
            next(iter(answer.reasons[entry]), ""),
        )
        for entry, title in zip(entries, titles, strict=True)
    ]


def _explained(result: Evaluation) -> list[Figure]:
    """A few small molecules, from a low value to a high one, with each atom's share."""
    dataset, values = result.dataset, result.prediction.values
    molecules, name = dataset.measurements.molecules, dataset.measured_property.name
    suitable = np.flatnonzero(
        (result.prediction.verdicts == Verdict.INSIDE)
        & ~molecules.is_polymer
        & (molecules.graphs.sizes <= _MOST_EXPLAINED_ATOMS)
    )
    if not len(suitable):
        return []
    places = np.unique(np.linspace(0, len(suitable) - 1, _EXPLAINED).astype(int))
    entries = suitable[np.argsort(values[suitable])[places]]
    titles, figures = row_titles(dataset, dataset.measurements.rows[entries].tolist()), []
    for entry, title in zip(entries, titles, strict=True):
        found = explain(
            molecules.smiles[entry], name, result.model, neighbours=0, registry=dataset.registry
        )
        if found.atoms:
            shares = np.array([atom.contribution for atom in found.atoms])
            figures.append(Figure(drawing(found.smiles, shares, (300, 220)), title))
    return figures
