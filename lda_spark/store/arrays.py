"""Arrays as bytes, without pickle."""

import io
from collections.abc import Iterable

import numpy as np

from lda_spark.arrays.layout import Array


def to_bytes(arrays: Iterable[Array]) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, *arrays)
    return buffer.getvalue()


def from_bytes(data: bytes) -> list[Array]:
    with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
        return list(arrays.values())
