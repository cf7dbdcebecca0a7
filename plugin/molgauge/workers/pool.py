"""Processes on this computer. They are kept for the next piece of work."""

import atexit
import gc
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial

lazy import loky

from molgauge.workers.task import Delivery, Task

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


@contextmanager
def in_pool(count: int, task: Task) -> Iterator[Delivery]:

    pool = loky.get_reusable_executor(
        count, env=_ONE_THREAD, initializer=_start_worker, initargs=(os.getpid(),)
    )
    try:
        yield Delivery(partial(pool.submit, task), lambda: count)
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


def _start_worker(parent: int) -> None:
    """A parent that is killed outright, as KNIME's is, cannot stop its workers."""
    collect_garbage_seldom()
    sys.stdout = sys.stderr  # the parent may be writing a table there

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":  # elsewhere an orphan keeps its parent's id
        threading.Thread(target=watch, daemon=True).start()
