"""Locations on any of Hadoop's file systems, through the driver's JVM."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from py4j.protocol import Py4JJavaError
from pyspark.sql import SparkSession

from lda_spark.corpus.sources import without_credentials
from lda_spark.store.locations import LocalLocation, Location, local_path


def locate(path: str, spark: SparkSession) -> Location:
    """A path without a scheme is on Spark's default file system."""
    location = HadoopLocation(spark, path)
    return LocalLocation(local_path(path) or path) if location.uri.startswith("file:") else location


class HadoopLocation(Location):
    def __init__(self, spark: SparkSession, path: str) -> None:
        session: Any = spark
        self._spark, self._fs_package = spark, session._jvm.org.apache.hadoop.fs
        self._shown = without_credentials(path)
        with self._failing_as_os_error():
            given = self._fs_package.Path(path)
            self._fs = given.getFileSystem(session._jsparkSession.sessionState().newHadoopConf())
            self._path = self._fs.makeQualified(given)

    def __str__(self) -> str:
        return self._shown

    @property
    def uri(self) -> str:
        return str(self._path.toString())

    def __truediv__(self, name: str) -> Self:
        return type(self)(self._spark, f"{self.uri.rstrip('/')}/{name}")

    def exists(self) -> bool:
        with self._failing_as_os_error():
            return bool(self._fs.exists(self._path))

    def is_folder(self) -> bool:
        with self._failing_as_os_error():
            return bool(self._fs.isDirectory(self._path))

    def files(self) -> dict[str, int]:
        sizes = {}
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
        with self._scratch() as (file, scratch):
            self._fs.copyToLocalFile(False, self._path, scratch, True)
            return file.read_bytes()

    def write(self, data: bytes) -> None:
        with self._scratch() as (file, scratch):
            file.write_bytes(data)
            self._fs.copyFromLocalFile(False, True, scratch, self._path)

    def move_to(self, target: Self) -> None:
        with self._failing_as_os_error():
            self._fs.mkdirs(target._path.getParent())
            if not self.exists():
                raise FileNotFoundError(str(self))
            self._fs.delete(target._path, False)
            if not self._fs.rename(self._path, target._path):
                raise OSError(f"{self} can't be moved to {target}")

    def delete(self) -> None:
        with self._failing_as_os_error():
            self._fs.delete(self._path, True)

    def _statuses(self) -> list[Any]:
        with self._failing_as_os_error():
            return list(self._fs.listStatus(self._path)) if self.is_folder() else []

    @contextmanager
    def _scratch(self) -> Iterator[tuple[Path, Any]]:
        """A file on the driver, since py4j is slow with large byte arrays."""
        with tempfile.TemporaryDirectory() as folder, self._failing_as_os_error():
            yield Path(folder, "data"), self._fs_package.Path(f"file://{folder}/data")

    @contextmanager
    def _failing_as_os_error(self) -> Iterator[None]:
        try:
            yield
        except Py4JJavaError as error:
            cause = without_credentials(error.java_exception.toString())
            kind = FileNotFoundError if "FileNotFoundException" in cause else OSError
            raise kind(f"{self}: {cause}") from None
