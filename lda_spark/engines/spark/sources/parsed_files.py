"""Runs one of our parsers over files, a whole file to a task.

Spark lists the files and finds their partition columns. A task streams a local file itself. Any
other comes to it whole through Hadoop, which has the cluster's credentials.
"""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO, Any
from urllib.parse import unquote

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import LongType, StringType, StructField, StructType

from lda_spark.engines.spark.frames import arrow_schema
from lda_spark.engines.spark.sources.failures import shown
from lda_spark.errors import TaskError, UserError
from lda_spark.formats.columns import quoted
from lda_spark.formats.text_files import DAMAGED, BadFile, BadRow, Parser, open_text
from lda_spark.settings.source import SourceSettings

FILE, ROW, PROBLEM = "_file", "_row", "_problem"
MAX_REMOTE_FILE_BYTES = 2_000_000_000
SKIP_HINT = "To skip such rows, add --skip-bad-rows."

_LISTING_COLUMNS = ("path", "modificationTime", "length", "content")
_BATCH_SIZE = 4_000_000


@dataclass(frozen=True)
class _Task:
    parser: Parser
    schema: pa.Schema
    """The parser's columns, then FILE, ROW and PROBLEM, then the partition columns."""

    width: int
    encoding: str
    skip_bad_rows: bool

    def __call__(self, listings: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        rows: list[tuple[Any, ...]] = []
        size = 0
        for listing in listings:
            for file in listing.to_pylist():
                for row in self._rows(file):
                    rows.append(row)
                    size += sum(len(cell) for cell in row if isinstance(cell, str | list))
                    if size > _BATCH_SIZE:
                        yield self._batch(rows)
                        rows, size = [], 0
        if rows:
            yield self._batch(rows)

    def _batch(self, rows: list[tuple[Any, ...]]) -> pa.RecordBatch:
        return pa.record_batch(list(map(list, zip(*rows, strict=True))), schema=self.schema)

    def _rows(self, file: dict[str, Any]) -> Iterator[tuple[Any, ...]]:
        uri, content = file.pop("path"), file.pop("content")
        name = shown(unquote(uri))
        try:
            with _open(name, content) as raw:
                for row in self.parser(open_text(raw, name, self.encoding)):
                    if not isinstance(row, BadRow):
                        yield *row[1], name, row[0], None, *file.values()
                        continue
                    problem = f"{name} line {row.line} {row.problem}."
                    if not self.skip_bad_rows:
                        raise TaskError(f"{problem} {SKIP_HINT}")
                    yield *[None] * self.width, name, row.line, problem, *file.values()
        except BadFile as error:
            raise TaskError(f"{name} {error}.") from None
        except DAMAGED as error:
            raise TaskError(f"{name} can't be read: {error}.") from None


def _open(name: str, content: bytes | None) -> IO[bytes]:
    return open(name, "rb") if content is None else io.BytesIO(content)


def parse_files(
    listing: DataFrame, parser: Parser, schema: StructType, source: SourceSettings, local: bool
) -> DataFrame:
    """The parser's rows of the files in a `binaryFile` frame, with FILE, ROW and PROBLEM."""
    taken = {name.lower() for name in schema.names}
    folders = [
        field
        for field in listing.schema
        if field.name not in _LISTING_COLUMNS and field.name.lower() not in taken
    ]
    if not local:
        _refuse_huge_files(listing)
    files = listing.select(
        F.col("_metadata.file_path").alias("path"),
        (F.lit(None).cast("binary") if local else F.col("content")).alias("content"),
        *(quoted(field.name) for field in folders),
    )
    result = StructType(
        [
            *schema,
            StructField(FILE, StringType()),
            StructField(ROW, LongType()),
            StructField(PROBLEM, StringType()),
            *folders,
        ]
    )
    task = _Task(parser, arrow_schema(result), len(schema), source.encoding, source.skip_bad_rows)
    if local:
        # Spark puts only 32 small files in a task, since it expects to pay for opening each.
        files = files.coalesce(4 * listing.sparkSession.sparkContext.defaultParallelism)
    return files.mapInArrow(task, result)


def _refuse_huge_files(listing: DataFrame) -> None:
    huge = listing.where(F.col("length") > MAX_REMOTE_FILE_BYTES).select("path").head()
    if huge:
        raise UserError(
            f"{shown(huge.path)} is past the limit of 2 GB for one such file on a remote file "
            "system. Split it, compress it, or convert it to Parquet or JSON Lines."
        )
