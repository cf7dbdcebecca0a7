"""Whether a substance is a liquid at all, from a small network's boiling and melting points."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from molgauge import Flag, Model, Molecules, Verdict, load_model
from molgauge_estimators.unrooted.committee import Committee
from molgauge_structures import Floats

MODEL_FILE = Path(__file__).parent / "models" / "checks" / "phase.molgauge"
ZERO_CELSIUS = 273.15
PROBABLY_SOLID, CLEARLY_SOLID, CLEARLY_GAS = 15, 50, 15
"""Kelvins beyond the predicted melting or boiling point. Melting points are the less certain."""


def check_liquid(molecules: Molecules, celsius: Floats) -> list[Flag]:
    points = molecules.cached("boiling and melting points", lambda m: points_of(*_shipped(), m))
    return list(phase_flags(points, celsius))


def phase_flags(points: Floats, celsius: Floats) -> Iterator[Flag]:
    kelvin = celsius + ZERO_CELSIUS
    for phase, beyond, probably, clearly in (
        ("gas", kelvin - points[:, 0], 0, CLEARLY_GAS),
        ("solid", points[:, 1] - kelvin, PROBABLY_SOLID, CLEARLY_SOLID),
    ):
        reason = f"probably a {phase} at this temperature; the value is that of the liquid"
        yield Flag((beyond > probably) & (beyond <= clearly), Verdict.BORDERLINE, reason)
        yield Flag(beyond > clearly, Verdict.OUTSIDE, reason)


def points_of(model: Model, committee: Committee, molecules: Molecules) -> Floats:
    """Boiling and melting points in K; NaN for a polymer, or with an element that was not seen."""
    graphs = molecules.graphs
    points = committee.answer(molecules)[0][:, :2]
    unseen = ~np.isin(np.arange(119), model.parts[0].elements or ())
    points[graphs.molecule[unseen[graphs.element]]] = np.nan
    points[molecules.is_polymer] = np.nan
    return points


@cache
def _shipped() -> tuple[Model, Committee]:
    model = load_model(MODEL_FILE)
    return model, Committee(model.parts[0].state)
