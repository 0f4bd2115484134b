"""Parquet with timestamps in nanoseconds, which pandas writes and Spark refuses to open."""

import re
from typing import Any

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from lda_spark.formats.columns import quoted

NANOS_AS_NUMBERS = "spark.sql.legacy.parquet.nanosAsLong"
_NANOS = re.compile(
    r"^  \w+ int64 (.+) \(TIMESTAMP\(NANOS,(true|false)\)\)( = \d+)?;$", re.MULTILINE
)


def nanosecond_columns(spark: SparkSession, file: Any, configuration: Any) -> dict[str, bool]:
    """Those of the file at a Hadoop path, and whether each is an instant or a local time."""
    parquet = spark._jvm.org.apache.parquet.hadoop  # type: ignore[union-attr]
    reader = parquet.ParquetFileReader.open(
        parquet.util.HadoopInputFile.fromPath(file, configuration)
    )
    try:
        schema = reader.getFileMetaData().getSchema().toString()
    finally:
        reader.close()
    return {name: is_instant == "true" for name, is_instant, _ in _NANOS.findall(schema)}


def with_timestamps(frame: DataFrame, columns: dict[str, bool]) -> DataFrame:
    """With those columns, which were read as numbers, as Spark's timestamps of microseconds."""
    for name, is_instant in columns.items():
        micros = f"({quoted(name)} div 1000)"
        local = f"timestamp_ntz'1970-01-01' + interval '0.000001' second * {micros}"
        frame = frame.withColumn(
            name, F.expr(f"timestamp_micros({micros})" if is_instant else local)
        )
    return frame
