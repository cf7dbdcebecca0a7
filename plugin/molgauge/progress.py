"""Telling the user how long work is getting on."""

import sys
import time
from collections.abc import Callable
from typing import Any

lazy import rich.console
lazy import rich.progress

type Progress = Callable[[str, int, int | None], None]
"""Told (what, done, total) every second or so, last with done == total. Raising cancels."""

_QUIET_SECONDS = 1.0


def no_progress(what: str, done: int, total: int | None) -> None:
    pass


class ProgressBar:
    """Bars on standard error, if that is a terminal, for work that takes over a second."""

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._display: Any = None
        self._bars: dict[str, Any] = {}

    def __call__(self, what: str, done: int, total: int | None) -> None:
        if done == total:
            if what in self._bars:
                self._display.remove_task(self._bars.pop(what))
                if not self._bars:
                    self._display.stop()
        elif what in self._bars:
            self._display.update(self._bars[what], completed=done, refresh=True)
        elif time.monotonic() - self._start > _QUIET_SECONDS and sys.stderr.isatty():
            self._display = self._display or _display()
            self._display.start()
            self._display.console.show_cursor()  # an error must not leave it hidden
            self._bars[what] = self._display.add_task(what, completed=done, total=total)


def _display() -> Any:
    return rich.progress.Progress(
        *rich.progress.Progress.get_default_columns(),
        rich.progress.MofNCompleteColumn(),
        console=rich.console.Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,  # a table may be on its way there
        redirect_stderr=False,
    )
