"""Ids of the form file:row, for an input that has none."""

from pyspark.errors import AnalysisException
from pyspark.sql import Column, DataFrame, SparkSession, Window
from pyspark.sql import functions as F

_FILE, _SPLIT, _POSITION, _SHIFT = "_file", "_split", "_position", "_shift"
_LEAST_TASKS = "spark.sql.files.minPartitionNum"


def file_id() -> Column:
    """As `InputFile.id`."""
    path = F.regexp_replace(
        "_metadata.file_path", r"^file:(//)?|(?<=:/)//|(?<=://)[^/:@]*:[^/]*@", ""
    )
    return F.url_decode(F.regexp_replace(path, r"\+", "%2B"))


def with_made_ids(frame: DataFrame, slots: int) -> DataFrame | None:
    """None unless Spark reads the frame from files."""
    try:
        known = frame.select("_metadata.*").columns
    except AnalysisException:
        return None
    if "file_block_start" not in known:
        return None
    if "row_index" in known:
        return frame.withColumn("id", F.concat_ws(":", file_id(), F.col("_metadata.row_index") + 1))
    # Positions are consecutive within a split. A first pass counts each split's rows, which
    # spares shuffling the text in order to number it.
    fix_splits(frame.sparkSession, slots)
    placed = frame.select(
        "*",
        file_id().alias(_FILE),
        F.col("_metadata.file_block_start").alias(_SPLIT),
        F.monotonically_increasing_id().alias(_POSITION),
    )
    splits = placed.groupBy(_FILE, _SPLIT).agg(
        F.count("*").alias("rows"), F.max(_POSITION).alias("last")
    )
    rows_so_far = F.sum("rows").over(Window.partitionBy(_FILE).orderBy(_SPLIT))
    shifts = splits.select(_FILE, _SPLIT, (rows_so_far - F.col("last")).alias(_SHIFT))
    numbered = placed.join(F.broadcast(shifts), [_FILE, _SPLIT], "left")
    ids = F.concat_ws(":", _FILE, F.col(_POSITION) + F.col(_SHIFT))
    return numbered.withColumn("id", ids).drop(_FILE, _SPLIT, _POSITION, _SHIFT)


def fix_splits(spark: SparkSession, slots: int) -> None:
    """Spark cuts files by the cores that it has at each scan, and executors come and go."""
    if spark.conf.get(_LEAST_TASKS, None) is None:
        spark.conf.set(_LEAST_TASKS, slots)
