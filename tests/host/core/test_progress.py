"""The bars, as a terminal would draw them."""

import io
import sys
import time

import pyte
import pytest

from molgauge import Workers, progress


class Terminal(io.StringIO):
    def isatty(self):
        return True

    def lines(self):
        screen = pyte.Screen(80, 24)
        pyte.Stream(screen).feed(self.getvalue().replace("\n", "\r\n"))
        assert not screen.cursor.hidden
        return [line.rstrip() for line in screen.display if line.strip()]

    def wait_for(self, text):
        deadline = time.monotonic() + 60
        while text not in self.getvalue():
            assert time.monotonic() < deadline
            time.sleep(0.01)


@pytest.fixture
def attach(monkeypatch):
    """Called in the test, since pytest puts its own stream back after the fixtures."""
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)

    def attached():
        monkeypatch.setattr(sys, "stderr", terminal := Terminal())
        return terminal

    return attached


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_silent_work_gets_a_bar_that_goes_when_it_fails(attach, error):
    terminal = attach()

    def work(item):
        progress.progress_bar("A part", 3, 1000)
        terminal.wait_for("3 of 1,000")
        print("a warning", file=sys.stderr)
        raise error

    with pytest.raises(error):
        Workers.of(1).map(work, [1], "Working")
    assert "Working" in terminal.getvalue()
    assert terminal.lines() == ["a warning"]
    assert sys.stderr is terminal


def test_finished_work_leaves_nothing(attach):
    terminal = attach()
    with progress.working(progress.progress_bar, "Fitting"):
        terminal.wait_for("Fitting")
    assert terminal.lines() == []


def test_quick_work_draws_nothing(attach, monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 600)
    terminal = attach()
    assert Workers.of(1).map(abs, [-1, -2], "Working") == [1, 2]
    assert terminal.getvalue() == ""
