"""Locations on any of Hadoop's file systems, through the driver's JVM."""

import copy
import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from lda_spark.credentials import without_credentials
from lda_spark.engines.spark.session import require_classic
from lda_spark.store.locations import LocalLocation, Location, local_path


def locate(path: str, spark: SparkSession) -> Location:
    """A path without a scheme is on Spark's default file system."""
    require_classic(spark)
    local = local_path(path)
    if local is None:
        return HadoopLocation(spark, path)
    if not path.startswith("file:"):
        # Without the dot, Hadoop would take the start of "run-03:00" for a scheme.
        location = HadoopLocation(spark, os.path.join(".", local))
        if not location.uri.startswith("file:"):
            return location
    return LocalLocation(local)


def hadoop_path_of(spark: SparkSession, path: str, options: Mapping[str, str]) -> tuple[Any, Any]:
    """Hadoop's Path, and the session's Configuration with the options added."""
    require_classic(spark)
    session: Any = spark
    configuration = session._jsparkSession.sessionState().newHadoopConf()
    for key, value in options.items():
        configuration.set(key, value)
    return session._jvm.org.apache.hadoop.fs.Path(path), configuration


class HadoopLocation(Location):
    def __init__(self, spark: SparkSession, path: str) -> None:
        session: Any = spark
        self._jvm, self._uri = session._jvm, path
        self._new_path = self._jvm.org.apache.hadoop.fs.Path
        with self._failing_as_os_error():
            given, self._conf = hadoop_path_of(spark, path, {})
            self._fs = given.getFileSystem(self._conf)
            self._path = self._fs.makeQualified(given)
        self._uri = self._path.toString()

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

    def _statuses(self) -> list[Any]:
        with suppress(FileNotFoundError), self._failing_as_os_error():
            return list(self._fs.listStatus(self._path)) if self.is_folder() else []
        return []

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
