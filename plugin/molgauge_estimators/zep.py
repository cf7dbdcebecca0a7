"""The `zep` estimator."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from molgauge import Estimates, Estimator, Fit, Flag, Molecules, MolgaugeError, Training, Verdict
from molgauge_estimators.groups.patterns import Matcher
from molgauge_estimators.linear import Equation, least_squares
from molgauge_structures import Bools

FAMILIES = {(1, 0): "saturated", (1, 1): "unsaturated", (2, 0): "dicarboxylic"}
"""By the numbers of COOH groups and of multiple bonds between carbon atoms."""

_FEWEST = 4
_NO_FAMILY = (
    "zep takes only acyclic carboxylic acids with no other function: "
    "saturated, with one C=C or C≡C bond, or saturated with two COOH"
)


def families(molecules: Molecules) -> tuple[NDArray[Any], Bools]:
    """Each molecule's family, empty if it has none, and whether its carbon chain is branched."""
    graphs, matcher = molecules.graphs, Matcher(molecules.graphs)

    def count(smarts: str) -> NDArray[Any]:
        atoms = matcher.matches(smarts)[:, 0]
        return np.bincount(graphs.molecule[atoms], minlength=len(molecules))

    acids, multiple = count("[OX2H1][CX3]=O"), count("C=C") + count("C#C")
    is_plain = (count("[!C]") == 2 * acids) & (count("[R,!+0]") == 0)
    names = [FAMILIES.get(key, "") for key in zip(acids.tolist(), multiple.tolist(), strict=True)]
    return np.where(is_plain, names, ""), count("C(~C)(~C)~C") > 0


class Zep(Estimator):
    """A straight line on the ZEP topological index, for each family of aliphatic acids.

    The method of *QSPR Models for the Molar Refraction, Polarizability and Refractive Index of
    Aliphatic Carboxylic Acids Using the ZEP Topological Index*. The family is recognised from the
    structure: saturated, unsaturated (one C=C or C≡C) or dicarboxylic. Other molecules are refused.
    """

    id = "zep"
    title = "ZEP"

    def fit(self, training: Training) -> Fit:
        family, branched = families(training.molecules)
        index = self.descriptors.matrix(training.molecules, ["ZEP"])
        left_out = dict.fromkeys(np.flatnonzero(family == "").tolist(), _NO_FAMILY)
        leverage = np.full(len(family), np.nan)
        state: dict[str, Any] = {}
        tables: dict[str, dict[str, list[Any]]] = {"equation": {}, "statistics": {}}
        for name in FAMILIES.values():
            rows = np.flatnonzero(family == name)
            if len(np.unique(index[rows].round(9))) < _FEWEST:
                reason = f"a line needs at least {_FEWEST} different {name} acids"
                left_out |= dict.fromkeys(rows.tolist(), reason)
                continue
            line = least_squares(index[rows], training.values[rows, 0])
            leverage[rows] = line.leverage
            state[name] = {
                "equation": line.equation._asdict(),
                "range": [index[rows].min(), index[rows].max()],
                "branched": branched[rows].any(),
            }
            parts = line.table(["ZEP"]), line.statistics()
            for table, part in zip(tables.values(), parts, strict=True):
                labels = [name] * len(next(iter(part.values())))
                for column, cells in {"family": labels, **part}.items():
                    table.setdefault(column, []).extend(cells)
        if not state:
            raise MolgaugeError(f"no family has {_FEWEST} different acids; {_NO_FAMILY}")
        return Fit(state, tables=tables, rows={"leverage": leverage}, left_out=left_out)

    def predict(self, molecules: Molecules) -> Estimates:
        family, branched = families(molecules)
        index = self.descriptors.matrix(molecules, ["ZEP"])
        values, spread, leverage = np.full((3, len(molecules)), np.nan)
        flags = [Flag(family == "", Verdict.REFUSED, _NO_FAMILY)]
        for name in FAMILIES.values():
            rows = family == name
            if name not in self.state:
                flags.append(Flag(rows, Verdict.REFUSED, f"the model has no line for {name} acids"))
                continue
            line, x = Equation(**self.state[name]["equation"]), index[rows]
            values[rows], spread[rows] = line.predict(x), line.spread(x)
            leverage[rows] = line.leverage(x)
            low, high = self.state[name]["range"]
            beyond = (index[:, 0] < low - 1e-9) | (index[:, 0] > high + 1e-9)
            reason = f"the line for {name} acids was fitted on ZEP from {low:.1f} to {high:.1f}"
            flags.append(Flag(rows & beyond, Verdict.OUTSIDE, reason))
            if not self.state[name]["branched"]:
                reason = f"the line for {name} acids was fitted on unbranched ones only"
                flags.append(Flag(rows & branched, Verdict.OUTSIDE, reason))
        return Estimates(values, spread, flags, {"ZEP": index[:, 0], "leverage": leverage})
