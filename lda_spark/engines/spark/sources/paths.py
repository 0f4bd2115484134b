"""The driver's look at the input paths, through Hadoop, so that any file system works."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pyspark.sql import SparkSession

from lda_spark.credentials import without_credentials
from lda_spark.engines.spark.failures import SPARK_ERRORS
from lda_spark.engines.spark.hadoop import hadoop_path_of
from lda_spark.engines.spark.sources.failures import reason, shown
from lda_spark.errors import UserError

_GLOB_CHARACTERS = re.compile(r"[\\*?\[\]{}]")
_TABLE_MARKERS = {"/_delta_log": "delta", "/.hoodie": "hudi"}


@dataclass(frozen=True)
class Located:
    pattern: str
    """The path as Spark's readers take it."""

    first_file: str
    partitioned: bool
    """Whether it holds nothing but folders such as day=2024-01-31."""


def find_input(spark: SparkSession, path: str, options: Mapping[str, str]) -> list[Located]:
    """What a path or glob stands for: nothing if it holds no files, and each table by itself."""
    try:
        hadoop_path, configuration = hadoop_path_of(spark, path, options)
        files = hadoop_path.getFileSystem(configuration)
        # A name such as "export [1].csv" is a file before it is a glob.
        if files.exists(hadoop_path):
            pattern, matches = _literal(path), [files.getFileStatus(hadoop_path)]
        else:
            pattern, matches = path, files.globStatus(hadoop_path)
        if not matches:
            raise UserError(f"--input: there is nothing at {without_credentials(path)}.")
        if len(matches) == 1 and matches[0].isFile() and _is_hidden(matches[0]):
            raise UserError(
                f"--input: Spark passes over files whose names start with _ or a dot. "
                f"Rename {without_credentials(path)}."
            )
        visible = (match for match in matches if match.isDirectory() or not _is_hidden(match))
        found = (place for match in visible if (place := _look_into(files, match)))
        first = next(found, None)
        if first is None:
            return []
        return [first, *found] if first.partitioned else [replace(first, pattern=pattern)]
    except SPARK_ERRORS as error:
        raise UserError(
            f"--input: {without_credentials(path)} can't be opened: {reason(error)}."
        ) from None


def _literal(path: str) -> str:
    return _GLOB_CHARACTERS.sub(r"\\\g<0>", path)


def _is_hidden(status: Any) -> bool:
    name = status.getPath().getName()
    return bool(name.startswith(".") or (name.startswith("_") and "=" not in name))


def _look_into(files: Any, status: Any) -> Located | None:
    path = status.getPath().toString()
    if status.isFile():
        return Located(_literal(path), path, False)
    for marker, name in _TABLE_MARKERS.items():
        if files.exists(status.getPath().suffix(marker)):
            raise UserError(
                f"{shown(path)} is a {name} table, whose files hold deleted rows too. "
                f"Give --format {name}."
            )
    listing = files.listStatus(status.getPath())
    inside = (_look_into(files, child) for child in listing if not _is_hidden(child))
    if (first := next(filter(None, inside), None)) is None:
        return None
    # Spark would silently pass over whatever lies beside the partitions.
    partitioned = all(
        _is_hidden(child) or (child.isDirectory() and "=" in child.getPath().getName())
        for child in listing
    )
    return Located(_literal(path), first.first_file, partitioned)
