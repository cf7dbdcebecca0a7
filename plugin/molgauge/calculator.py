"""Work that is done for each row of a table: in batches, in constant memory, on any workers."""

import logging
from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import Any, Protocol, Self

lazy import pandas as pd
lazy import pyarrow as pa

from molgauge.columns import Columns
from molgauge.contract import MolgaugeError, Verdict
from molgauge.errors import counted
from molgauge.inputs import InputTable, Query, Rows, cell_title
from molgauge.registry import Registry
from molgauge.tables import source_name, with_columns
from molgauge.workers import Jobs, Workers

_FEWEST_ROWS = 64
_ROWS_WORTH_A_POOL = 50_000
_CAUSES_KEPT = 100
_ROWS_PREVIEWED = 2000


@dataclass
class Tally:
    """Counts the rows of a run, each under its worst verdict, and the causes of refusals."""

    verdicts: Counter[Verdict] = field(default_factory=Counter)
    refusals: Counter[str] = field(default_factory=Counter)
    first_refusal: tuple[int, str] | None = None
    """Its row, counted from 0, and its cause."""

    def add(self, other: Tally) -> None:
        if other.first_refusal and not self.first_refusal:
            row, cause = other.first_refusal
            self.first_refusal = self.verdicts.total() + row, cause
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
    ignored: Collection[str] = ()
    """The columns that are never taken for a condition."""
    doing = "Predicting"
    batch_rows = 2000

    @abstractmethod
    def __call__(self, rows: Rows) -> Result: ...

    def empty(self) -> Result:
        """The result for no rows, which has the names and types of the columns."""
        return self(Rows())

    def run(
        self,
        tables: Iterable[Any],
        *,
        jobs: Jobs = None,
        total: int | None = None,
        strict: bool = False,
        **query: Any,
    ) -> Run[Result]:
        """Start on a table that comes in batches. The work is done as the run is read.

        Args:
            tables: At least one batch: Arrow tables, frames or `InputTable`s.
            jobs: A number of processes, a Dask scheduler's address, or `Workers`.
            total: The number of rows, if it is known, for showing progress.
            strict: Raise `MolgaugeError` at the first refused row, naming its line.
            **query: `column`, `fractions`, `basis` and the conditions, as for `predict`.
        """
        tables = iter(tables)
        first = next(tables)
        settled = Query.of(
            InputTable.of(first), self.registry, self.depends_on, self.ignored, **query
        )
        batches, tally = chain([first], tables), self.empty().tally
        return Run(self, batches, settled, Workers.of(jobs), total, tally, strict)

    def whole(self, data: Any, **arguments: Any) -> tuple[InputTable, Result]:
        """A table, a file or some substances, and the typed result for all its rows.

        The other arguments are `sheet` and those of `run`.
        """
        [(table, result)] = self._run_on(data, **arguments)
        return table, result

    def preview(self, data: Any, **arguments: Any) -> Preview[Result]:
        """Like `whole`, as the first 2,000 rows and the tally of all, for `molgauge.report`."""
        return self._run_on(data, **arguments).preview()

    def frame(self, data: Any, **arguments: Any) -> pd.DataFrame:
        """Like `whole`, as the input with the result's columns appended."""
        table, result = self.whole(data, **arguments)
        return table.frame_with(result.columns(table.names))

    def _run_on(self, data: Any, sheet: str | None = None, **arguments: Any) -> Run[Result]:
        table = InputTable.of(data, arguments.get("column"), sheet=sheet, registry=self.registry)
        run = self.run([table], total=len(table), **arguments)
        for note in run.query.notes:
            logging.getLogger("molgauge").warning(note)
        return run


@dataclass(frozen=True)
class Preview[Result: Outcome]:
    """The first rows of a run, for a person to look at."""

    cells: dict[str, list[Any]]
    """The user's own columns."""
    query: Query
    result: Result
    """Of these rows, and perhaps of some that follow."""
    tally: Tally
    """Of the whole run."""
    source: str | None
    """The name of the file."""

    def __len__(self) -> int:
        return len(self.cells[self.query.column])

    @property
    def total(self) -> int:
        """The rows of the whole run."""
        return self.tally.verdicts.total()

    @property
    def substances(self) -> list[str]:
        """Each row's substance as the user wrote it; empty if that was not as text."""
        return list(map(cell_title, self.cells[self.query.column]))


@dataclass(frozen=True)
class Run[Result: Outcome]:
    """Iterating gives each batch with its result, once. `tally` counts the rows done so far."""

    calculator: Calculator[Result]
    batches: Iterator[Any]
    query: Query
    workers: Workers
    total: int | None
    tally: Tally
    strict: bool = False
    _first: list[tuple[Any, Result]] = field(default_factory=list)
    """The results of the first pieces, each with its batch if it is the first piece of that."""

    def __iter__(self) -> Iterator[tuple[Any, Result]]:
        waiting: deque[tuple[Any, int]] = deque()
        done: list[Result] = []
        task = self.calculator
        fewest = _ROWS_WORTH_A_POOL // task.batch_rows
        pieces = self._pieces(waiting)
        results = self.workers.stream(task, pieces, task.doing, self.total, len, fewest)
        before = 0
        with closing(results):  # so that a strict stop also stops the workers and the bar
            for result in results:
                batch, count = waiting[0]
                if self.tally.verdicts.total() < _ROWS_PREVIEWED:
                    self._first.append((None if done else batch, result))
                self.tally.add(result.tally)
                if self.strict and self.tally.first_refusal:
                    raise self._stop(InputTable.of(batch), before, *self.tally.first_refusal)
                done.append(result)
                if len(done) == count:
                    yield waiting.popleft()[0], result.joined(done) if count > 1 else result
                    done, before = [], self.tally.verdicts.total()

    def preview(self, most: int = _ROWS_PREVIEWED) -> Preview[Result]:
        """Its first rows, 2,000 at the most. A run that has not been read is read to its end."""
        if not self._first:
            deque(self, maxlen=0)
        tables = [InputTable.of(batch) for batch, _ in self._first if batch is not None]
        most, results = min(most, _ROWS_PREVIEWED), [result for _, result in self._first]
        cells = {
            name: [*table.cells(name, most) for table in tables][:most]
            for name in map(str, tables[0].names)
        }
        result, source = results[0].joined(results), source_name(tables[0].table)
        return Preview(cells, self.query, result, self.tally, source)

    def tables(self) -> Iterator[pa.Table]:
        """Each Arrow batch with its columns appended."""
        return (with_columns(table, result.columns(table.column_names)) for table, result in self)

    def _stop(self, table: InputTable, before: int, row: int, cause: str) -> MolgaugeError:
        name = cell_title(table.cells(self.query.column)[row - before])[:60]
        which = table.place(row - before, before) + (f" ({name!r})" if name else "")
        return MolgaugeError(f"{which} is refused: {cause}")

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
