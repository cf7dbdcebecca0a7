"""Spreading work over processes, with progress and cancelling."""

import itertools
import os
import pickle
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, wait
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any, TypeVar

from molgauge.progress import Progress, ProgressBar, no_progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_POLL_SECONDS = 0.5
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@dataclass(frozen=True)
class Workers:
    """Where work runs: in this process, in a pool of `jobs` processes, or on an executor."""

    jobs: int | None = None
    """All cores by default."""
    progress: Progress = no_progress
    executor: Executor | None = field(default=None, repr=False)

    @classmethod
    def of(cls, jobs: "Jobs") -> "Workers":
        """What a caller's `jobs` means. Long work then shows a bar on a terminal."""
        if isinstance(jobs, Workers):
            return jobs
        if jobs is not None and jobs < 1:
            raise ValueError(f"jobs must be 1 or more, not {jobs}")
        return cls(jobs, ProgressBar())

    def __reduce__(self) -> tuple[Any, ...]:
        return Workers, (1,)  # work that is already in a worker stays there

    @property
    def count(self) -> int:
        return self.jobs or _cores()

    def map(
        self, function: Callable[[Item], Result], items: Sequence[Item], what: str
    ) -> list[Result]:
        """`function` of each item, in order. Both must be picklable."""
        return list(self.stream(function, items, what, len(items)))

    def stream(
        self,
        function: Callable[[Item], Result],
        items: Iterable[Item],
        what: str,
        total: int | None = None,
        size: Callable[[Item], int] = lambda item: 1,
        fewest: int = 2,
    ) -> Iterator[Result]:
        """Like `map`, holding only a few items at once. Progress counts their `size`.

        A pool takes a second to start, so it is used only for at least `fewest` items.
        """
        done = 0

        def report() -> None:
            self.progress(what, done, total)

        report()
        items = iter(items)
        first = list(itertools.islice(items, fewest))
        items = itertools.chain(first, items)
        if self.executor or (len(first) == fewest and self.count > 1):
            results = self._in_parallel(_SentOnce(function), items, report)
        else:
            results = ((item, _on_one_thread(function, item)) for item in items)
        for item, result in results:
            done += size(item)
            report()
            yield result
        if done != total:
            self.progress(what, done, done)

    def _in_parallel(
        self, function: Callable[[Item], Result], items: Iterator[Item], report: Callable[[], None]
    ) -> Iterator[tuple[Item, Result]]:
        executor: Any = self.executor or _pool(self.count)
        pending: deque[tuple[Item, Future[Result]]] = deque()
        try:
            while True:
                for item in itertools.islice(items, 3 * self.count - len(pending)):
                    pending.append((item, executor.submit(function, item)))
                if not pending:
                    return
                item, future = pending[0]
                while not wait([future], _POLL_SECONDS).done:
                    report()
                yield item, future.result()
                pending.popleft()
        finally:
            if self.executor:
                for _, future in pending:
                    future.cancel()
            elif pending:
                executor.shutdown(kill_workers=True)


Jobs = int | Workers | None


class _SentOnce:
    """A function that is pickled once, and unpickled once in each worker, with all it holds."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        import cloudpickle

        self.pickled: bytes = cloudpickle.dumps(function)

    def __call__(self, item: Any) -> Any:
        return _on_one_thread(_unpickled(self.pickled), item)


def _pool(count: int) -> Any:
    import loky

    return loky.get_reusable_executor(
        count, env=_ONE_THREAD, initializer=_end_with_parent, initargs=(os.getpid(),)
    )


def _end_with_parent(parent: int) -> None:
    """A parent that is killed outright, as KNIME's is, cannot stop its workers."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_POLL_SECONDS)
        os._exit(1)

    if os.name == "posix":  # elsewhere an orphan keeps its parent's id
        threading.Thread(target=watch, daemon=True).start()


@lru_cache(maxsize=1)
def _unpickled(pickled: bytes) -> Any:
    return pickle.loads(pickled)


def _on_one_thread(function: Callable[[Item], Result], item: Item) -> Result:
    """Threads slow down matrices this small, and would make results depend on the core count."""
    with _thread_pools().limit(limits=1):
        return function(item)


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@cache
def _cores() -> int:
    import loky

    return int(loky.cpu_count())
