"""The `kernel` decorator: numba, loaded only once there is enough work to repay it."""

import logging
import time
from collections.abc import Callable
from contextvars import ContextVar
from functools import cached_property, update_wrapper
from typing import Any, ClassVar, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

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
        import numba

        Kernel.seconds_to_interpret = 0
        logging.getLogger("numba").setLevel(logging.WARNING)  # KNIME logs everything at DEBUG
        compiled = numba.njit(self.function, nogil=True, fastmath=FAST_MATH, error_model="numpy")
        try:
            compiled.enable_caching()
        except RuntimeError:
            logging.getLogger(__name__).info("No writable cache folder: compiling in memory")
        return compiled

    @property
    def _numba_type_(self) -> Any:
        """Lets one kernel call another."""
        return self.compiled._numba_type_


def _is_small(argument: Any) -> bool:
    if isinstance(argument, tuple):
        return all(map(_is_small, argument))
    return len(argument) <= SMALL


def kernel(function: Function) -> Function:
    """Compile a function of arrays with numba, cached on disk.

    Its first argument is an array, or a tuple of them, whose length measures the work.
    The cache notices changes to the function's own file only, so a kernel calls
    kernels of the same file.
    """
    return cast(Function, Kernel(function))
