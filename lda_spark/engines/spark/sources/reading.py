"""From the user's flags to their table."""

from collections.abc import Sequence
from functools import reduce
from itertools import chain

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, StringType, StructType

from lda_spark.corpus.documents import lacks_ids, with_notes
from lda_spark.credentials import without_credentials
from lda_spark.engines.spark.failures import SPARK_ERRORS
from lda_spark.engines.spark.sources.failures import explain_read_errors, reason
from lda_spark.engines.spark.sources.formats import ALIASES, FILE_FORMATS, infer_format
from lda_spark.engines.spark.sources.parsed_files import FILE, PROBLEM, ROW
from lda_spark.engines.spark.sources.paths import find_input
from lda_spark.engines.spark.sources.readers import READERS, FileInput
from lda_spark.engines.spark.sources.row_ids import with_file_and_row
from lda_spark.errors import UserError
from lda_spark.formats.columns import listed
from lda_spark.settings.source import ColumnSettings, SourceSettings


def read_source(spark: SparkSession, source: SourceSettings, columns: ColumnSettings) -> DataFrame:
    """The user's table, filtered by `--where` and ready for `select_documents`."""
    notes: list[str] = []
    try:
        with explain_read_errors():
            parts = [part for part in _load(spark, source, columns, notes) if part is not None]
            if not parts:
                return with_notes(_no_documents(spark, columns), _places(source), [])
            parts = [_with_ids(part, columns, notes) for part in parts]
            frame = reduce(lambda a, b: a.unionByName(b, allowMissingColumns=True), parts)
    except SPARK_ERRORS as error:
        raise UserError(_describe(error, source)) from None
    if source.skip_bad_rows and PROBLEM in frame.columns:
        notes += _count_bad_rows(frame)
        frame = frame.where(F.col(PROBLEM).isNull())
    frame = frame.drop(FILE, ROW, PROBLEM)
    return with_notes(_filter(frame, source.where), _places(source), list(dict.fromkeys(notes)))


def _load(
    spark: SparkSession, source: SourceSettings, columns: ColumnSettings, notes: list[str]
) -> Sequence[DataFrame | None]:
    name = source.format and ALIASES.get(source.format.lower(), source.format.lower())
    if name and name not in READERS:
        return [_load_other(spark, source, place) for place in source.input]
    paths = dict.fromkeys(
        chain(*(find_input(spark, path, source.options) for path in source.input))
    )
    # Spark reads one partitioned table at a time.
    groups = [[path] for path in paths if path.partitioned]
    groups.append([path for path in paths if not path.partitioned])
    inputs = [FileInput(spark, source, columns, group, notes) for group in groups if group]
    return [_load_files(given, name) for given in inputs]


def _load_files(given: FileInput, name: str | None) -> DataFrame | None:
    # A lake's table may have millions of files, so its first one speaks for all.
    first_files = [path.first_file for path in given.paths]
    is_columnar = all(file.endswith((".parquet", ".orc")) for file in first_files)
    name = name or infer_format(first_files if is_columnar else given.files)
    if given.source.vocabulary and name not in ("uci", "ldac"):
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


def _with_ids(frame: DataFrame, columns: ColumnSettings, notes: list[str]) -> DataFrame:
    if not lacks_ids(frame, columns):
        return frame
    frame = frame if FILE in frame.columns else with_file_and_row(frame)
    if FILE not in frame.columns:
        return frame
    notes.append(
        "The input has no id column, so each id is the file and row. "
        "Name a column with --id-column."
    )
    return frame.withColumn("id", F.concat_ws(":", FILE, ROW))


def _places(source: SourceSettings) -> str:
    return ", ".join(map(without_credentials, source.input))


def _describe(error: Exception, source: SourceSettings) -> str:
    if "DATA_SOURCE_NOT_FOUND" in str(error):
        return (
            f"--format: there is no format {source.format!r}. Use {', '.join(FILE_FORMATS)}, "
            "table, or a Spark source whose package is installed."
        )
    return f"--input: {_places(source)} can't be read: {reason(error, source.options.items())}."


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
