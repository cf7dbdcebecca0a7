"""The page that explains predictions."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from molgauge.commands.explanation import Explanation
from molgauge.reports.drawings import StructureCard, drawing
from molgauge.reports.page import render

MOST_EXPLAINED = 50


def explanation_report(explanations: Sequence[Explanation]) -> str:
    """The first 50 explanations."""
    sections = [_section(each) for each in explanations[:MOST_EXPLAINED]]
    return render("explanation", sections=sections, total=len(explanations))


def _section(found: Explanation) -> dict[str, Any]:
    shares = np.array([atom.contribution for atom in found.atoms]) if found.atoms else None
    is_drawn = bool(found.smiles) and not found.units
    atoms = sorted(found.atoms, key=lambda atom: atom.number)
    neighbours = [
        StructureCard(
            each.smiles,
            f"similarity {each.similarity:.2f}",
            {"measured": each.measured, "held out": each.held_out},
        )
        for each in found.neighbours
    ]
    return {
        "found": found,
        "drawing": drawing(found.smiles, shares, (760, 320)) if is_drawn else None,
        "atoms": {
            "atom": [atom.number for atom in atoms],
            "group": [atom.group for atom in atoms],
            "contribution": [atom.contribution for atom in atoms],
        },
        "neighbours": neighbours,
        "units": [(fraction, _section(unit)) for fraction, unit in found.units],
    }
