"""The embedded engine."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import Array
from lda_spark.engines.embedded.rows import StreamedRows
from lda_spark.machine import cores
from lda_spark.protocols.batches import Batches
from lda_spark.protocols.engine import Engine, Resources, Rows
from lda_spark.store.locations import Location
from lda_spark.store.tables import in_slices, parquet_batches, parquet_schema
lazy from lda_spark.formats.source import FileTable
lazy from lda_spark.protocols.shards import Shards
lazy from lda_spark.training.threads import ThreadShards

_BATCH_BYTES = 6_000_000


class EmbeddedEngine(Engine):
    @property
    def resources(self) -> Resources:
        return Resources(slots=cores())

    def from_files(self, files: FileTable) -> Rows:
        return StreamedRows(self, files.schema, files.read, lambda: files.provenance)

    def from_arrow(self, table: pa.Table) -> Rows:
        def read(names: Sequence[str]) -> Iterator[pa.RecordBatch]:
            # A table may have thousands of small chunks, or one huge one.
            for part in in_slices([table.select(names)], _BATCH_BYTES):
                yield from part.combine_chunks().to_batches()

        return StreamedRows(self, table.schema, read)

    def range(self, count: int, per_partition: int) -> Rows:
        def read(_: Sequence[str]) -> Iterator[pa.RecordBatch]:
            # A partition's results are held whole, so each has one number.
            return (pa.record_batch({"id": np.array([n], np.int64)}) for n in range(count))

        return StreamedRows(self, pa.schema({"id": pa.int64()}), read)

    def read_table(self, files: Sequence[Location]) -> Rows:
        def read(names: Sequence[str]) -> Iterator[pa.RecordBatch]:
            return (batch for file in files for batch in parquet_batches(file, names))

        return StreamedRows(self, parquet_schema(files[0]), read)

    def shards(self, bags: Batches[Bags], word_cells: Array, count: int) -> Shards:
        return ThreadShards(Bags.join(bags.collect()), len(word_cells), count)

    def sees(self, file: Location) -> bool:
        return True
