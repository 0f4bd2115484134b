"""The driver's look at the input paths, through Hadoop, so that any file system works."""

import io
import lzma
import re
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, TextIO

from pyspark.sql import SparkSession

from lda_spark.corpus.sources.failures import SPARK_ERRORS, reason, shown, without_credentials
from lda_spark.corpus.sources.streams import UNDECODED, BadFile, open_text
from lda_spark.errors import UserError

DAMAGED = (OSError, EOFError, UnicodeError, zlib.error, lzma.LZMAError)
"""What reading a cut-off or mislabelled file raises."""

_GLOB_CHARACTERS = re.compile(r"[\\*?\[\]{}]")
_TABLE_MARKERS = {"/_delta_log": "delta", "/.hoodie": "hudi"}


@dataclass(frozen=True)
class Located:
    pattern: str
    """The path as Spark's readers take it."""

    first_file: str
    partitioned: bool
    """Whether it holds nothing but folders such as day=2024-01-31."""


def _open_path(spark: SparkSession, path: str, options: Mapping[str, str]) -> tuple[Any, Any]:
    """Hadoop's file system for the path, and its Path."""
    session: Any = spark
    if not hasattr(session, "_jsparkSession"):
        raise UserError(
            "Spark Connect gives no access to files. Use spark-submit, or a --master that isn't "
            "sc://."
        )
    hadoop_path = session._jvm.org.apache.hadoop.fs.Path(path)
    configuration = session._jsparkSession.sessionState().newHadoopConf()
    for key, value in options.items():
        configuration.set(key, value)
    return hadoop_path.getFileSystem(configuration), hadoop_path


def locate(spark: SparkSession, path: str, options: Mapping[str, str]) -> list[Located]:
    """What a path or glob stands for: nothing if it holds no files, and each table by itself."""
    try:
        files, hadoop_path = _open_path(spark, path, options)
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


class _HadoopBytes(io.RawIOBase):
    def __init__(self, stream: Any) -> None:
        self._stream, self._fetched = stream, io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if size := self._fetched.readinto(buffer):
            return size
        # A decoder asks for 8 kB at a time, and a trip to the JVM can take 40 ms.
        self._fetched = io.BytesIO(self._stream.readNBytes(1 << 18))
        return self._fetched.readinto(buffer)


@contextmanager
def open_on_driver(
    spark: SparkSession, path: str, encoding: str, options: Mapping[str, str]
) -> Iterator[TextIO]:
    files, hadoop_path = _open_path(spark, path, options)
    stream = files.open(hadoop_path)
    try:
        yield open_text(io.BufferedReader(_HadoopBytes(stream)), path, encoding)
    except BadFile as error:
        raise UserError(f"{shown(path)} {error}.") from None
    except DAMAGED as error:
        raise UserError(f"{shown(path)} can't be read: {error}.") from None
    finally:
        stream.close()


def read_word_list(spark: SparkSession, path: str, flag: str, encoding: str = "utf-8") -> list[str]:
    """The stripped lines of the small file that `flag` names."""
    try:
        with open_on_driver(spark, path, encoding, {}) as text:
            lines = [line.strip() for line in text]
    except SPARK_ERRORS as error:
        raise UserError(
            f"{flag}: {without_credentials(path)} can't be opened: {reason(error)}."
        ) from None
    for number, line in enumerate(lines, 1):
        if UNDECODED in line or "\0" in line:
            raise UserError(
                f"{flag}: line {number} of {shown(path)} isn't {encoding.upper()}. "
                f"Save the file in that encoding."
            )
    return lines
