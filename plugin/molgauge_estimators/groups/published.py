"""Published tables of groups, and what the methods built on them share."""

import csv
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import numpy as np

from molgauge import Estimates, Estimator, Flag, Molecules, Verdict
from molgauge_estimators.groups import assignment
from molgauge_estimators.groups.assignment import Groups
from molgauge_estimators.groups.patterns import Matcher
from molgauge_structures import Floats, Graphs, Ints

TB, TC, PC, OMEGA = "boiling_point", "critical_temperature", "critical_pressure", "acentric_factor"
CYCLIC_ESTERS = {"lactones, cyclic carbonates and cyclic anhydrides": "O=[C;R][O;R]"}

_WEAK_SPREAD = 4
"""Any number above 1 would do: calibration finds how much wider those intervals must be."""


class GroupTable:
    """A file of `data/`, which gives its source at the top. An empty cell was never published."""

    def __init__(self, name: str) -> None:
        self._path = Path(__file__).parent / "data" / f"{name}.csv"

    @cached_property
    def _rows(self) -> list[dict[str, str]]:
        lines = self._path.read_text().splitlines()
        return list(csv.DictReader(line for line in lines if not line.startswith("#")))

    @cached_property
    def patterns(self) -> dict[str, list[str]]:
        """Each group's SMARTS, in order of precedence."""
        return {row["group"]: row["smarts"].split() for row in self._rows}

    def values(self, column: str) -> dict[str, float]:
        return {row["group"]: float(row[column]) for row in self._rows if row[column]}


class PublishedMethod(Estimator):
    """Properties as fixed functions of sums over groups that cover the molecule exactly."""

    multi_target = True
    table: GroupTable
    weak_spots: ClassVar[Mapping[str, str]]
    """The SMARTS of each class of compounds that its groups cover, but far from measurement."""

    @abstractmethod
    def formulas(self, sums: Mapping[str, Floats], graphs: Graphs) -> dict[str, Floats]:
        """Each property in `predicts` from its sum; NaN where the formula has no meaning."""

    def corrections(self, molecules: Molecules, matcher: Matcher) -> dict[GroupTable, Groups]:
        """Further groups, which may overlap the others."""
        return {}

    def limits(self, sums: Mapping[str, Floats]) -> list[Flag]:
        """Where the formulas are known to go astray."""
        return []

    def predict(self, molecules: Molecules) -> Estimates:
        graphs, matcher = molecules.graphs, Matcher(molecules.graphs)
        groups, left = assignment.partition(graphs, assignment.find(matcher, self.table.patterns))
        flags = list(self._uncovered(graphs, np.flatnonzero(left)))
        sums = {name: np.zeros(len(molecules)) for name in self.predicts}
        for table, found in {self.table: groups, **self.corrections(molecules, matcher)}.items():
            for name, total in sums.items():
                values = table.values(name)
                total += np.bincount(graphs.molecule, assignment.shared_out(graphs, found, values))
                reason = f"no {name} value was published for the group {{}}"
                flags += assignment.refusals(graphs, found, values, reason, name)
        with np.errstate(all="ignore"):
            results = self.formulas(sums, graphs)
        reason = "the estimated boiling point is not below the estimated critical temperature"
        crossed = results[TB] >= results[TC]
        flags += [Flag(crossed, Verdict.REFUSED, reason, name) for name in (TB, TC)]
        for name, result in results.items():
            reason = f"the group sum lies beyond the range of the formula for {name}"
            flags.append(Flag(~np.isfinite(result), Verdict.REFUSED, reason, name))
        spread = np.ones(len(molecules))
        for name, smarts in self.weak_spots.items():
            rows = np.unique(graphs.molecule[matcher.matches(smarts)[:, 0]])
            flags.append(Flag(rows, Verdict.OUTSIDE, f"the {self.title} method is poor for {name}"))
            spread[rows] = _WEAK_SPREAD
        wanted = np.column_stack([results[target.name] for target in self.targets])
        spreads = np.broadcast_to(spread[:, None], wanted.shape)
        return Estimates(wanted, spreads, flags + self.limits(sums))

    def _uncovered(self, graphs: Graphs, atoms: Ints) -> Iterator[Flag]:
        """A molecule's heaviest such atom is named, since a carbon is seldom the cause."""
        atoms = atoms[np.argsort(-graphs.element[atoms], kind="stable")]
        atoms = atoms[np.unique(graphs.molecule[atoms], return_index=True)[1]]
        named = assignment.by_name(
            atoms,
            graphs.environments[1, atoms],
            lambda atom: assignment.atom_name(graphs, atom, neighbours=True),
        )
        return assignment.refusals(graphs, named, (), f"no {self.title} group covers the atom {{}}")
