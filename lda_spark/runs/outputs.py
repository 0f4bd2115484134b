"""Opening a command's output folder, and writing DataFrames to it."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

from pyspark.sql import DataFrame, SparkSession

from lda_spark.credentials import without_credentials
from lda_spark.engines.spark.broadcasts import releasing_broadcasts
from lda_spark.engines.spark.failures import explain_write_errors
from lda_spark.engines.spark.hadoop import locate
from lda_spark.engines.spark.resources import Resources
from lda_spark.engines.spark.session import require_classic
from lda_spark.engines.spark.sources import explain_read_errors
from lda_spark.errors import UserError
from lda_spark.settings.base import Settings
from lda_spark.settings.output import OutputSettings
from lda_spark.store.finished import Finished
from lda_spark.store.locations import LocalLocation, Location
from lda_spark.store.output import Output


def request_of(groups: Sequence[Settings]) -> dict[str, Any]:
    """The settings as a manifest records them."""
    return {name: _public(value) for group in groups for name, value in group.model_dump().items()}


@contextmanager
def open_output(
    spark: SparkSession,
    settings: OutputSettings,
    kind: str,
    request: dict[str, Any],
    reads: Sequence[DataFrame | str] = (),
) -> Iterator[Output | None]:
    """None if no output was asked for. What was staged and not committed is removed.

    `reads` are the frames and paths that the result is made from, which it must not replace.
    """
    require_classic(spark)
    if settings.output is None:
        yield None
        return
    try:
        location = locate(settings.output, spark)
        if settings.overwrite and location.is_folder():
            _require_apart(location, reads, spark)
        output = Output(location, kind, request, settings.overwrite)
    except OSError as error:
        raise UserError(f"--output can't be used: {error}.") from None
    try:
        _require_shared(output, spark)
        with releasing_broadcasts(spark):
            yield output
    except Exception:
        output.explain_failure()
        raise
    finally:
        output.abandon()


def stage_frame(frame: DataFrame, output: Output, table: str) -> None:
    with explain_write_errors(output.location), explain_read_errors():
        frame.write.parquet(output.staged(table).uri)


def read_table(spark: SparkSession, finished: Finished, table: str) -> DataFrame:
    return spark.read.parquet(*(file.pattern for file in finished.table_files(table)))


def _public(value: object) -> object:
    if isinstance(value, tuple | list):
        return list(map(_public, value))
    return without_credentials(value) if isinstance(value, str) else value


def _require_apart(output: Location, reads: Sequence[DataFrame | str], spark: SparkSession) -> None:
    places = {read for read in reads if isinstance(read, str)}
    for frame in (read for read in reads if not isinstance(read, str)):
        places |= {unquote(file.rpartition("/")[0]) for file in frame.inputFiles()}
    inside = _real_path(output)
    for place in places:
        if _real_path(locate(place, spark)).startswith(inside):
            raise UserError(
                f"--output: {output} holds this command's input, so even --overwrite won't "
                "replace it. Name another folder."
            )


def _real_path(location: Location) -> str:
    is_local = isinstance(location, LocalLocation)
    return (os.path.realpath(str(location)) if is_local else location.uri).rstrip("/") + "/"


def _require_shared(output: Output, spark: SparkSession) -> None:
    """Executors with disks of their own would keep their rows, and Spark would report success."""
    resources = Resources.of(spark)
    if resources.is_local or not isinstance(output.marker, LocalLocation):
        return
    markers = spark.sparkContext.parallelize([str(output.marker)] * resources.slots)
    if not all(markers.map(os.path.exists).collect()):
        raise UserError(
            f"--output: {output.location} is on the driver's disk, which the executors don't see. "
            "Name a folder that they share, such as one on HDFS or S3."
        )
