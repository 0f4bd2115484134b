"""Spark's own readers of files, which pass over the partitions and rows that --where rules out."""

import re
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from itertools import takewhile

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from lda_spark.engines.spark.frames import spark_schema
from lda_spark.engines.spark.sources.row_ids import file_id
from lda_spark.errors import UserError
from lda_spark.formats.columnar import ColumnarReader
from lda_spark.formats.columns import quoted
from lda_spark.formats.layout import Layout
from lda_spark.formats.listing import OPTIONS, InputFile, is_hidden
from lda_spark.formats.partitions import partition_values

_MOST_FOOTERS_THROUGH_HADOOP = 50
_FOOTERS_AT_ONCE = 16
_ODD_TYPE = re.compile(r"\[ns|(?<!not )\bnull\b|halffloat|extension<|\btime\d|duration\[")


def scan_columnar(
    spark: SparkSession,
    files: Sequence[InputFile],
    layout: Layout,
    schema: pa.Schema,
    options: dict[str, str],
) -> DataFrame | None:
    """Those columns of Parquet or ORC files. None unless Spark would give just what we do."""
    reader = layout.reader
    if not isinstance(reader, ColumnarReader) or not all(map(_is_open_to_spark, files)):
        return None
    makes_ids = layout.makes_ids and "id" in schema.names
    given = pa.schema(field for field in schema if not (makes_ids and field.name == "id"))
    keys = [name for name in given.names if name in files[0].partitions]
    stored = [name for name in given.names if name not in keys]
    if (
        (makes_ids and reader.format != "parquet")
        or not all(_is_plain(reader, name) for name in stored)
        or not all(_folders_tell(file, keys) for file in files)
    ):
        return None

    def scan(some: Sequence[InputFile]) -> DataFrame:
        loader = spark.read.format(reader.format).options(**options).schema(spark_schema(given))
        if keys:
            loader.option("basePath", _split_at_partitions(some[0])[0])
        else:
            loader.option("recursiveFileLookup", True)
        return loader.load([file.location.pattern for file in some])

    frames = list(map(scan, _by_table(files) if keys else [files]))
    with ThreadPoolExecutor(_FOOTERS_AT_ONCE) as pool:
        doubtful = _may_lack_a_column(frames, files, reader)
        if not all(pool.map(lambda file: reader.is_alike(file, stored), doubtful)):
            return None
    if makes_ids:
        ids = F.concat_ws(":", file_id(), F.col("_metadata.row_index") + 1)
        frames = [frame.withColumn("id", ids) for frame in frames]
    return reduce(DataFrame.union, (frame.select(*map(quoted, schema.names)) for frame in frames))


def scan_files(
    spark: SparkSession, files: Sequence[InputFile], name: str, options: dict[str, str]
) -> list[DataFrame]:
    """In a format, or with an option, that only Spark knows."""
    own = {key: value for key, value in options.items() if key.lower() not in OPTIONS}
    frames = []
    for some in _by_table(files):
        base, folders = _split_at_partitions(some[0])
        layout = {"basePath": base} if folders else {"recursiveFileLookup": "true"}
        loader = spark.read.format(name).options(mode="FAILFAST", **layout).options(**own)
        frames.append(loader.load(list(map(path_for_spark, some))))
    return frames


def path_for_spark(file: InputFile) -> str:
    if is_hidden(file.location.name):
        raise UserError(
            f"--input: Spark passes over files whose names start with _ or a dot. "
            f"Rename {file.location}."
        )
    return file.location.pattern


def _is_open_to_spark(file: InputFile) -> bool:
    """Hadoop takes a colon for the end of a scheme, and may have no connector for a store."""
    place = file.location
    is_reached = place.uri.startswith("file:") or not place.opens_anywhere
    return is_reached and ":" not in place.name and not is_hidden(place.name)


def _is_plain(reader: ColumnarReader, name: str) -> bool:
    if name not in reader.stored.names:
        return False
    return not _ODD_TYPE.search(str(reader.stored.field(name).type))


def _split_at_partitions(file: InputFile) -> tuple[str, list[str]]:
    """The path down to the folders such as day=1 in which the file lies, and their names."""
    folders = file.location.uri.split("/")[:-1]
    count = len(list(takewhile(lambda name: name.find("=") > 0, reversed(folders))))
    return "/".join(folders[: len(folders) - count]), folders[len(folders) - count :]


def _folders_tell(file: InputFile, keys: Sequence[str]) -> bool:
    told = partition_values(_split_at_partitions(file)[1]) if keys else {}
    return all(key in told and told[key] == file.partitions.get(key) for key in keys)


def _by_table(files: Sequence[InputFile]) -> list[list[InputFile]]:
    """Spark reads one partitioned table at a time."""
    tables = defaultdict(list)
    for file in files:
        base, folders = _split_at_partitions(file)
        tables[(base, *partition_values(folders)) if folders else ()].append(file)
    return list(tables.values())


def _may_lack_a_column(
    frames: Sequence[DataFrame], files: Sequence[InputFile], reader: ColumnarReader
) -> Sequence[InputFile]:
    """The driver is slow to open many files through Hadoop, so a job narrows them down."""
    if files[0].in_table and not files[0].location.opens_anywhere:
        return []
    if files[0].location.opens_anywhere or len(files) <= _MOST_FOOTERS_THROUGH_HADOOP:
        return files
    nulls = (F.col(quoted(name)).isNull() for name in reader.essential)
    is_suspect = reduce(lambda one, other: one | other, nulls, F.lit(False))
    if reader.format == "parquet":
        is_suspect &= F.col("_metadata.row_index") == 0
    found = (frame.where(is_suspect).select(file_id()).distinct().collect() for frame in frames)
    names = {name for rows in found for (name,) in rows}
    return [file for file in files if file.id in names]
