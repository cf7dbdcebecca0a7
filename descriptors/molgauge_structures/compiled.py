"""The `kernel` decorator: numba, loaded only once there is enough work to repay it."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import cached_property, update_wrapper
from typing import Any, ClassVar, cast

import numpy as np

lazy from molgauge_structures.kernel_cache import compile_cached

_MOST_ROWS = 200
_interpreting = ContextVar("interpreting", default=False)


class Kernel:
    """A function that runs as plain Python on the first few small inputs, and compiled after."""

    # Interpreting so many numbers takes about as long as loading numba.
    numbers_to_interpret: ClassVar[int] = 100_000

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        update_wrapper(self, function)

    def __call__(self, *arguments: Any) -> Any:
        if _interpreting.get():
            return self.function(*arguments)
        work = arguments[0][0] if isinstance(arguments[0], tuple) else arguments[0]
        if len(work) > _MOST_ROWS or work.size >= Kernel.numbers_to_interpret:
            return self.compiled(*arguments)
        Kernel.numbers_to_interpret -= work.size
        with _interpreting.set(True), np.errstate(all="ignore"):  # hashes wrap around
            return self.function(*arguments)

    @cached_property
    def compiled(self) -> Any:
        stop_interpreting()
        return compile_cached(self.function)

    @property
    def _numba_type_(self) -> Any:
        """Lets one kernel call another."""
        return self.compiled._numba_type_


def stop_interpreting() -> None:
    """Compile from now on. This changes only the speed, never a result."""
    Kernel.numbers_to_interpret = 0


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function of arrays with numba, cached on disk.

    Its first argument is an array, or a tuple of them, whose size measures the work.
    The cache notices changes to the function's own file only, so a kernel calls
    kernels of the same file.

    The compiler may not reorder arithmetic, so plain Python gives the same bits, as long as a
    kernel keeps to + - * / and `np.sqrt`, and its constants have the type of its arrays.
    """
    return cast(Function, Kernel(function))
