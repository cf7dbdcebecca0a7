"""`molgauge.resolve`: from names and registry numbers to structures."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
lazy import pandas as pd

from molgauge.calculator import Calculator, Tally
from molgauge.columns import Columns, prefixed
from molgauge.contract import Refusal, Verdict
from molgauge.errors import counted
from molgauge.inputs import Rows, read_cells, written
from molgauge.registry import Registry
from molgauge.workers import Jobs
from molgauge_structures import Structure


def resolve(
    data: Any,
    *,
    column: str | None = None,
    sheet: str | None = None,
    jobs: Jobs = None,
    registry: Registry | None = None,
) -> pd.DataFrame:
    """Find the structure of each name, abbreviation or CAS number. Nothing is guessed.

    Args:
        data: A name, a list of them, a table (pandas, Arrow or a dictionary of lists) or a file.
        column: The column of names, if it cannot be told from the others.
        sheet: The sheet of a workbook.
        jobs: A number of processes, or a Dask scheduler's address. By default all cores.
        registry: The plugins to use; by default, those installed.

    Returns:
        The input as a frame with `structure_used`, the canonical SMILES, and `structure_note`,
        which says why a row has none.

    Raises:
        MolgaugeError: The input cannot be read.

    >>> resolve(["OCC"])["structure_used"].tolist()
    ['CCO']
    """
    return StructureFinder(registry).frame(data, column=column, sheet=sheet, jobs=jobs)


class _Tally(Tally):
    def __str__(self) -> str:
        rows, refused = self.verdicts.total(), self.verdicts[Verdict.REFUSED]
        because = f". Most often: {self.causes(3)}" if refused else ""
        return f"{counted(rows)}: {rows - refused:,} found, {refused:,} refused{because}"


@dataclass(frozen=True)
class FoundStructures:
    found: list[Structure | Refusal]

    @classmethod
    def joined(cls, pieces: Sequence[Self]) -> Self:
        return cls([*piece.found for piece in pieces])

    @property
    def tally(self) -> Tally:
        causes = Counter(each.reason for each in self.found if isinstance(each, Refusal))
        counts = {Verdict.REFUSED: causes.total(), Verdict.INSIDE: len(self.found) - causes.total()}
        refused = ((row, f.reason) for row, f in enumerate(self.found) if isinstance(f, Refusal))
        return _Tally(Counter(counts), causes, next(refused, None))

    def columns(self, taken: Collection[Any] = ()) -> Columns:
        notes = [
            each.reason if isinstance(each, Refusal) else "; ".join(each.notes) or None
            for each in self.found
        ]
        by_suffix = {"_used": list(map(written, self.found)), "_note": notes}
        return prefixed(
            ["structure"], {n: np.array(c, object) for n, c in by_suffix.items()}, taken
        )


class StructureFinder(Calculator[FoundStructures]):
    """The calculator behind `resolve`."""

    doing = "Resolving"

    def __init__(self, registry: Registry | None = None) -> None:
        self.registry = registry or Registry.installed()

    def __call__(self, rows: Rows) -> FoundStructures:
        found = read_cells(rows.cells, self.registry.resolvers)
        for row, fault in rows.faults.items():
            found[row] = Refusal(fault)
        return FoundStructures(found)
