"""Workers that send even the smallest piece of work to another process."""

import multiprocessing
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import cache
from typing import Any

from molgauge.workers import Workers
from molgauge.workers.task import Task


class Elsewhere(Workers):
    def stream[Item, Result](
        self, function: Callable[[Item], Result], items: Iterable[Item], *_: Any, **__: Any
    ) -> Generator[Result]:
        task = Task(function)
        for item in items:
            yield _other_process().submit(task, item).result()


@cache
def _other_process() -> Executor:
    """Spawned, as on Windows and macOS, so that it inherits nothing."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
