"""Descriptors for a column of structures: the work behind `describe`, wherever it is called."""

import warnings
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
lazy import pandas as pd

from molgauge.contract import MolgaugeError
from molgauge.inputs import Sheet, free_prefix, one_or_many
from molgauge.prediction import Batch, Rows
from molgauge.prediction.columns import Columns
from molgauge.prediction.streaming import stream_columns
from molgauge.registry import Registry
from molgauge.training import DataWarning
from molgauge.workers import Jobs, Workers
from molgauge_structures import Floats, Molecules

# Far fewer rows than in prediction, since a descriptor may need a conformer.
PIECE_ROWS = 250
_CAUSES_KEPT, _CAUSES_SHOWN = 1000, 5


@dataclass
class Gaps:
    """Counts the rows of a run, and those with an empty cell by cause."""

    rows: int = 0
    incomplete: int = 0
    causes: Counter[str] = field(default_factory=Counter)

    def add(self, other: Gaps) -> None:
        self.rows += other.rows
        self.incomplete += other.incomplete
        self.causes = Counter(dict((self.causes + other.causes).most_common(_CAUSES_KEPT)))

    def __str__(self) -> str:
        rows = f"{self.rows:,} row{'' if self.rows == 1 else 's'}"
        if not self.incomplete:
            return f"{rows}, none with an empty cell"
        causes = [f"{cause} ({n:,})" for cause, n in self.causes.most_common(_CAUSES_SHOWN)]
        more = ["others"] * (len(self.causes) > len(causes))
        return f"{rows}, {self.incomplete:,} with empty cells: {'; '.join(causes + more)}"


class Describer:
    """Computes descriptors, by name or by group, for a table whose column names are `taken`."""

    def __init__(
        self,
        descriptors: str | Sequence[str],
        *,
        taken: Collection[Any] = (),
        registry: Registry | None = None,
    ) -> None:
        self.registry = registry or Registry.installed()
        names = self.registry.descriptors.expand(one_or_many(descriptors))
        if not names:
            raise MolgaugeError("name at least one descriptor, or a group of them")
        self.column_of: dict[str, str] = {}
        """Each descriptor's column: its own name, or `NAME_2` if the table has that already."""
        for name in names:
            others = {*taken, *self.column_of.values(), *(set(names) - {name})}
            self.column_of[name] = free_prefix([name], [""], others)

    def empty_columns(self) -> Columns:
        """The names and types of what is appended."""
        return {column: np.zeros(0) for column in self.column_of.values()}

    def __call__(self, batch: Batch) -> tuple[Columns, Gaps]:
        """A value or NaN for each row. A copolymer gets the mean over its units, by weight."""
        rows = Rows.parse(batch.structures, batch.fractions)
        causes = Counter(rows.refusals.values())
        table = np.full((len(self.column_of), rows.count), np.nan)
        for name, values in zip(self.column_of, table, strict=True):
            faults: list[str] = []
            values[rows.row_of] = self._values(name, rows.molecules, faults)
            for row, (units, fractions) in rows.copolymers.items():
                values[row] = fractions @ self._values(name, units, faults)
            undefined = int(np.isnan(values).sum()) - len(rows.refusals) - len(faults)
            causes += Counter(faults) + Counter({f"{name} is undefined": undefined})
        gaps = Gaps(rows.count, int(np.isnan(table).any(axis=0).sum()), causes)
        return dict(zip(self.column_of.values(), table, strict=True)), gaps

    def _values(self, name: str, molecules: Molecules, faults: list[str]) -> Floats:
        """A descriptor that fails on one molecule costs only that cell."""
        if not len(molecules):
            return np.zeros(0)
        try:
            with np.errstate(all="ignore"):
                return self.registry.descriptors.matrix(molecules, [name])[:, 0]
        except MolgaugeError:
            raise
        except Exception as error:
            if len(molecules) == 1:
                faults.append(f"{name} failed: {type(error).__name__}: {error}")
                return np.full(1, np.nan)
        halves = molecules.smiles[: len(molecules) // 2], molecules.smiles[len(molecules) // 2 :]
        return np.concatenate([self._values(name, Molecules(half), faults) for half in halves])


def stream_descriptors[Payload](
    describer: Describer,
    batches: Iterable[tuple[Payload, Batch]],
    workers: Workers,
    gaps: Gaps,
    total: int | None = None,
) -> Iterator[tuple[Payload, Columns]]:
    """Each payload, such as the table that its batch came from, with the columns to append."""
    return stream_columns(describer, batches, workers, gaps.add, "Describing", total, PIECE_ROWS)


def describe(
    data: Any,
    descriptors: str | Sequence[str],
    *,
    column: str | None = None,
    fractions: str | None = None,
    jobs: Jobs = None,
    registry: Registry | None = None,
) -> pd.DataFrame:
    """The input as a frame, with a column for each descriptor.

    A bad structure or an undefined value gives NaN, and a `DataWarning` counts the causes.

    Args:
        data: A structure, a list of them, a table (pandas, Arrow or a dictionary) or a file.
        descriptors: Names, such as `"ZEP"`, or groups, such as `"polymer"`.
        column: The structure column, if it cannot be told from the others.
        fractions: The column of a copolymer's weight fractions, such as `0.72;0.28`.
        jobs: A number of processes, or a Dask scheduler's address. By default all cores.
        registry: The plugins to use; by default, those installed.
    """
    sheet = Sheet.of(data, column)
    describer = Describer(descriptors, taken=sheet.names, registry=registry)
    batch, gaps = Batch.of(sheet, column, fractions=fractions), Gaps()
    workers = Workers.of(jobs)
    [(_, columns)] = stream_descriptors(describer, [(None, batch)], workers, gaps, len(batch))
    if gaps.incomplete:
        warnings.warn(str(gaps), DataWarning, stacklevel=2)
    return sheet.frame_with(columns)
