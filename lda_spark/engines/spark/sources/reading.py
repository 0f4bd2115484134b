"""From the user's flags to their table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import starmap

import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import BinaryType

from lda_spark.engines.spark.failures import SPARK_ERRORS
from lda_spark.engines.spark.frames import spark_schema
from lda_spark.engines.spark.sources import delta_connector
from lda_spark.engines.spark.sources.failures import explain_read_errors, reason
from lda_spark.engines.spark.sources.feeds import Feed
from lda_spark.engines.spark.sources.parsed_files import bad_rows_note, parse_files, survey_in_tasks
from lda_spark.engines.spark.sources.row_ids import with_made_ids
from lda_spark.engines.spark.sources.scans import scan_columnar, scan_files
from lda_spark.errors import NeedsSparkError, UserError
from lda_spark.formats.columns import lacks_ids, listed, quoted
from lda_spark.formats.delta import version_note
from lda_spark.formats.layout import MADE_IDS
from lda_spark.formats.listing import Listing, find_files
from lda_spark.formats.names import FILE_FORMATS
from lda_spark.formats.provenance import Provenance
from lda_spark.formats.source import FileTable, Locate, format_found, given_format, open_listing
from lda_spark.settings.source import ColumnSettings, SourceSettings
lazy from lda_spark.engines.spark import hadoop

_SPARKS_FILE_FORMATS = ("avro", "xml")


def read_source(
    spark: SparkSession, source: SourceSettings, columns: ColumnSettings, locate: Locate, slots: int
) -> tuple[DataFrame, Provenance]:
    """The user's table, filtered by `--where`."""
    options = {key: value for key, value in source.options.items() if key.startswith("fs.")}
    if options and hasattr(spark, "_jvm"):
        locate = partial(hadoop.locate, spark=spark, options=options)
    try:
        with explain_read_errors():
            frame, provenance = _Reading(Feed(spark, slots, [], options), source, columns).of(
                locate
            )
    except SPARK_ERRORS as error:
        raise UserError(_describe(error, source)) from None
    return _filter(frame, source.where), provenance


@dataclass(frozen=True)
class _Reading:
    feed: Feed
    source: SourceSettings
    columns: ColumnSettings

    def of(self, locate: Locate) -> tuple[DataFrame, Provenance]:
        spark, source = self.feed.spark, self.source
        if given_format(source) not in (None, *FILE_FORMATS, *_SPARKS_FILE_FORMATS):
            return self._joined(list(map(self._other_source, source.input)), Provenance.of(source))
        found = find_files(source.input, source.lowered_options, locate)
        name = format_found(found, source)
        if name == "delta" and delta_connector.has_connector(spark):
            return self._delta_tables(found)
        surveyor = partial(survey_in_tasks, self.feed)
        try:
            return self._files(open_listing(found, source, self.columns, locate, surveyor))
        except NeedsSparkError as need:
            if name in (None, "delta"):
                raise UserError(
                    f"The input can't be read, since {need}. Add the connector to this Spark."
                ) from None
        found.refuse_if_mostly_unread()
        frames = scan_files(spark, found.files, str(name), source.options)
        return self._joined(frames, Provenance.of(source, found))

    def _files(self, table: FileTable) -> tuple[DataFrame, Provenance]:
        feed, layout = replace(self.feed, files=table.request.files), table.layout
        if layout is None or not feed.files:
            return feed.spark.createDataFrame([], spark_schema(table.schema)), table.provenance
        # Spark can't tell a task which of its columns are needed.
        used = pa.schema(map(table.schema.field, table.request.used(table.schema.names)))
        frame = scan_columnar(feed.spark, feed.files, layout, used, feed.options)
        if frame is None:
            frame = parse_files(feed, layout, used)
        every = (
            F.col(quoted(f.name)) if f.name in used.names else _unread(f) for f in table.schema
        )
        return frame.select(*every), table.provenance.noting(bad_rows_note(feed, layout, used))

    def _delta_tables(self, found: Listing) -> tuple[DataFrame, Provenance]:
        frames, versions = [], {}
        for root in {part.root.uri: part.root for part in found.tables}.values():
            parts = [part for part in found.tables if part.root.uri == root.uri]
            frame, versions[str(root)] = delta_connector.read_table(
                self.feed.spark, parts, self.source
            )
            frames.append(frame)
        provenance = replace(Provenance.of(self.source, found), versions=versions)
        return self._joined(frames, provenance.noting(starmap(version_note, versions.items())))

    def _other_source(self, place: str) -> DataFrame:
        loader = self.feed.spark.read.options(**self.source.options)
        if given_format(self.source) == "table":
            return loader.table(place)
        if given_format(self.source) == "jdbc":
            return loader.format("jdbc").option("url", place).load()
        return loader.format(str(self.source.format)).load(place)

    def _joined(
        self, frames: Sequence[DataFrame], provenance: Provenance
    ) -> tuple[DataFrame, Provenance]:
        named = []
        for frame in frames:
            needs_ids = lacks_ids(self.columns, frame.columns)
            made = with_made_ids(frame, self.feed.slots) if needs_ids else None
            provenance = provenance if made is None else provenance.noting([MADE_IDS])
            named.append(frame if made is None else made)
        return reduce(lambda a, b: a.unionByName(b, allowMissingColumns=True), named), provenance


def _unread(field: pa.Field) -> Column:
    """It stands in the schema, for messages to list, and fails if it is ever computed."""
    try:
        kind = spark_schema(pa.schema([field]))[0].dataType
    except TypeError:
        kind = BinaryType()
    return F.raise_error(F.lit(f"No flag names {field.name!r}")).cast(kind).alias(field.name)


def _describe(error: Exception, source: SourceSettings) -> str:
    if "DATA_SOURCE_NOT_FOUND" in str(error):
        return (
            f"--format: there is no format {source.format!r}. Use {', '.join(FILE_FORMATS)}, "
            "table, or a Spark source whose package is installed."
        )
    cause = reason(error, source.options.items())
    return f"--input: {Provenance.of(source).origin} can't be read: {cause}."


def _filter(frame: DataFrame, condition: str | None) -> DataFrame:
    if not condition:
        return frame
    try:
        filtered = frame.where(condition)
        _ = filtered.schema  # Spark Connect looks at a query only when it must.
    except SPARK_ERRORS as error:
        raise UserError(
            f"--where: {reason(error)}. The input's columns are {listed(frame.columns)}."
        ) from None
    return filtered
