"""The `kernel` decorator: numba, loaded only once there is enough work to repay it."""

import logging
import time
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache, cached_property, update_wrapper
from typing import Any, ClassVar, cast
lazy from multiprocessing import current_process

import numpy as np
lazy import numba
lazy from numba.core import event

SMALL = 200
# Reordering sums lets loops vectorise; NaN and infinity keep their meaning.
FAST_MATH = {"reassoc", "contract", "arcp", "nsz"}

_interpreting = ContextVar("interpreting", default=False)


class Kernel:
    """A function that runs as plain Python on the first few small inputs, and compiled after."""

    # Loading numba and its cache takes about this long, so no more is spent on avoiding it.
    seconds_to_interpret: ClassVar[float] = 0.3

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        update_wrapper(self, function)

    def __call__(self, *arguments: Any) -> Any:
        if _interpreting.get():
            return self.function(*arguments)
        if Kernel.seconds_to_interpret > 0 and _is_small(arguments[0]):
            return self._interpret(*arguments)
        return self.compiled(*arguments)

    def _interpret(self, *arguments: Any) -> Any:
        token, start = _interpreting.set(True), time.perf_counter()
        try:
            with np.errstate(all="ignore"):  # hashes wrap around, as they do when compiled
                return self.function(*arguments)
        finally:
            _interpreting.reset(token)
            Kernel.seconds_to_interpret -= time.perf_counter() - start

    @cached_property
    def compiled(self) -> Any:
        stop_interpreting()
        compiled = _numba().njit(self.function, nogil=True, fastmath=FAST_MATH, error_model="numpy")
        try:
            compiled.enable_caching()
        except RuntimeError:
            _say("No cache folder can be written; set NUMBA_CACHE_DIR to compile only once")
        return compiled

    @property
    def _numba_type_(self) -> Any:
        """Lets one kernel call another."""
        return self.compiled._numba_type_


def stop_interpreting() -> None:
    """For work that must repeat to the last bit: compiled sums round differently."""
    Kernel.seconds_to_interpret = 0


@cache
def _numba() -> Any:

    class Notice(event.Listener):  # type: ignore[misc]
        def on_start(self, compiling: Any) -> None:
            if compiling.data["dispatcher"].py_func.__module__.startswith("molgauge"):
                _say("Compiling for this computer, which takes a few seconds the first time")

        def on_end(self, compiling: Any) -> None:
            pass

    event.register("numba:compile", Notice())
    logging.getLogger("numba").setLevel(logging.WARNING)  # KNIME logs everything at DEBUG
    return numba


@cache
def _say(message: str) -> None:
    """Once. Of a pool's processes, the first speaks for all."""
    if current_process().name.endswith(("MainProcess", "-1")):
        logging.getLogger("molgauge").warning(message)


def _is_small(argument: Any) -> bool:
    if isinstance(argument, tuple):
        return all(map(_is_small, argument))
    return len(argument) <= SMALL


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function of arrays with numba, cached on disk.

    Its first argument is an array, or a tuple of them, whose length measures the work.
    The cache notices changes to the function's own file only, so a kernel calls
    kernels of the same file.
    """
    return cast(Function, Kernel(function))
