"""What the Spark engine is on any session."""

import os
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

from lda_spark.arrays.layout import padded
from lda_spark.engines.spark.frames import read_frame, spark_schema
from lda_spark.engines.spark.rows import FrameRows
from lda_spark.engines.spark.shipping import Shipper
from lda_spark.engines.spark.sources import read_source
from lda_spark.formats.provenance import Provenance
from lda_spark.protocols.engine import Engine, Rows
from lda_spark.settings.source import ColumnSettings, SourceSettings
from lda_spark.store.locations import LocalLocation, Location
from lda_spark.store.tables import in_slices, parquet_bytes, parquet_table

_BYTES_PER_PART = 4_000_000


class SparkEngine(Engine):
    def __init__(self, spark: SparkSession, shipper: Shipper) -> None:
        self.spark, self.shipper = spark, shipper

    @abstractmethod
    def locate(self, path: str) -> Location: ...

    def read(self, source: SourceSettings, columns: ColumnSettings) -> Rows:
        read = read_source(self.spark, source, columns, self.locate, self.resources.slots)
        return FrameRows(self, self.shipper, *read)

    def from_frame(self, frame: DataFrame) -> FrameRows:
        return FrameRows(self, self.shipper, frame, Provenance())

    def from_arrow(self, table: pa.Table) -> Rows:
        # As Parquet, which keeps every type and null, and isn't unpacked into rows on the way.
        parts = [parquet_bytes(part) for part in in_slices([table], _BYTES_PER_PART)]
        packed = self.spark.createDataFrame(
            pa.table({"part": pa.array(parts, pa.binary())}), "part binary"
        )
        stored = parquet_table(parquet_bytes(table.slice(0, 0))).schema
        return self.from_frame(packed.mapInArrow(_unpacked, spark_schema(stored)))

    def range(self, count: int, per_partition: int) -> Rows:
        partitions = min(count, padded(-(-count // per_partition), self.resources.slots))
        return self.from_frame(self.spark.range(count, numPartitions=partitions))

    def read_table(self, files: Sequence[Location]) -> FrameRows:
        return self.from_frame(read_frame(self.spark, files))

    def sees(self, file: Location) -> bool:
        if self.resources.is_local or not isinstance(file, LocalLocation):
            return True
        tasks = self.range(self.resources.slots, 1).batches()
        return all(tasks.map(partial(_exists, str(file))).collect())


def _unpacked(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        for part in batch["part"].to_pylist():
            yield from parquet_table(part).to_batches()


def _exists(path: str, _: object) -> bool:
    return os.path.exists(path)
