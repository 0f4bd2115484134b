"""Keyed randomness: every number follows from what it is for, never from where it is drawn."""

import numpy as np

from lda_spark.arrays.layout import Array

STRIDE = np.uint64(0x9E3779B97F4A7C15)


def mix(value: Array) -> Array:
    """The SplitMix64 finaliser, for uint64 arrays and, compiled, for single values."""
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))  # type: ignore[no-any-return]


def keyed(keys: Array, *labels: int | str | Array) -> Array:
    """Fresh 64-bit values for each key, one family per sequence of labels."""
    for label in labels:
        if isinstance(label, str):
            label = int.from_bytes(label.encode()[:8], "little")
        keys = mix(keys + (np.atleast_1d(label).astype(np.uint64) + np.uint64(1)) * STRIDE)
    return keys


def fractions(values: Array) -> Array:
    """64-bit values as numbers in [0, 1)."""
    return (values >> np.uint64(11)) / float(2**53)
