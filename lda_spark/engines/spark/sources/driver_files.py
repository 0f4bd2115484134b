"""Reading text on the driver, from any file system: a header, or a list of words."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TextIO

from pyspark.sql import SparkSession

from lda_spark.credentials import without_credentials
from lda_spark.engines.spark.failures import SPARK_ERRORS
from lda_spark.engines.spark.hadoop import hadoop_path_of
from lda_spark.engines.spark.sources.failures import reason, shown
from lda_spark.errors import UserError
from lda_spark.formats.text_files import DAMAGED, UNDECODED, BadFile, open_text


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
    hadoop_path, configuration = hadoop_path_of(spark, path, options)
    stream = hadoop_path.getFileSystem(configuration).open(hadoop_path)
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
