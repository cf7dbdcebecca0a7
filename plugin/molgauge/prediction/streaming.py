"""Running a predictor over a stream of batches, in constant memory and on any workers."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
lazy import pyarrow as pa

from molgauge.contract import Verdict
from molgauge.inputs import Sheet
from molgauge.prediction.columns import Columns, concatenated
from molgauge.prediction.predictor import Predictor
from molgauge.prediction.rows import Batch, Rows
from molgauge.tables import with_columns
from molgauge.workers import Workers

BATCH_ROWS = 2000
_FEWEST_ROWS = 64
_ROWS_WORTH_A_POOL = 50_000
_CAUSES_KEPT = 100


@dataclass
class Tally:
    """Counts the rows of a run, each under its worst verdict."""

    verdicts: Counter[Verdict] = field(default_factory=Counter)
    refusals: Counter[str] = field(default_factory=Counter)

    def add(self, other: Tally) -> None:
        self.verdicts += other.verdicts
        self.refusals = Counter(dict((self.refusals + other.refusals).most_common(_CAUSES_KEPT)))

    def __str__(self) -> str:
        total = self.verdicts.total()
        counts = ", ".join(f"{self.verdicts[each]:,} {each.name.lower()}" for each in Verdict)
        causes = [f"{cause} ({count:,})" for cause, count in self.refusals.most_common(3)]
        because = f". Most often: {'; '.join(causes)}" if causes else ""
        return f"{total:,} row{'' if total == 1 else 's'}: {counts}{because}"


@dataclass(frozen=True)
class Reading:
    """Where a table holds what prediction needs. `temperature` is in °C, or names a column."""

    column: str | None = None
    temperature: float | str | None = None
    fractions: str | None = None

    def of(self, table: Any) -> Reading:
        """With the structure column settled, so that later batches cannot choose another."""
        return replace(self, column=Sheet.of(table).structure_column(self.column))

    def batches[Payload](self, tables: Iterable[Payload]) -> Iterator[tuple[Payload, Batch]]:
        """Each table, with the cells that prediction reads from it."""
        for table in tables:
            yield table, Batch.of(Sheet.of(table), self.column, self.temperature, self.fractions)


def predicted_tables(
    predictor: Predictor,
    tables: Iterable[pa.Table],
    reading: Reading,
    workers: Workers,
    tally: Tally,
) -> Iterator[pa.Table]:
    batches = reading.batches(tables)
    return (with_columns(*pair) for pair in stream_predictions(predictor, batches, workers, tally))


def stream_predictions[Payload](
    predictor: Predictor,
    batches: Iterable[tuple[Payload, Batch]],
    workers: Workers,
    tally: Tally | None = None,
    total: int | None = None,
) -> Iterator[tuple[Payload, Columns]]:
    """Each payload, such as the table that its batch came from, with the columns to append."""
    task, count = partial(predict_batch, predictor), (tally or Tally()).add
    return stream_columns(task, batches, workers, count, "Predicting", total, BATCH_ROWS)


def stream_columns[Payload, Counted](
    task: Callable[[Batch], tuple[Columns, Counted]],
    batches: Iterable[tuple[Payload, Batch]],
    workers: Workers,
    count: Callable[[Counted], None],
    what: str,
    total: int | None,
    most_rows: int,
) -> Iterator[tuple[Payload, Columns]]:
    """Pieces start small and grow, so that slow work on few rows is spread and shows progress."""
    waiting: deque[tuple[Payload, int]] = deque()

    def pieces() -> Iterator[Batch]:
        rows = 0
        for payload, batch in batches:
            ends = [0]
            while len(ends) == 1 or ends[-1] < len(batch):
                ends.append(ends[-1] + min(max((rows + ends[-1]) // 2, _FEWEST_ROWS), most_rows))
            rows += len(batch)
            waiting.append((payload, len(ends) - 1))
            yield from (batch.rows(*span) for span in pairwise(ends))

    done, fewest = [], _ROWS_WORTH_A_POOL // most_rows
    for columns, counted in workers.stream(task, pieces(), what, total, len, fewest):
        count(counted)
        done.append(columns)
        if len(done) == waiting[0][1]:
            yield waiting.popleft()[0], concatenated(done) if len(done) > 1 else columns
            done = []


def predict_batch(predictor: Predictor, batch: Batch) -> tuple[Columns, Tally]:
    rows = Rows.parse(batch.structures, batch.fractions)
    results = predictor.assess(rows, batch.celsius)
    verdicts = np.array([result.verdicts for result in results])
    worst = verdicts.max(axis=0)
    refused = np.flatnonzero(worst == Verdict.REFUSED).tolist()
    tally = Tally(
        Counter(dict(zip(Verdict, np.bincount(worst, minlength=4).tolist(), strict=True))),
        Counter(results[verdicts[:, row].argmax()].reasons[row][0] for row in refused),
    )
    return predictor.columns(rows, results), tally
