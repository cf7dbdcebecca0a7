"""The workers of a Dask cluster. Dask runs again what a lost worker was doing."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib.metadata import entry_points
from typing import Any

lazy from distributed import Client, KilledWorker
lazy from distributed.comm import CommClosedError

from molgauge.errors import MolgaugeError
from molgauge.workers.task import Delivery, Task

CONNECT_SECONDS = 10


@contextmanager
def on_cluster(address: str, task: Task) -> Iterator[Delivery]:
    """Leaving the block cancels whatever is still to do."""
    with _connect(address) as client:

        def capacity() -> int:
            return max(sum(client.nthreads().values()), 1)

        if not client.nthreads():
            logging.getLogger("molgauge").warning("Waiting for a worker to join %s", address)
        # As a task, the task travels once, and outlives any worker that holds it.
        sent = client.submit(_opened, task, _plugin_versions(), pure=False)
        try:
            submit = partial(client.get_executor().submit, _run, sent)
            yield Delivery(submit, capacity, (KilledWorker,))
        except (CancelledError, CommClosedError) as error:
            raise MolgaugeError(f"lost the scheduler at {address}") from error


def _connect(address: str) -> Any:
    # In two steps, as a client that fails to start and is not closed hangs the process at exit.
    try:
        client = Client.__new__(Client)
    except ImportError as error:
        raise MolgaugeError("a cluster needs Dask: install molgauge's `dask` extra") from error
    try:
        Client.__init__(client, address, timeout=CONNECT_SECONDS, set_as_default=False)
    except Exception as error:
        with suppress(AttributeError):  # it failed before there was anything to close
            client.close()
        raise MolgaugeError(f"no Dask scheduler answers at '{address}' ({error})") from error
    return client


def _opened(task: Task, versions: dict[str, str]) -> tuple[Task, dict[str, str]]:
    return task, versions


def _run(sent: tuple[Task, dict[str, str]], item: Any) -> Any:
    """Another version has other shipped models, and would give other numbers."""
    task, versions = sent
    for name, version in versions.items():
        if (theirs := _plugin_versions().get(name, "none")) != version:
            raise MolgaugeError(f"{name} is {version} here, but a worker has {theirs}")
    return task(item)


@cache
def _plugin_versions() -> dict[str, str]:
    points = entry_points(group="molgauge")
    return {point.dist.name: point.dist.version for point in points if point.dist}
