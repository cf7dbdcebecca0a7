"""Processes on this computer. They are kept for the next piece of work."""

import atexit
import gc
import os
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any
lazy from multiprocessing import Pipe

lazy import loky

from molgauge.workers.task import Delivery, Task

_ENVIRONMENT = {
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
    "PYTHONFAULTHANDLER": os.environ.get("PYTHONFAULTHANDLER", ""),  # or loky prints a traceback
}


@contextmanager
def in_pool(count: int, task: Task) -> Iterator[Delivery]:
    """When a worker dies, all unfinished items fail, and later ones get a new pool."""
    pool = _pool(count)

    def submit(item: Any) -> Future[Any]:
        nonlocal pool
        pool = _pool(count)
        future: Future[Any] = Future()
        try:
            future = pool.submit(task, item)
        except BrokenExecutor as error:
            future.set_exception(error)
        return future

    try:
        yield Delivery(submit, lambda: count, (BrokenExecutor,), retries=True)
    except BaseException:
        pool.shutdown(kill_workers=True)
        raise


@cache
def cores() -> int:
    return int(loky.cpu_count())


def collect_garbage_seldom() -> None:
    """For a process of our own. Sweeping numba's objects takes a fifth of a short run."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def _pool(count: int) -> Any:
    return loky.get_reusable_executor(
        count, env=_ENVIRONMENT, initializer=_start_worker, initargs=_lifeline()[:1]
    )


@cache
def _lifeline() -> tuple[Any, Any]:
    """A pipe whose writing end only this process holds, so any system closes it when we end."""
    return Pipe(duplex=False)


def _start_worker(lifeline: Any) -> None:
    """A parent that is killed outright, as KNIME's is, cannot stop its workers."""
    collect_garbage_seldom()
    sys.stdout = sys.stderr  # the parent may be writing a table there

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
