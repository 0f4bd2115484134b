"""Array types, padding and alignment that the kernels rely on."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]

LANES = 16
SCAN_WIDTH = 64
CACHE_LINE = 64


def padded(size: int, multiple: int = LANES) -> int:
    return -(-size // multiple) * multiple


def aligned_zeros(size: int, dtype: DTypeLike) -> Array:
    """Zeros that start on a cache line, so that no vector straddles two."""
    item = np.dtype(dtype).itemsize
    spare = np.zeros(size + CACHE_LINE // item, dtype)
    start = -spare.ctypes.data % CACHE_LINE // item
    return spare[start : start + size]


def lane_row(values: Array) -> Array:
    """A value per topic as aligned float32, with zeros up to a whole number of vectors."""
    row = aligned_zeros(padded(len(values)), np.float32)
    row[: len(values)] = values
    return row


def offsets_of(lengths: Array) -> Array:
    """Where each of several consecutive runs starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def owners_of(offsets: Array, dtype: DTypeLike = np.int64) -> Array:
    """For each item, the number of the run that holds it."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=dtype), np.diff(offsets))


def positions_in(offsets: Array) -> Array:
    """For each item, its place within its run."""
    starts: Array = np.repeat(offsets[:-1], np.diff(offsets))
    return np.arange(len(starts)) - starts


def run_sums(values: Array, offsets: Array) -> Array:
    """The sum of each run of integers. Unsigned sums wrap around."""
    running = np.zeros(len(values) + 1, np.uint64 if values.dtype == np.uint64 else np.int64)
    np.cumsum(values, out=running[1:])
    return np.diff(running[offsets])


def take_runs(offsets: Array, runs: Array) -> tuple[Array, Array]:
    """The offsets of the chosen runs set side by side, and the index of each of their items."""
    lengths = offsets[runs + 1] - offsets[runs]
    taken = offsets_of(lengths)
    items = np.repeat(offsets[runs] - taken[:-1], lengths)
    items += np.arange(taken[-1])
    return taken, items


def order_by(keys: Array, then: Array) -> Array:
    """`then`, by rising key and among equal keys by its own value. Both are below 2^31.

    Sorting keys that carry their values is several times as fast as a stable argsort.
    """
    pairs: Array = keys.astype(np.int64, copy=False) << 32 | then
    pairs.sort()
    return pairs.astype(np.int32)


def narrowed(values: Array) -> Array:
    """The same integers in the smallest type that holds them."""
    low, high = int(values.min(initial=0)), int(values.max(initial=0))
    if low >= 0 and high < 2**32:
        return values.astype(np.min_scalar_type(high), copy=False)
    return values.astype(np.min_scalar_type(min(low, -high - 1)), copy=False)
