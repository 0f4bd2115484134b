"""Between DataFrames and Arrow, on any Spark version."""

import pickle
from collections.abc import Callable, Iterable, Iterator

import pyarrow as pa
from pyspark import RDD
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_type, to_arrow_schema
from pyspark.sql.types import StructField, StructType

from lda_spark.store.tables import parquet_bytes, parquet_table

_ROWS_PER_PART = 500_000


def arrow_schema(schema: StructType) -> pa.Schema:
    """A `TypeError` if Spark can't pass some column to Python."""
    return to_arrow_schema(schema, timezone="UTC")


def map_batches[Item](
    frame: DataFrame, produce: Callable[[Iterable[pa.RecordBatch]], Iterable[Item]]
) -> RDD[Item]:
    """The objects that `produce` makes of each partition's Arrow batches."""

    def pickled(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for item in produce(batches):
            yield pa.record_batch({"item": [pickle.dumps(item, pickle.HIGHEST_PROTOCOL)]})

    return frame.mapInArrow(pickled, "item binary").rdd.map(lambda row: pickle.loads(row[0]))


def frame_of(table: pa.Table, spark: SparkSession) -> DataFrame:
    """A table on the driver, with its types and nulls."""
    starts = range(0, max(1, len(table)), _ROWS_PER_PART)
    parts = [(parquet_bytes(table.slice(start, _ROWS_PER_PART)),) for start in starts]
    stored = parquet_table(parquet_bytes(table.slice(0, 0))).schema
    schema = StructType(
        [StructField(f.name, from_arrow_type(f.type, prefer_timestamp_ntz=True)) for f in stored]
    )
    rows = spark.sparkContext.parallelize(parts, len(parts))
    return spark.createDataFrame(rows, "part binary").mapInArrow(_unpacked, schema)


def _unpacked(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        for part in batch["part"].to_pylist():
            yield from parquet_table(part).to_batches()
