"""Work that is done for each row of a table: in batches, in constant memory, on any workers."""

import logging
from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import Any, Protocol, Self

lazy import pandas as pd
lazy import pyarrow as pa

from molgauge.columns import Columns
from molgauge.contract import Verdict
from molgauge.errors import counted
from molgauge.inputs import InputTable, Query, Rows
from molgauge.registry import Registry
from molgauge.tables import with_columns
from molgauge.workers import Jobs, Workers

_FEWEST_ROWS = 64
_ROWS_WORTH_A_POOL = 50_000
_CAUSES_KEPT = 100


@dataclass
class Tally:
    """Counts the rows of a run, each under its worst verdict, and the causes of refusals."""

    verdicts: Counter[Verdict] = field(default_factory=Counter)
    refusals: Counter[str] = field(default_factory=Counter)

    def add(self, other: Tally) -> None:
        self.verdicts += other.verdicts
        self.refusals = Counter(dict((self.refusals + other.refusals).most_common(_CAUSES_KEPT)))

    def causes(self, most: int) -> str:
        return "; ".join(f"{cause} ({n:,})" for cause, n in self.refusals.most_common(most))

    def __str__(self) -> str:
        counts = ", ".join(f"{self.verdicts[each]:,} {each.name.lower()}" for each in Verdict)
        because = f". Most often: {self.causes(3)}" if self.refusals else ""
        return f"{counted(self.verdicts.total())}: {counts}{because}"


class Outcome(Protocol):
    """What a calculator makes of some rows."""

    @classmethod
    def joined(cls, pieces: Sequence[Self]) -> Self: ...

    @property
    def tally(self) -> Tally: ...

    def columns(self, taken: Collection[Any] = ()) -> Columns:
        """What is appended to a table whose column names are `taken`."""


class Calculator[Result: Outcome](ABC):
    """The base of `Predictor` and its kin, through which every interface works on a table."""

    registry: Registry
    depends_on: Collection[str] = ()
    """The conditions that are sought among a table's columns."""
    doing = "Predicting"
    batch_rows = 2000

    @abstractmethod
    def __call__(self, rows: Rows) -> Result: ...

    def empty(self) -> Result:
        """The result for no rows, which has the names and types of the columns."""
        return self(Rows())

    def run(
        self, tables: Iterable[Any], *, jobs: Jobs = None, total: int | None = None, **query: Any
    ) -> Run[Result]:
        """Start on a table that comes in batches. The work is done as the run is read.

        Args:
            tables: At least one batch: Arrow tables, frames or `InputTable`s.
            jobs: A number of processes, a Dask scheduler's address, or `Workers`.
            total: The number of rows, if it is known, for showing progress.
            **query: `column`, `fractions`, `basis` and the conditions, as for `predict`.
        """
        tables = iter(tables)
        first = next(tables)
        settled = Query.of(InputTable.of(first), self.registry, self.depends_on, **query)
        return Run(
            self, chain([first], tables), settled, Workers.of(jobs), total, self.empty().tally
        )

    def whole(
        self, data: Any, *, sheet: str | None = None, jobs: Jobs = None, **query: Any
    ) -> tuple[InputTable, Result]:
        """A table, a file or some substances, and the typed result for all its rows."""
        table = InputTable.of(data, query.get("column"), sheet=sheet, registry=self.registry)
        run = self.run([table], jobs=jobs, total=len(table), **query)
        for note in run.query.notes:
            logging.getLogger("molgauge").warning(note)
        [(_, result)] = run
        return table, result

    def frame(self, data: Any, **arguments: Any) -> pd.DataFrame:
        """Like `whole`, as the input with the result's columns appended."""
        table, result = self.whole(data, **arguments)
        return table.frame_with(result.columns(table.names))


@dataclass(frozen=True)
class Run[Result: Outcome]:
    """Iterating gives each batch with its result, once. `tally` counts the rows done so far."""

    calculator: Calculator[Result]
    batches: Iterator[Any]
    query: Query
    workers: Workers
    total: int | None
    tally: Tally

    def __iter__(self) -> Iterator[tuple[Any, Result]]:
        waiting: deque[tuple[Any, int]] = deque()
        task, done = self.calculator, []
        fewest = _ROWS_WORTH_A_POOL // task.batch_rows
        pieces = self._pieces(waiting)
        for result in self.workers.stream(task, pieces, task.doing, self.total, len, fewest):
            self.tally.add(result.tally)
            done.append(result)
            if len(done) == waiting[0][1]:
                yield waiting.popleft()[0], result.joined(done) if len(done) > 1 else result
                done = []

    def tables(self) -> Iterator[pa.Table]:
        """Each Arrow batch with its columns appended."""
        return (with_columns(table, result.columns(table.column_names)) for table, result in self)

    def _pieces(self, waiting: deque[tuple[Any, int]]) -> Iterator[Rows]:
        """They start small and grow, so that slow work on few rows is spread and shows progress."""
        before, most = 0, self.calculator.batch_rows
        for batch in self.batches:
            rows, ends = self.query.rows(InputTable.of(batch)), [0]
            while len(ends) == 1 or ends[-1] < len(rows):
                ends.append(ends[-1] + min(max((before + ends[-1]) // 2, _FEWEST_ROWS), most))
            before += len(rows)
            waiting.append((batch, len(ends) - 1))
            yield from (rows.span(*span) for span in pairwise(ends))
