"""The report of a fitted model."""

from typing import Any

import numpy as np

from molgauge.contract import Property
from molgauge.models import Model
from molgauge.registry import Registry
from molgauge.reports import plots
from molgauge.reports.canvas import BLUE
from molgauge.reports.drawings import StructureCard, largest_first
from molgauge.reports.page import render


def model_report(model: Model, registry: Registry | None = None) -> str:
    """The model's card, its errors on held-out rows and its estimator's diagnostics."""
    properties = [_held_out(model, target) for target in model.card.properties]
    return render("model", method=method(model, registry), properties=properties)


def method(model: Model, registry: Registry | None) -> dict[str, Any]:
    """What the templates say of a model's algorithm."""
    kind = (registry or Registry.installed()).estimators.get(model.card.estimator)
    paragraphs = kind.description().split("\n\n") if kind else []
    return {
        "card": model.card,
        "title": kind.title if kind else model.card.estimator,
        "paragraphs": [text.replace("*", "").replace("`", "") for text in paragraphs[:2]],
        "tables": model.tables,
        "figures": plots.diagnostics(model.tables),
    }


def _held_out(model: Model, target: Property) -> dict[str, Any]:
    scores, evidence = model.card.scores.get(target.name, {}), model.evidence.get(target.name)
    section = {"target": target, "scores": scores, "evidence": evidence, "figures": [], "worst": []}
    if evidence is None or not np.isfinite(evidence.examples.held_out).any():
        return section
    examples = evidence.examples
    points = plots.Points("held out", BLUE, examples.measured, examples.held_out)
    rmse = float(np.sqrt(np.nanmean(points.errors**2)))
    figures = [
        plots.parity([points], target.label),
        plots.residuals([points], target.label, rmse),
    ]
    if "leverage" in examples.diagnostics:
        figures.append(plots.williams([(points, examples.diagnostics["leverage"])], rmse))
    worst = [
        StructureCard(
            examples.smiles[row],
            "",
            {"measured": points.measured[row], "predicted": points.predicted[row]},
        )
        for row in largest_first(points.errors)
    ]
    return section | {"figures": figures, "worst": worst}
