"""Locations on any of Hadoop's file systems, through the driver's JVM."""

import copy
import io
import os
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, Self

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from lda_spark.credentials import without_credentials
from lda_spark.store.locations import Entry, LocalLocation, Location, local_path

_STATUS = re.compile(
    r"FileStatus ?\{ ?path=\w+:/.*?([^/]*?); isDirectory=(true|false)(?:; length=(\d+))?"
    r".*?; modification_time=(\d+)",
    re.DOTALL,
)


def locate(path: str, spark: SparkSession, options: Mapping[str, str] | None = None) -> Location:
    """A path without a scheme is on Spark's default file system. `options` are for Hadoop."""
    local = local_path(path)
    if local is None:
        return HadoopLocation(spark, path, options)
    if not path.startswith("file:"):
        # Without the dot, Hadoop would take the start of "run-03:00" for a scheme.
        location = HadoopLocation(spark, os.path.join(".", local), options)
        if not location.uri.startswith("file:"):
            return location
    return LocalLocation(local)


class HadoopLocation(Location):
    opens_anywhere = False

    def __init__(
        self, spark: SparkSession, path: str, options: Mapping[str, str] | None = None
    ) -> None:
        session: Any = spark
        self._jvm, self._uri = session._jvm, path
        self._new_path = self._jvm.org.apache.hadoop.fs.Path
        with self._failing_as_os_error():
            self._conf = session._jsparkSession.sessionState().newHadoopConf()
            for key, value in (options or {}).items():
                self._conf.set(key, value)
            given = self._new_path(path)
            self._fs = given.getFileSystem(self._conf)
            self._path = self._fs.makeQualified(given)
        self._uri = self._path.toString()

    def __getstate__(self) -> dict[str, str]:
        """A task has no JVM to ask, so its copy can only be named."""
        return {"_uri": self._uri}

    def __copy__(self) -> Self:
        other = object.__new__(type(self))
        other.__dict__.update(self.__dict__)
        return other

    def __str__(self) -> str:
        return without_credentials(self._uri)

    @property
    def uri(self) -> str:
        return self._uri

    @property
    def parent(self) -> Self:
        return self._at(self._path.getParent() or self._path)

    def __truediv__(self, name: str) -> Self:
        with self._failing_as_os_error():
            return self._at(self._new_path(f"{self._uri.rstrip('/')}/{name}"))

    def exists(self) -> bool:
        with self._failing_as_os_error():
            return bool(self._fs.exists(self._path))

    def is_folder(self) -> bool:
        with suppress(FileNotFoundError), self._failing_as_os_error():
            return bool(self._fs.getFileStatus(self._path).isDirectory())
        return False

    def files(self) -> dict[str, int]:
        sizes: dict[str, int] = {}
        for status in self._statuses():
            name = status.getPath().getName()
            if status.isDirectory():
                sizes |= {f"{name}/{path}": size for path, size in (self / name).files().items()}
            else:
                sizes[name] = status.getLen()
        return sizes

    def children(self) -> list[str]:
        return sorted(status.getPath().getName() for status in self._statuses())

    def entries(self) -> list[Entry]:
        return self._entries(statuses) if len(statuses := self._statuses()) else []

    def entry(self) -> Entry | None:
        with suppress(FileNotFoundError), self._failing_as_os_error():
            return _entry(self._fs.getFileStatus(self._path))
        return None

    def open(self) -> IO[bytes]:
        with self._failing_as_os_error():
            size = self._fs.getFileStatus(self._path).getLen()
            # A trip to the JVM can take 40 ms.
            return io.BufferedReader(_Stream(self, self._fs.open(self._path), size), 1 << 18)

    def read(self) -> bytes:
        with self._scratch() as file:
            self._copy(self._fs.open(self._path), self._jvm.java.io.FileOutputStream(str(file)))
            return file.read_bytes()

    def write(self, data: bytes) -> None:
        with self._scratch() as file:
            file.write_bytes(data)
            self._copy(self._jvm.java.io.FileInputStream(str(file)), self._fs.create(self._path))

    def move_to(self, target: Self) -> None:
        with self._failing_as_os_error():
            self._fs.mkdirs(target._path.getParent())
            if not self._fs.rename(self._path, target._path):
                raise OSError(f"{self} can't be moved to {target}")

    def delete(self) -> None:
        with self._failing_as_os_error():
            if not self._fs.delete(self._path, True) and self.exists():
                raise OSError(f"{self} can't be deleted")

    def delete_if_empty(self) -> None:
        with suppress(OSError), self._failing_as_os_error():
            if self.is_folder() and not self.children():
                self._fs.delete(self._path, False)

    def _at(self, path: Any) -> Self:
        other = copy.copy(self)
        other._path, other._uri = path, path.toString()
        return other

    def _statuses(self) -> Any:
        with suppress(FileNotFoundError), self._failing_as_os_error():
            return self._fs.listStatus(self._path) if self.is_folder() else []
        return []

    def _entries(self, statuses: Any) -> list[Entry]:
        """From one string, since asking for each field is six trips to the JVM for every file."""
        found = _STATUS.findall(self._jvm.scala.Predef.genericWrapArray(statuses).mkString("\n"))
        if len(found) != len(statuses):  # A file system may describe its files in its own way.
            return list(map(_entry, statuses))
        return [
            Entry(name, is_folder == "true", int(size or 0), int(modified) / 1000)
            for name, is_folder, size, modified in found
        ]

    def _copy(self, source: Any, target: Any) -> None:
        """Closes both streams."""
        self._jvm.org.apache.hadoop.io.IOUtils.copyBytes(source, target, self._conf)

    @contextmanager
    def _scratch(self) -> Iterator[Path]:
        """A file on the driver, since py4j is slow with large byte arrays."""
        with tempfile.TemporaryDirectory() as folder, self._failing_as_os_error():
            yield Path(folder, "data")

    @contextmanager
    def _failing_as_os_error(self) -> Iterator[None]:
        try:
            yield
        except (Py4JError, PySparkException) as error:
            thrown = getattr(error, "java_exception", None)
            cause = without_credentials(thrown.toString() if thrown else str(error))
            # The local file system calls a file that it may not open "not found".
            is_missing = "FileNotFoundException" in cause and "Permission denied" not in cause
            raise (FileNotFoundError if is_missing else OSError)(f"{self}: {cause}") from None


def _entry(status: Any) -> Entry:
    name, modified = status.getPath().getName(), status.getModificationTime() / 1000
    return Entry(name, status.isDirectory(), status.getLen(), modified)


class _Stream(io.RawIOBase):
    def __init__(self, file: HadoopLocation, stream: Any, size: int) -> None:
        self._file, self._stream, self._size, self._position = file, stream, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._size:
            return 0
        with self._file._failing_as_os_error():
            self._stream.seek(self._position)
            data = self._stream.readNBytes(len(buffer))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def close(self) -> None:
        if not self.closed:
            super().close()
            self._stream.close()
