"""The driver's look at the input paths, through Hadoop, so that any file system works."""

import io
import lzma
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TextIO

from pyspark.sql import SparkSession

from lda_spark.corpus.sources.failures import SPARK_ERRORS, reason, shown, without_credentials
from lda_spark.corpus.sources.streams import UNDECODED, BadFile, open_text
from lda_spark.errors import UserError

DAMAGED = (OSError, EOFError, UnicodeError, zlib.error, lzma.LZMAError)
"""What reading a cut-off or mislabelled file raises."""

_GLOB_CHARACTERS = re.compile(r"[\\*?\[\]{}]")


@dataclass(frozen=True)
class Located:
    pattern: str
    """The path as Spark's readers take it."""

    first_file: str | None
    """None if the path is a folder with no data in it."""

    partitioned: bool
    """Whether the files lie in folders such as day=2024-01-31."""


def _open_path(spark: SparkSession, path: str) -> tuple[Any, Any]:
    """Hadoop's file system for the path, and its Path."""
    session: Any = spark
    hadoop_path = session._jvm.org.apache.hadoop.fs.Path(path)
    configuration = session._jsparkSession.sessionState().newHadoopConf()
    return hadoop_path.getFileSystem(configuration), hadoop_path


def locate(spark: SparkSession, path: str) -> Located:
    try:
        files, hadoop_path = _open_path(spark, path)
        # A name such as "export [1].csv" is a file before it is a glob.
        if files.exists(hadoop_path):
            pattern = _GLOB_CHARACTERS.sub(r"\\\g<0>", path)
            matches = [files.getFileStatus(hadoop_path)]
        else:
            pattern, matches = path, files.globStatus(hadoop_path)
        if not matches:
            raise UserError(f"--input: there is nothing at {without_credentials(path)}.")
        if len(matches) == 1 and matches[0].isFile() and _is_hidden(matches[0]):
            raise UserError(
                f"--input: Spark passes over files whose names start with _ or a dot. "
                f"Rename {without_credentials(path)}."
            )
        for match in matches:
            if (match.isDirectory() or not _is_hidden(match)) and (
                first := _first_file(files, match)
            ):
                below = first.removeprefix(match.getPath().toString())
                return Located(pattern, first, "=" in below.rpartition("/")[0])
    except SPARK_ERRORS as error:
        raise UserError(
            f"--input: {without_credentials(path)} can't be opened: {reason(error)}."
        ) from None
    return Located(pattern, None, False)


def _is_hidden(status: Any) -> bool:
    name = status.getPath().getName()
    return bool(name.startswith(".") or (name.startswith("_") and "=" not in name))


def _first_file(files: Any, status: Any) -> str | None:
    if status.isFile():
        return str(status.getPath().toString())
    for child in files.listStatus(status.getPath()):
        if not _is_hidden(child) and (first := _first_file(files, child)):
            return first
    return None


class _HadoopBytes(io.RawIOBase):
    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.readNBytes(len(buffer))
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def open_on_driver(spark: SparkSession, path: str, encoding: str) -> Iterator[TextIO]:
    files, hadoop_path = _open_path(spark, path)
    stream = files.open(hadoop_path)
    try:
        yield open_text(io.BufferedReader(_HadoopBytes(stream), 1 << 16), path, encoding)
    except BadFile as error:
        raise UserError(f"{shown(path)} {error}.") from None
    except DAMAGED as error:
        raise UserError(f"{shown(path)} can't be read: {error}.") from None
    finally:
        stream.close()


def read_word_list(spark: SparkSession, path: str, flag: str, encoding: str = "utf-8") -> list[str]:
    """The stripped lines of the small file that `flag` names."""
    try:
        with open_on_driver(spark, path, encoding) as text:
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
