"""Ids of the form file:row, for an input that has none."""

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F

from lda_spark.engines.spark.sources.parsed_files import FILE, ROW

_SPLIT, _POSITION, _SHIFT = "_split", "_position", "_shift"
_LEAST_TASKS = "spark.sql.files.minPartitionNum"


def with_file_and_row(frame: DataFrame) -> DataFrame:
    """A frame that Spark reads from files, with FILE and ROW. Any other is left as it is."""
    try:
        known = frame.select("_metadata.*").columns
    except AnalysisException:
        return frame
    if "file_block_start" not in known:
        return frame
    path = F.regexp_replace("_metadata.file_path", r"^file:(//)?|(?<=://)[^/:@]*:[^@]*@", "")
    file = F.url_decode(F.regexp_replace(path, r"\+", "%2B")).alias(FILE)
    if "row_index" in known:
        return frame.select("*", file, (F.col("_metadata.row_index") + 1).alias(ROW))
    # Positions are consecutive within a split. A first pass counts each split's rows, which
    # spares shuffling the text in order to number it.
    _fix_splits(frame.sparkSession)
    placed = frame.select(
        "*",
        file,
        F.col("_metadata.file_block_start").alias(_SPLIT),
        F.monotonically_increasing_id().alias(_POSITION),
    )
    splits = placed.groupBy(FILE, _SPLIT).agg(
        F.count("*").alias("rows"), F.max(_POSITION).alias("last")
    )
    rows_so_far = F.sum("rows").over(Window.partitionBy(FILE).orderBy(_SPLIT))
    shifts = splits.select(FILE, _SPLIT, (rows_so_far - F.col("last")).alias(_SHIFT))
    numbered = placed.join(F.broadcast(shifts), [FILE, _SPLIT], "left")
    numbered = numbered.withColumn(ROW, F.col(_POSITION) + F.col(_SHIFT))
    return numbered.drop(_SPLIT, _POSITION, _SHIFT)


def _fix_splits(spark: SparkSession) -> None:
    """Spark cuts files by the cores that it has at each scan, and executors come and go."""
    if spark.conf.get(_LEAST_TASKS, None) is None:
        spark.conf.set(_LEAST_TASKS, spark.sparkContext.defaultParallelism)
