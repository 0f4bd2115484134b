"""Saved assignments: Parquet with a row for each block, which any shards can take up."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from lda_spark.arrays.bags import Bags
from lda_spark.store.arrays import from_bytes, to_bytes
from lda_spark.store.locations import Location
from lda_spark.store.tables import parquet_bytes, parquet_table

COLUMN = "assignments"


def encode(by_document: Bags) -> bytes:
    return to_bytes([by_document.keys, by_document.offsets, by_document.words])


def decode(data: bytes) -> Bags:
    return Bags(*from_bytes(data))


def write_assignments(folder: Location, blocks: Iterable[Bags]) -> None:
    table = pa.table({COLUMN: pa.array(map(encode, blocks), pa.binary())})
    (folder / "part-0.parquet").write(parquet_bytes(table))


def read_assignments(folder: Location) -> Iterator[Bags]:
    for name in folder.children():
        if name.startswith("part-"):
            yield from map(decode, parquet_table((folder / name).read())[COLUMN].to_pylist())


def joined_by_key(parts: Iterable[Bags]) -> Bags:
    saved = Bags.join(list(parts))
    return saved.take(np.argsort(saved.keys))
