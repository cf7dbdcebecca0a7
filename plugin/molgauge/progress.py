"""Telling the user how long work is getting on."""

import atexit
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

lazy import rich.console
lazy import rich.live
lazy import rich.progress_bar
lazy import rich.table

type Progress = Callable[[str, int, int | None], None]
"""Told (what, done, total) every second or so, last with done == total. Raising cancels."""

_QUIET_SECONDS = 1.0


def no_progress(what: str, done: int, total: int | None) -> None:
    pass


def progress_bar(what: str, done: int, total: int | None) -> None:
    """Bars on standard error, if that is a terminal, for work that takes over a second."""
    if sys.stderr and sys.stderr.isatty():
        _SCREEN.update(what, done, total)


@contextmanager
def ended_on_error(progress: Progress, what: str) -> Iterator[None]:
    """Work that fails or is interrupted must not leave its bar behind."""
    try:
        yield
    except BaseException:
        with suppress(Exception):  # a cancelled job would only be cancelled again
            progress(what, 0, 0)
        raise


@contextmanager
def working(progress: Progress, what: str) -> Iterator[None]:
    """For work that cannot be counted."""
    with ended_on_error(progress, what):
        progress(what, 0, None)
        yield
    progress(what, 1, 1)


class _Bar(NamedTuple):
    done: int
    total: int | None
    start: float


class _Screen:
    """There is one terminal. It is drawn from a thread, since work may not report for minutes."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._bars: dict[str, _Bar] = {}
        self._timer: threading.Timer | None = None
        self._display: Any = None
        atexit.register(self._hide)

    def update(self, what: str, done: int, total: int | None) -> None:
        with self._lock:
            if done != total:
                start = self._bars[what].start if what in self._bars else time.monotonic()
                self._bars = self._bars | {what: _Bar(done, total, start)}
            elif what in self._bars:  # those that began later were parts of it
                self._bars = dict(list(self._bars.items())[: list(self._bars).index(what)])
            if not self._bars:
                self._hide()
            elif not self._timer:
                self._timer = threading.Timer(_QUIET_SECONDS, self._show)
                self._timer.daemon = True
                self._timer.start()

    def _show(self) -> None:
        with self._lock:
            if self._timer is threading.current_thread():
                self._display = rich.live.Live(
                    console=rich.console.Console(file=sys.stderr),
                    get_renderable=self._drawn,
                    transient=True,
                    redirect_stdout=False,  # a table may be on its way there
                )
                self._display.start(refresh=True)
                self._display.console.show_cursor()  # a killed process could not restore it

    def _hide(self) -> None:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            if self._display:
                self._display.stop()
            self._timer = self._display = None

    def _drawn(self) -> Any:
        grid = rich.table.Table.grid(padding=(0, 1))
        for what, (done, total, start) in self._bars.items():
            count = f"{done:,} of {total:,}" if total else f"{done:,}" if done else ""
            minutes, seconds = divmod(int(time.monotonic() - start), 60)
            bar = rich.progress_bar.ProgressBar(total, done, width=24)
            grid.add_row(what, bar, count, f"{minutes}:{seconds:02}")
        return grid


_SCREEN = _Screen()
