"""Running a predictor over a stream of batches, in constant memory and on any workers."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

import numpy as np

from molgauge.contract import Verdict
from molgauge.prediction.columns import Columns, concatenated
from molgauge.prediction.predictor import Predictor
from molgauge.prediction.rows import Batch, Rows
from molgauge.workers import Workers

Payload = TypeVar("Payload")

BATCH_ROWS = 2000
_BATCHES_WORTH_A_POOL = 10
_CAUSES_KEPT = 100


@dataclass
class Tally:
    """Counts the rows of a run, each under its worst verdict."""

    verdicts: Counter[Verdict] = field(default_factory=Counter)
    refusals: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        self.verdicts += other.verdicts
        self.refusals = Counter(dict((self.refusals + other.refusals).most_common(_CAUSES_KEPT)))

    def __str__(self) -> str:
        total = self.verdicts.total()
        counts = ", ".join(f"{self.verdicts[each]:,} {each.name.lower()}" for each in Verdict)
        causes = [f"{cause} ({count:,})" for cause, count in self.refusals.most_common(3)]
        because = f". Most often: {'; '.join(causes)}" if causes else ""
        return f"{total:,} row{'' if total == 1 else 's'}: {counts}{because}"


def stream_predictions(
    predictor: Predictor,
    batches: Iterable[tuple[Payload, Batch]],
    workers: Workers,
    tally: Tally | None = None,
    total: int | None = None,
) -> Iterator[tuple[Payload, Columns]]:
    """Each payload, such as the table that its batch came from, with the columns to append."""
    waiting: deque[tuple[Payload, int]] = deque()

    def pieces() -> Iterator[Batch]:
        for payload, batch in batches:
            split = list(batch.split(BATCH_ROWS))
            waiting.append((payload, len(split)))
            yield from split

    done = []
    task = partial(predict_batch, predictor)
    for columns, counted in workers.stream(
        task, pieces(), "Predicting", total, size=len, fewest=_BATCHES_WORTH_A_POOL
    ):
        if tally:
            tally.add(counted)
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
