"""Telling whether two inputs are the same, in whatever order their rows come."""

import zlib
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lda_spark.arrays.hashing import keyed
from lda_spark.arrays.layout import Array


@dataclass(frozen=True)
class RowsHash:
    """The number of some rows, and the sum of their hashes."""

    rows: int = 0
    total: int = 0

    @staticmethod
    def of(rows: pa.RecordBatch) -> RowsHash:
        hashes = np.zeros(len(rows), np.uint64)
        for column in rows.columns:
            hashes = keyed(hashes, value_hashes(column))
        return RowsHash(len(rows), int(hashes.sum()))

    def __add__(self, other: RowsHash) -> RowsHash:
        return RowsHash(self.rows + other.rows, (self.total + other.total) % 2**64)

    def __str__(self) -> str:
        return f"{self.total:016x}"


def value_hashes(column: pa.Array) -> Array:
    """int64 and never negative, the same in every process. A null's is 0."""
    kind = column.type
    if pa.types.is_list(kind) and kind.value_type == pa.string():
        column = pc.binary_join(column.cast(pa.list_(pa.string())), "\0").fill_null("\1")
    elif pa.types.is_nested(kind):
        column = pa.array(map(repr, column.to_pylist()), pa.string())
    elif kind != pa.binary():
        column = column.cast(pa.string())
    values = column.cast(pa.binary()).fill_null(b"").to_pylist()
    return np.fromiter(map(zlib.crc32, values), np.int64, len(values))
