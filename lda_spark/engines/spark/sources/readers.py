"""A reader for each format of files. They may add the columns FILE, ROW and PROBLEM."""

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, TextIO
from urllib.parse import unquote

from py4j.protocol import Py4JJavaError
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, LongType, StringType, StructField, StructType

from lda_spark.engines.spark.failures import SPARK_ERRORS
from lda_spark.engines.spark.hadoop import hadoop_path_of
from lda_spark.engines.spark.sources.driver_files import open_on_driver, read_word_list
from lda_spark.engines.spark.sources.failures import shown
from lda_spark.engines.spark.sources.parquet import (
    NANOS_AS_NUMBERS,
    nanosecond_columns,
    with_timestamps,
)
from lda_spark.engines.spark.sources.parsed_files import FILE, PROBLEM, parse_files
from lda_spark.engines.spark.sources.paths import Located
from lda_spark.errors import UserError
from lda_spark.formats import delimited
from lda_spark.formats.bag_of_words import parse_ldac, parse_uci, uci_totals
from lda_spark.formats.columns import quoted
from lda_spark.formats.json_records import is_json_lines, parse_json, parse_json_lines
from lda_spark.formats.text_files import Parser, is_utf8, parse_lines, parse_whole
from lda_spark.settings.source import ColumnSettings, SourceSettings

_LISTING_OPTIONS = (
    "pathglobfilter", "recursivefilelookup", "basepath", "modifiedbefore", "modifiedafter",
)  # fmt: skip
_TOKENS = StructField("tokens", ArrayType(StringType()))
_IS_LARGE = "length > 16000000"
_CORRUPT = "_corrupt_record"


@dataclass
class FileInput:
    spark: SparkSession
    source: SourceSettings
    columns: ColumnSettings
    paths: list[Located]
    notes: list[str] = field(default_factory=list)

    @cached_property
    def options(self) -> dict[str, str]:
        return {key.lower(): value for key, value in self.source.options.items()}

    @cached_property
    def listing(self) -> DataFrame:
        return self.load("binaryFile")

    @cached_property
    def files(self) -> list[str]:
        # `inputFiles` would fetch the names one at a time. They are URIs, so none has a space.
        jvm: Any = self.spark._jvm
        array = jvm.scala.Predef.genericWrapArray(self.listing._jdf.inputFiles())
        names = array.mkString(" ")
        if not names:
            raise UserError("--read-option: its filters leave none of the input's files.")
        return sorted(map(unquote, names.split(" ")))

    def peek(self, file: str) -> AbstractContextManager[TextIO]:
        return open_on_driver(self.spark, file, self.source.encoding, self.source.options)

    def load(self, name: str, **defaults: str) -> DataFrame:
        # Left alone, Spark silently passes over folders that aren't partitions.
        if not self.paths[0].partitioned and "basepath" not in self.options:
            defaults["recursivefilelookup"] = "true"
        reader = self.spark.read.format(name).options(**defaults).options(**self.source.options)
        return reader.load([path.pattern for path in self.paths])

    def parse(self, parser: Parser, schema: StructType, options: tuple[str, ...] = ()) -> DataFrame:
        for key in self.options:
            if key not in (*options, *_LISTING_OPTIONS) and not key.startswith("fs."):
                hint = "Use --encoding." if key in ("encoding", "charset") else ""
                known = ", ".join((*options, *_LISTING_OPTIONS))
                raise UserError(
                    f"--read-option: this format has no option {key!r}. "
                    + (hint or f"It has {known}.")
                )
        local = all(file.startswith("file:") for file in self.files)
        rows = parse_files(self.listing, parser, schema, self.source, local)
        # A file is parsed by one task. The slower work that follows needn't wait for a few.
        slots = self.spark.sparkContext.defaultParallelism
        if 2 * len(self.files) < slots and not self.listing.where(_IS_LARGE).select().isEmpty():
            return rows.repartition(slots)
        return rows


def _strings(*names: str) -> StructType:
    return StructType([StructField(name, StringType()) for name in names])


def _read_parquet(given: FileInput) -> DataFrame:
    first = hadoop_path_of(given.spark, given.paths[0].first_file, given.source.options)
    columns: dict[str, bool] = {}
    with suppress(*SPARK_ERRORS):  # Spark will say what is wrong with the file.
        columns = nanosecond_columns(given.spark, *first)
    if not columns:
        return given.load("parquet")
    given.spark.conf.set(NANOS_AS_NUMBERS, "true")
    # Merging refuses a file of microseconds among these, whose numbers would pass for nanoseconds.
    return with_timestamps(given.load("parquet", mergeschema="true"), columns)


