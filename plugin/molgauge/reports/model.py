"""The report of a fitted model."""

from typing import Any

import numpy as np

from molgauge.contract import CONDITIONS, TEMPERATURE, Property
from molgauge.errors import counted
from molgauge.models import Model
from molgauge.registry import Registry
from molgauge.reports import plots
from molgauge.reports.canvas import BLUE
from molgauge.reports.drawings import StructureCard, largest_first
from molgauge.reports.page import render
from molgauge.reports.rows import settings_text, span_text
from molgauge.validation import Scale


def model_report(model: Model, registry: Registry | None = None) -> str:
    """The model's card, its errors on held-out rows and its estimator's diagnostics."""
    properties = [_held_out(model, target) for target in model.card.properties]
    return render("model", method=method(model, registry), properties=properties)


def method(model: Model, registry: Registry | None) -> dict[str, Any]:
    """What the templates say of a model's algorithm.

    Beyond its first line, an estimator's description tells of all that it can do, not of this fit.
    """
    card = model.card
    kind = (registry or Registry.installed()).estimators.get(card.estimator)
    summary = kind.description().partition("\n\n")[0] if kind else ""
    facts = {
        "Estimator": card.estimator + ", with its published coefficients" * (not card.trained),
        "Options": settings_text(card.options),
        "Seed": str(card.seed) * card.trained,
        "Trained on" if card.trained else "Calibrated on": card.sources,
    }
    return {
        "card": card,
        "title": kind.title if kind else card.estimator,
        "summary": summary.replace("*", "").replace("`", ""),
        "facts": facts,
        "fitted": {target.name: _how_fitted(model, target) for target in card.properties},
        "tables": model.tables,
        "figures": plots.diagnostics(model.tables),
    }


def _how_fitted(model: Model, target: Property) -> dict[str, str]:
    evidence, transform = (
        model.evidence.get(target.name),
        model.part(target.name).transforms.get(target.name),
    )
    rows = model.card.scores.get(target.name, {}).get("rows")
    conditions = [span_text(CONDITIONS[n], CONDITIONS[n].reference) for n in target.relations]
    if evidence and evidence.domain.celsius:
        conditions.insert(0, span_text(TEMPERATURE, evidence.domain.celsius))
    steps = [counted(int(rows), "measurement")] if rows else []
    if target.logarithmic and model.card.trained:
        steps.append("as logarithms")
    if transform and transform.celsius is not None and transform.slope:
        steps.append("with one trend with temperature for all molecules")
    return {
        "Fitted to" if model.card.trained else "Checked against": ", ".join(steps),
        "Measured at": "; ".join(conditions) or target.conditions or "no stated conditions",
    }


def _held_out(model: Model, target: Property) -> dict[str, Any]:
    scores, evidence = model.card.scores.get(target.name, {}), model.evidence.get(target.name)
    scale = Scale.of(target)
    section = {
        "target": target,
        "scale": scale,
        "scores": scores,
        "evidence": evidence,
        "figures": [],
        "worst": [],
    }
    if evidence is None or not np.isfinite(evidence.examples.held_out).any():
        return section
    examples = evidence.examples
    points = plots.Points("held out", BLUE, examples.measured, examples.held_out, scale)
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
