"""Spark's types and Arrow's, and DataFrames as Parquet files at any location."""

import pickle
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_type, to_arrow_schema, to_arrow_type
from pyspark.sql.types import StructField, StructType

from lda_spark.engines.spark.failures import explain_write_errors
from lda_spark.protocols.engine import FOREIGN_TYPE
from lda_spark.store.locations import Location
from lda_spark.store.object_stores import ObjectLocation
from lda_spark.store.tables import parquet_batches, parquet_schema, write_parts


def arrow_schema(schema: StructType) -> pa.Schema:
    """A `TypeError` if Spark can't pass some column to Python."""
    return to_arrow_schema(schema, timezone="UTC")


def arrow_field(field: StructField) -> pa.Field:
    """Any column, as `Rows.schema` describes it."""
    try:
        return pa.field(field.name, to_arrow_type(field.dataType, timezone="UTC"))
    except TypeError:
        return pa.field(
            field.name, pa.null(), metadata={FOREIGN_TYPE: field.dataType.simpleString()}
        )


def spark_schema(schema: pa.Schema) -> StructType:
    return StructType([StructField(field.name, from_arrow_type(field.type)) for field in schema])


def conforming(schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """A session's settings choose the time zone and the width of strings that a task sees."""
    return (batch if batch.schema == schema else batch.cast(schema) for batch in batches)


def write_frame(frame: DataFrame, folder: Location) -> None:
    with explain_write_errors(folder):
        if not isinstance(folder, ObjectLocation):
            frame.write.parquet(folder.uri)
            return
        # Spark may have no connector for the store, so its tasks write as the driver does.
        schema = pa.schema(map(arrow_field, frame.schema))
        frame.mapInArrow(partial(_write_partition, schema, folder), "unused int").collect()
    if not folder.children():
        write_parts([], schema, folder, "part")


def read_frame(spark: SparkSession, files: Sequence[Location]) -> DataFrame:
    if not isinstance(files[0], ObjectLocation):
        return spark.read.parquet(*(file.pattern for file in files))
    read = partial(_read_files, list(map(pickle.dumps, files)))
    numbers = spark.range(len(files), numPartitions=len(files))
    return numbers.mapInArrow(read, spark_schema(parquet_schema(files[0])))


def _write_partition(
    schema: pa.Schema, folder: Location, batches: Iterable[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    """A second attempt writes the same names, and an object appears whole or not at all."""
    task = TaskContext.get()
    assert task is not None
    write_parts(conforming(schema, batches), schema, folder, f"part-{task.partitionId():06d}")
    return iter(())


def _read_files(files: list[bytes], numbers: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in numbers:
        for number in batch["id"].to_pylist():
            yield from parquet_batches(pickle.loads(files[number]))
