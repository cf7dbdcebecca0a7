"""Published tables of groups."""

import csv
from functools import cached_property
from pathlib import Path

import numpy as np

from molgauge_estimators.groups.assignment import Groups
from molgauge_structures import Floats, Graphs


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
        """The contribution of each group that has one."""
        return {row["group"]: float(row[column]) for row in self._rows if row[column]}

    @cached_property
    def _contributions(self) -> dict[str, Floats]:
        return {
            row["group"]: np.array([float(row[column] or "nan") for column in self._columns])
            for row in self._rows
        }

    @property
    def _columns(self) -> list[str]:
        return [column for column in self._rows[0] if column not in ("group", "smarts")]

    def sums(self, graphs: Graphs, groups: Groups) -> dict[str, Floats]:
        """For each column, each molecule's sum over its groups; NaN if one of them has no value."""
        totals, molecule = np.zeros((len(graphs.sizes), len(self._columns))), graphs.molecule
        for name, atoms in groups.items():
            rows, counts = np.unique(molecule[atoms[:, 0]], return_counts=True)
            totals[rows] += np.outer(counts, self._contributions[name])
        return dict(zip(self._columns, totals.T, strict=True))
