"""A function on its way to other processes, and how it is run there."""

import pickle
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache, lru_cache
from typing import Any, NamedTuple

lazy import cloudpickle
lazy from threadpoolctl import ThreadpoolController

from molgauge_structures import stop_interpreting


class Task:
    """A function that is pickled once, and unpickled once in each worker, with all it holds."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.pickled: bytes = cloudpickle.dumps(function)

    def __call__(self, item: Any) -> Any:
        stop_interpreting()
        return on_one_thread(_unpickled(self.pickled), item)


class Delivery(NamedTuple):
    """Processes that are ready to run a task."""

    submit: Callable[[Any], Future[Any]]
    capacity: Callable[[], int]
    """How many items they can work on at once, just now."""
    deaths: tuple[type[Exception], ...]
    """What a future raises when its worker has died."""
    retries: bool = False
    """Whether such an item may have been a bystander, which nobody has yet run again."""


def on_one_thread[Item, Result](function: Callable[[Item], Result], item: Item) -> Result:
    """Threads slow down matrices this small, and would make results depend on the core count."""
    with _thread_pools().limit(limits=1):
        return function(item)


@lru_cache(maxsize=1)
def _unpickled(pickled: bytes) -> Any:
    return pickle.loads(pickled)


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()
