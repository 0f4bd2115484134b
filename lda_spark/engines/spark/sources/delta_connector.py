"""Delta tables through Spark's connector, which honours every feature of a table."""

from collections.abc import Sequence
from functools import reduce
from operator import or_

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from lda_spark.formats.columns import quoted
from lda_spark.formats.delta import is_chosen, partition_globs, wanted_version
from lda_spark.formats.listing import TablePart
from lda_spark.settings.source import SourceSettings


def has_connector(spark: SparkSession) -> bool:
    return "DeltaSparkSessionExtension" in (spark.conf.get("spark.sql.extensions", "") or "")


def read_table(
    spark: SparkSession, parts: Sequence[TablePart], source: SourceSettings
) -> tuple[DataFrame, int]:
    """The rows and the table's version, which is fixed so that every pass reads the same."""
    table = f"delta.{quoted(parts[0].root.uri)}"
    version = wanted_version(source.lowered_options)
    if not isinstance(version, int):
        history = spark.sql(f"DESCRIBE HISTORY {table}" + (" LIMIT 1" if version is None else ""))
        if version is not None:
            history = history.where(F.col("timestamp") <= version)
        [(version,)] = history.agg(F.coalesce(F.max("version"), F.lit(-1))).collect()
    options = {k: v for k, v in source.options.items() if k.lower() != "timestampasof"}
    loader = spark.read.format("delta").options(**options).option("versionAsOf", version)
    frame = loader.load(parts[0].root.uri)
    keys = spark.sql(f"DESCRIBE DETAIL {table}").collect()[0]["partitionColumns"]
    conditions = (_in_partitions(frame, partition_globs(part, keys)) for part in parts)
    return frame.where(reduce(or_, conditions)), version


def _in_partitions(frame: DataFrame, globs: dict[str, str]) -> Column:
    condition = F.lit(True)
    for key, glob in globs.items():
        text = F.col(quoted(key)).cast("string")
        values = [value for (value,) in frame.select(text).distinct().collect()]
        chosen = [value for value in values if is_chosen(key, value, glob)]
        condition &= text.isin(chosen) | (text.isNull() & F.lit(None in chosen))
    return condition