def _read_delimited(given: FileInput, tabs: bool) -> DataFrame | None:
    columns = given.columns
    if columns.tokens_column:
        raise UserError("--tokens-column needs an array<string>, which CSV can't hold.")
    dialect = delimited.Dialect.from_options(columns.text_column, given.options, tabs)
    for file in given.files:
        with given.peek(file) as text:
            head = delimited.read_head(text)
            if header := delimited.find_header(head, dialect):
                names = delimited.column_names(header, dialect)
                break
    else:
        return None
    if any(line.strip() for line in head[: header.lines_above]):
        given.notes.append(
            f"The header of {shown(file)} is on line {header.lines_above + 1}. "
            "What stands above it was passed over."
        )
    needed = [columns.id_column or "id", *columns.keep_columns]
    parser = partial(delimited.parse_delimited, dialect=dialect, columns=names, needed=needed)
    return given.parse(parser, _strings(*names), delimited.OPTIONS)


def _read_json(given: FileInput) -> DataFrame | None:
    with given.peek(given.files[0]) as text:
        by_line = is_json_lines(text) and given.options.get("multiline", "").lower() != "true"
    spark_unpacks = not any(file.endswith((".xz", ".zst")) for file in given.files)
    if by_line and spark_unpacks and is_utf8(given.source.encoding):
        # Spark 3.5 doesn't say which file is damaged. Our parser will.
        with suppress(Py4JJavaError):
            frame = given.load("json", columnnameofcorruptrecord=_CORRUPT)
            # Spark has read every line to learn the columns, and adds this one if some are bad.
            if _CORRUPT not in frame.columns:
                return frame if frame.columns else None
    parser = parse_json_lines if by_line else parse_json
    records = given.parse(parser, _strings("_record"), ("multiline",))
    sources = records.where(F.col(PROBLEM).isNull()).select("_record").rdd.map(lambda row: row[0])
    schema = given.spark.read.option("allowUnquotedControlChars", True).json(sources).schema
    if not schema.names and records.isEmpty():
        return None
    parsed = F.from_json("_record", schema, {"allowUnquotedControlChars": "true"})
    taken = {name.lower() for name in schema.names}
    others = [quoted(name) for name in records.columns[1:] if name.lower() not in taken]
    return records.withColumn("_record", parsed).select("_record.*", *others)


def _read_texts(given: FileInput) -> DataFrame:
    if len(given.files) == 1:
        given.notes.append(
            f"{shown(given.files[0])} was read as one document. For a document per line, "
            "add --format lines."
        )
    frame = given.parse(parse_whole, _strings("text"))
    # Spark's scan leaves out files of no bytes, and each is a document too.
    scanned = given.listing.select("_metadata.file_path").collect()
    empty = set(map(shown, given.files)).difference(shown(unquote(row[0])) for row in scanned)
    if empty:
        rows = [(file,) for file in sorted(empty)]
        empties = given.spark.createDataFrame(rows, _strings(FILE))
        frame = frame.unionByName(empties, allowMissingColumns=True)
    return frame.withColumn("id", F.col(FILE))


def _read_vocabulary(given: FileInput) -> list[str]:
    path = given.source.vocabulary
    if path is None:
        raise UserError("A uci or ldac corpus needs its word list: --vocabulary FILE.")
    words = read_word_list(given.spark, path, "--vocabulary", given.source.encoding)
    while words and not words[-1]:
        words.pop()
    if not words:
        raise UserError(f"--vocabulary: {shown(path)} is empty.")
    if "" in words:
        raise UserError(
            f"--vocabulary: line {words.index('') + 1} of {shown(path)} is blank. A word's line "
            "is its number, so the words after it would be in doubt."
        )
    return words


def _read_uci(given: FileInput) -> DataFrame:
    vocabulary = _read_vocabulary(given)
    with given.peek(given.files[0]) as text:
        size = uci_totals(text)[1]
    # Not an error, since published corpora come like this.
    if size < len(vocabulary):
        given.notes.append(
            f"The corpus announces {size:,} words, so the last {len(vocabulary) - size:,} of "
            f"--vocabulary went unused. Word 1 was taken to be {vocabulary[0]!r}."
        )
    parser = partial(parse_uci, vocabulary=vocabulary)
    return given.parse(parser, StructType([StructField("id", LongType()), _TOKENS]))


def _read_ldac(given: FileInput) -> DataFrame:
    parser = partial(parse_ldac, vocabulary=_read_vocabulary(given))
    return given.parse(parser, StructType([_TOKENS]))


READERS: dict[str, Callable[[FileInput], DataFrame | None]] = {
    "parquet": _read_parquet,
    "orc": lambda given: given.load("orc"),
    "avro": lambda given: given.load("avro"),
    "csv": partial(_read_delimited, tabs=False),
    "tsv": partial(_read_delimited, tabs=True),
    "json": _read_json,
    "text": _read_texts,
    "lines": lambda given: given.parse(parse_lines, _strings("text")),
    "uci": _read_uci,
    "ldac": _read_ldac,
}
"""A reader returns None when the files hold no rows to learn the columns from."""
