"""Spreading work over processes, with progress and cancelling."""

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, wait
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

Progress = Callable[[str, int, int | None], None]
"""Told (what, done, total) about every second. It cancels the work by raising."""

_POLL_SECONDS = 0.5
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def no_progress(what: str, done: int, total: int | None) -> None:
    pass


@dataclass(frozen=True)
class Workers:
    """Where work runs: in this process, in a pool of `jobs` processes, or on an executor."""

    jobs: int | None = None
    """All cores by default."""
    progress: Progress = no_progress
    executor: Executor | None = field(default=None, repr=False)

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
    ) -> Iterator[Result]:
        """Like `map`, holding only a few items at once. Progress counts their `size`."""
        done = 0

        def report() -> None:
            self.progress(what, done, total)

        report()
        items = iter(items)
        first = list(itertools.islice(items, 2))
        items = itertools.chain(first, items)
        if self.executor or (len(first) > 1 and self.count > 1):
            results = self._in_parallel(function, items, report)
        else:
            results = ((item, _on_one_thread(function, item)) for item in items)
        for item, result in results:
            done += size(item)
            report()
            yield result

    def _in_parallel(
        self, function: Callable[[Item], Result], items: Iterator[Item], report: Callable[[], None]
    ) -> Iterator[tuple[Item, Result]]:
        import loky

        executor: Any = self.executor or loky.get_reusable_executor(self.count, env=_ONE_THREAD)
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
