"""How kernels are compiled."""

import gc
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, cast

import numba
import numpy as np

from lda_spark.sampling.code_cache import CodeCache

# Unsigned indices spare numba's check for negative ones, and stay unsigned only among their kind.
ZERO, ONE = np.uint64(0), np.uint64(1)

# No fastmath: a draw must come out the same on every CPU. Kernels allocate nothing, and leaving
# out reference counting and unused wrappers shortens their compilation.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile on first call, release the GIL, and keep the machine code where that is possible."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    compiled.compile = _without_collections()(compiled.compile)
    # From a zip file numba picks the home folder, and fails only when it comes to write there.
    if os.path.isfile(function.__code__.co_filename):
        with suppress(RuntimeError):  # no writable folder
            compiled._cache = CodeCache(function)
    return cast(Function, compiled)


def step[Function: Callable[..., Any]](function: Function) -> Function:
    """A named part of a kernel, callable from kernels alone."""
    compiled = numba.njit(inline="always", **_OPTIONS)(function)
    return cast(Function, compiled)


@contextmanager
def _without_collections() -> Iterator[None]:
    """Collecting garbage would take a sixth of the compiler's time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
