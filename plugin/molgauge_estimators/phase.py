"""Whether a substance is a liquid at all, from a small network's boiling and melting points."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from molgauge import Components, Flag, Model, Molecules, Prediction, Verdict, load_model
from molgauge_estimators.unrooted.committee import Committee
from molgauge_structures import Floats
from molgauge_structures.hashing import find

MODEL_FILE = Path(__file__).parent / "models" / "checks" / "phase.molgauge"
ZERO_CELSIUS = 273.15
PROBABLY_SOLID, CLEARLY_SOLID, CLEARLY_GAS = 15, 50, 15
"""Kelvins beyond the predicted melting or boiling point. Melting points are the less certain."""


def check_liquid(_: Prediction, components: Components) -> list[Flag]:
    return list(_shipped().flags(components.molecules, components.conditions.celsius))


class PhaseCheck:
    """Holds a model whose two targets are the boiling and the melting point.

    No small network can learn the melting points of naphthalene and water along with all others.
    So its state holds `residuals` at its training molecules' `keys`, which are added back.
    """

    def __init__(self, model: Model) -> None:
        state = model.parts[0].state
        self.committee, self.keys, self.residuals = (
            Committee(state),
            state["keys"],
            state["residuals"],
        )
        self.unseen = ~np.isin(np.arange(119), model.parts[0].elements or ())

    def flags(self, molecules: Molecules, celsius: Floats) -> Iterator[Flag]:
        boiling, melting = molecules.cached(("phase", id(self)), self._points).T
        kelvin = celsius + ZERO_CELSIUS
        for phase, beyond, probably, clearly in (
            ("gas", kelvin - boiling, 0, CLEARLY_GAS),
            ("solid", melting - kelvin, PROBABLY_SOLID, CLEARLY_SOLID),
        ):
            reason = f"probably a {phase} at this temperature; the value is that of the liquid"
            yield Flag((beyond > probably) & (beyond <= clearly), Verdict.BORDERLINE, reason)
            yield Flag(beyond > clearly, Verdict.OUTSIDE, reason)

    def _points(self, molecules: Molecules) -> Floats:
        """In K; NaN for a polymer, or with an element that was not seen."""
        graphs = molecules.graphs
        points = self.committee.answer(molecules).values
        position, found = find(self.keys, graphs.key)
        points[found] += self.residuals[position[found]]
        points[graphs.molecule[self.unseen[graphs.element]]] = np.nan
        points[molecules.is_polymer] = np.nan
        return points


@cache
def _shipped() -> PhaseCheck:
    return PhaseCheck(load_model(MODEL_FILE))
