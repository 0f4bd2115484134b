"""An Arrow table on the driver as a DataFrame, with its types and nulls, on any Spark version."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema

from lda_spark.store.tables import parquet_bytes, parquet_table

_ROWS_PER_PART = 500_000


def frame_of(table: pa.Table, spark: SparkSession) -> DataFrame:
    starts = range(0, max(1, len(table)), _ROWS_PER_PART)
    parts = [(parquet_bytes(table.slice(start, _ROWS_PER_PART)),) for start in starts]
    schema = from_arrow_schema(parquet_table(parquet_bytes(table.slice(0, 0))).schema)
    rows = spark.sparkContext.parallelize(parts, len(parts))
    return spark.createDataFrame(rows, "part binary").mapInArrow(_unpacked, schema)


def _unpacked(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        for part in batch["part"].to_pylist():
            yield from parquet_table(part).to_batches()
