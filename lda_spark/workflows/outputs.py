"""Opening a command's output folder, and writing DataFrames to it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from pyspark.sql import DataFrame, SparkSession

from lda_spark.cluster.hadoop import locate
from lda_spark.corpus.sources import explain_read_errors, without_credentials
from lda_spark.errors import UserError
from lda_spark.settings.base import Settings
from lda_spark.settings.output import OutputSettings
from lda_spark.store.finished import Finished
from lda_spark.store.output import Output


def request_of(groups: Sequence[Settings]) -> dict[str, Any]:
    """The settings as a manifest records them."""
    values = {name: value for group in groups for name, value in group.model_dump().items()}
    return {k: without_credentials(v) if isinstance(v, str) else v for k, v in values.items()}


@contextmanager
def open_output(
    spark: SparkSession, settings: OutputSettings, kind: str, request: dict[str, Any]
) -> Iterator[Output | None]:
    """None if no output was asked for. What was staged and not committed is removed."""
    if settings.output is None:
        yield None
        return
    try:
        output = Output(locate(settings.output, spark), kind, request, settings.overwrite)
    except OSError as error:
        raise UserError(f"--output can't be used: {error}.") from None
    try:
        yield output
    finally:
        output.abandon()


def stage_frame(frame: DataFrame, output: Output, table: str) -> None:
    with explain_read_errors():
        frame.write.parquet(output.staged(table).uri)


def read_table(spark: SparkSession, finished: Finished, table: str) -> DataFrame:
    return spark.read.parquet(*(file.pattern for file in finished.table_files(table)))
