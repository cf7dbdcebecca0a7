"""numba's cache on disk, made quicker to load and proof against damage."""

import logging
import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any
lazy from multiprocessing import current_process

import numba
from numba.core import caching, runtime, serialize

logging.getLogger("numba").setLevel(logging.WARNING)  # KNIME logs everything at DEBUG


class _Checksummed(caching.CompileResultCacheImpl):  # type: ignore[misc]
    """Damaged machine code would crash the process. zlib notices the damage first."""

    def reduce(self, compiled: Any) -> bytes:
        # The last part serves only calls back into Python, and loading it would import SciPy.
        *parts, _environments = super().reduce(compiled)
        return zlib.compress(serialize.dumps((*parts, ())))

    def rebuild(self, context: Any, stored: bytes) -> Any:
        return super().rebuild(context, pickle.loads(zlib.decompress(stored)))


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    _impl_class = _Checksummed

    def load_overload(self, types: Any, context: Any) -> Any:
        # numba would first import its whole compiler, and SciPy. Cached code needs only this.
        runtime.rtsys.initialize(context)
        try:
            compiled = self._load_overload(types, context)
            # Processes that save at the same time may give two signatures one file.
            if compiled and compiled.signature.args == tuple(types):
                return compiled
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()
        _say("Compiling for this computer, which takes a few seconds the first time")
        return None

    def save_overload(self, types: Any, compiled: Any) -> None:
        with suppress(Exception):  # a full disk, or a damaged index that cannot be replaced
            super().save_overload(types, compiled)


def compile_cached(function: Callable[..., Any]) -> Any:
    compiled = numba.njit(function, nogil=True, error_model="numpy")
    try:
        compiled._cache = _Cache(function)
    except RuntimeError:
        _say("No cache folder can be written; set NUMBA_CACHE_DIR to compile only once")
    return compiled


@cache
def _say(message: str) -> None:
    """Once. Of a pool's processes, the first speaks for all."""
    if current_process().name.endswith(("MainProcess", "-1")):
        logging.getLogger("molgauge").warning(message)
