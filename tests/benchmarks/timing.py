"""Whole processes, timed by the clock on the wall."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import psutil

MOLGAUGE = (sys.executable, "-m", "molgauge")


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the largest process."""
    messages: str


def run(*command, cores=None, **environment):
    """`cores` limits the process and its children to so many, on Linux."""
    chosen = cores and partial(os.sched_setaffinity, 0, sorted(os.sched_getaffinity(0))[:cores])
    with tempfile.TemporaryFile("w+") as messages:
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen(
            [str(word) for word in command],
            stdout=subprocess.DEVNULL,
            stderr=messages,
            env=os.environ | environment,
            preexec_fn=chosen,
        )
        while process.poll() is None:
            peak = max(peak, _largest(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(min((time.perf_counter() - start) / 20, 0.2))
        seconds = time.perf_counter() - start
        messages.seek(0)
        text = messages.read()
    if process.returncode:
        raise SystemExit(text)
    return Run(seconds, peak / 1e6, text)


def seconds_of(function, *arguments, **keywords):
    start = time.perf_counter()
    function(*arguments, **keywords)
    return time.perf_counter() - start


def smiles_file(path, smiles):
    path.write_text("\n".join(["smiles", *smiles, ""]))
    return path


def _largest(pid):
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        return max(each.memory_info().rss for each in [parent, *parent.children(recursive=True)])
    return 0
