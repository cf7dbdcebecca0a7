"""`Workers`: the one way in which anything runs in parallel."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, wait
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from molgauge.errors import MolgaugeError
from molgauge.progress import Progress, ended_on_error, no_progress, progress_bar
from molgauge.workers.cluster import on_cluster
from molgauge.workers.pool import cores, in_pool
from molgauge.workers.task import Task, on_one_thread

_DIED = (
    "a worker process died, and so did the next on the same piece of work: it ran out of memory, "
    "or the estimator crashed"
)
_POLL_SECONDS = 0.5
_SECONDS_WORTH_A_POOL = 3


class WorkerDiedError(MolgaugeError, BrokenExecutor):
    """One piece of work killed its worker each time that it was tried."""


@dataclass(frozen=True)
class Workers:
    """Where work runs: in this process, in a pool of `jobs` processes, or on a Dask cluster."""

    jobs: int | None = None
    """All cores by default."""
    progress: Progress = no_progress
    scheduler: str | None = None
    """The address of a Dask scheduler, whose workers then take the place of the pool."""

    @classmethod
    def of(cls, jobs: Jobs) -> Workers:
        """What a caller's `jobs` means. Long work then shows a bar on a terminal."""
        if isinstance(jobs, Workers):
            return jobs
        if isinstance(jobs, str):
            return cls(None, progress_bar, jobs)
        if jobs is not None and jobs < 1:
            raise MolgaugeError(f"jobs must be 1 or more, not {jobs}")
        return cls(jobs, progress_bar)

    def __reduce__(self) -> tuple[Any, ...]:
        return Workers, (1,)  # work that is already in a worker stays there

    @property
    def count(self) -> int:
        """The processes of the pool."""
        return self.jobs or cores()

    def map[Item, Result](
        self,
        function: Callable[[Item], Result],
        items: Sequence[Item],
        what: str,
        if_lost: Callable[[Item, MolgaugeError], Result] | None = None,
    ) -> list[Result]:
        """`function` of each item, in order. Both must be picklable.

        An item whose worker dies is run again. If that one dies too, `if_lost` gives the result;
        without it, a `MolgaugeError` is raised.
        """
        return list(self.stream(function, items, what, len(items), if_lost=if_lost))

    def stream[Item, Result](
        self,
        function: Callable[[Item], Result],
        items: Iterable[Item],
        what: str,
        total: int | None = None,
        size: Callable[[Item], int] = lambda item: 1,
        fewest: int = 2,
        if_lost: Callable[[Item, MolgaugeError], Result] | None = None,
    ) -> Generator[Result]:
        """Like `map`, holding only a few items at once. Progress counts their `size`.

        A pool takes a second to start, so fewer than `fewest` items get one only if they are slow.
        """
        done = 0

        def report() -> None:
            self.progress(what, done, total)

        with ended_on_error(self.progress, what):
            report()
            for item, result in self._results(function, iter(items), size, fewest, report):
                if isinstance(result, WorkerDiedError):
                    if not if_lost:
                        raise result
                    result = if_lost(item, result)
                done += size(item)
                report()
                yield result
        if done != total:
            self.progress(what, done, done)

    def _results[Item, Result](
        self,
        function: Callable[[Item], Result],
        items: Iterator[Item],
        size: Callable[[Item], int],
        fewest: int,
        report: Callable[[], None],
    ) -> Iterator[tuple[Item, Result]]:
        ahead = deque(islice(items, fewest))
        if not self.scheduler and len(ahead) < fewest:
            yield from self._while_quick(function, ahead, size)
        if ahead and not self.scheduler and self.count == 1:
            yield from ((item, on_one_thread(function, item)) for item in chain(ahead, items))
        elif ahead:
            yield from self._in_parallel(Task(function), chain(ahead, items), report)

    def _while_quick[Item, Result](
        self, function: Callable[[Item], Result], items: deque[Item], size: Callable[[Item], int]
    ) -> Iterator[tuple[Item, Result]]:
        """Takes items until the rest are worth a pool. One slow item may only be loading code."""
        paces = deque([0.0], maxlen=2)
        while items:
            if len(items) > 1 and min(paces) * sum(map(size, items)) > _SECONDS_WORTH_A_POOL:
                return
            item, start = items.popleft(), time.perf_counter()
            result = on_one_thread(function, item)
            paces.append((time.perf_counter() - start) / (size(item) or 1))
            yield item, result

    def _in_parallel[Item](
        self, task: Task, items: Iterator[Item], report: Callable[[], None]
    ) -> Iterator[tuple[Item, Any]]:
        def finish(*futures: Future[Any]) -> None:
            while wait(futures, _POLL_SECONDS).not_done:
                report()

        pending: deque[tuple[Item, Future[Any]]] = deque()
        address = self.scheduler
        with on_cluster(address, task) if address else in_pool(self.count, task) as delivery:
            while True:
                room = max(3 * delivery.capacity() - len(pending), 0)
                pending += [(item, delivery.submit(item)) for item in islice(items, room)]
                if not pending:
                    return
                item, future = pending.popleft()
                finish(future)
                if delivery.retries and isinstance(future.exception(), delivery.deaths):
                    # Alone, the item has all the memory, and shows whether it was the cause.
                    finish(*(other for _, other in pending))
                    finish(future := delivery.submit(item))
                try:
                    result = future.result()
                except delivery.deaths:
                    result = WorkerDiedError(_DIED)
                yield item, result


type Jobs = int | str | Workers | None
"""A number of processes, the address of a Dask scheduler, or None for all cores."""
