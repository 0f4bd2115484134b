"""From the user's flags to their table."""

from functools import reduce

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, StringType, StructType

from lda_spark.corpus.columns import listed
from lda_spark.corpus.documents import lacks_ids, with_notes
from lda_spark.corpus.sources.failures import (
    SPARK_ERRORS,
    explain_read_errors,
    reason,
    without_credentials,
)
from lda_spark.corpus.sources.formats import ALIASES, FILE_FORMATS, infer_format
from lda_spark.corpus.sources.parsed_files import FILE, PROBLEM, ROW
from lda_spark.corpus.sources.paths import locate
from lda_spark.corpus.sources.readers import READERS, FileInput
from lda_spark.corpus.sources.row_ids import with_file_and_row
from lda_spark.errors import UserError
from lda_spark.settings.source import ColumnSettings, SourceSettings


def read_source(spark: SparkSession, source: SourceSettings, columns: ColumnSettings) -> DataFrame:
    """The user's table, filtered by `--where` and ready for `select_documents`."""
    notes: list[str] = []
    try:
        with explain_read_errors():
            frame = _load(spark, source, columns, notes)
    except SPARK_ERRORS as error:
        raise UserError(_describe(error, source)) from None
    if frame is None:
        return _no_documents(spark, columns)
    if lacks_ids(frame, columns):
        frame = frame if FILE in frame.columns else with_file_and_row(frame)
        if FILE in frame.columns:
            frame = frame.withColumn("id", F.concat_ws(":", FILE, ROW))
            notes.append(
                "The input has no id column, so each id is the file and row. "
                "Name a column with --id-column."
            )
    if source.skip_bad_rows and PROBLEM in frame.columns:
        notes += _count_bad_rows(frame)
        frame = frame.where(F.col(PROBLEM).isNull())
    frame = frame.drop(FILE, ROW, PROBLEM)
    return with_notes(_filter(frame, source.where), notes)


def _load(
    spark: SparkSession, source: SourceSettings, columns: ColumnSettings, notes: list[str]
) -> DataFrame | None:
    name = source.format and ALIASES.get(source.format.lower(), source.format.lower())
    if name and name not in READERS:
        frames = [_load_other(spark, source, place) for place in source.input]
        return reduce(lambda a, b: a.unionByName(b, allowMissingColumns=True), frames)
    paths = [locate(spark, path) for path in source.input]
    paths = [path for path in paths if path.first_file]
    if not paths:
        return None
    given = FileInput(spark, source, columns, paths, notes)
    # A lake's table may have millions of files, so its first one speaks for all.
    first_files = [path.first_file for path in paths if path.first_file]
    if not name and all(file.endswith((".parquet", ".orc")) for file in first_files):
        name = infer_format(first_files)
    if name not in ("parquet", "orc") and not given.files:
        return None
    name = name or infer_format(given.files)
    if source.vocabulary and name not in ("uci", "ldac"):
        raise UserError("--vocabulary goes with --format uci or --format ldac.")
    return READERS[name](given)


def _load_other(spark: SparkSession, source: SourceSettings, place: str) -> DataFrame:
    assert source.format is not None
    reader = spark.read.options(**source.options)
    if source.format.lower() == "table":
        return reader.table(place)
    if source.format.lower() == "jdbc":
        return reader.format("jdbc").option("url", place).load()
    return reader.format(source.format).load(place)


def _describe(error: Exception, source: SourceSettings) -> str:
    if "DATA_SOURCE_NOT_FOUND" in str(error):
        return (
            f"--format: there is no format {source.format!r}. Use {', '.join(FILE_FORMATS)}, "
            "table, or a Spark source whose package is installed."
        )
    places = ", ".join(map(without_credentials, source.input))
    return f"--input: {places} can't be read: {reason(error, source.options.items())}."


def _no_documents(spark: SparkSession, columns: ColumnSettings) -> DataFrame:
    """An empty day, with the columns that were asked for."""
    schema = StructType()
    if columns.tokens_column:
        schema.add(columns.tokens_column, ArrayType(StringType()))
    texts = () if columns.tokens_column else columns.text_column
    for name in dict.fromkeys([columns.id_column or "id", *texts, *columns.keep_columns]):
        schema.add(name, StringType())
    return spark.createDataFrame([], schema)


def _count_bad_rows(frame: DataFrame) -> list[str]:
    # A pass of its own, since an accumulator would count twice on a retry.
    with explain_read_errors():
        count, example = frame.agg(F.count(PROBLEM), F.min(PROBLEM)).collect()[0]
    return [f"Bad rows skipped: {count:,}. For example, {example}"] if count else []


def _filter(frame: DataFrame, condition: str | None) -> DataFrame:
    if not condition:
        return frame
    try:
        return frame.where(condition)
    except SPARK_ERRORS as error:
        raise UserError(
            f"--where: {reason(error)}. The input's columns are {listed(frame.columns)}."
        ) from None
