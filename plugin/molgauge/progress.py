"""Telling the user how long work is getting on."""

import time
from collections.abc import Callable
from typing import Any

lazy from tqdm import tqdm

type Progress = Callable[[str, int, int | None], None]
"""Told (what, done, total) every second or so, last with done == total. Raising cancels."""

_QUIET_SECONDS = 1.0


def no_progress(what: str, done: int, total: int | None) -> None:
    pass


class ProgressBar:
    """Bars on standard error, if that is a terminal, for work that takes over a second."""

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._bars: dict[str, Any] = {}

    def __call__(self, what: str, done: int, total: int | None) -> None:
        if done == total:
            if what in self._bars:
                self._bars.pop(what).close()
        elif what in self._bars:
            self._bars[what].update(done - self._bars[what].n)
        elif time.monotonic() - self._start > _QUIET_SECONDS:
            self._bars[what] = tqdm(desc=what, initial=done, total=total, leave=False, disable=None)
