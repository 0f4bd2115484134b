"""Locations on S3, Google Cloud Storage and Azure, through `pyarrow.fs` and with no JVM."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Self
from urllib.parse import quote

import pyarrow as pa
from pyarrow import fs

from lda_spark.credentials import without_credentials
from lda_spark.store.locations import Entry, Location


class ObjectLocation(Location):
    """Credentials and endpoints come from the store's usual environment variables."""

    def __init__(self, uri: str) -> None:
        self._uri = uri.rstrip("/")
        # Like Hadoop, we take a path as it stands, where Arrow would decode it.
        scheme, _, rest = self._uri.partition("://")
        store, slash, key = rest.partition("/")
        with self._naming_failures():
            encoded = f"{scheme}://{store}{slash}{quote(key)}"
            self.filesystem, self.path = fs.FileSystem.from_uri(encoded)

    def __str__(self) -> str:
        return without_credentials(self._uri)

    @property
    def uri(self) -> str:
        return self._uri

    @property
    def parent(self) -> Self:
        if "/" not in self.path:
            return self
        return self._at(self._uri.rpartition("/")[0], self.path.rpartition("/")[0])

    def __truediv__(self, name: str) -> Self:
        return self._at(f"{self._uri}/{name}", f"{self.path}/{name}")

    def exists(self) -> bool:
        return bool(self._kind() != fs.FileType.NotFound)

    def is_folder(self) -> bool:
        return bool(self._kind() == fs.FileType.Directory)

    def files(self) -> dict[str, int]:
        entries = (entry for entry in self._listing(recursive=True) if entry.is_file)
        return {entry.path.removeprefix(f"{self.path}/"): entry.size for entry in entries}

    def children(self) -> list[str]:
        return sorted(entry.base_name for entry in self._listing(recursive=False))

    def entries(self) -> list[Entry]:
        return list(map(_entry, self._listing(recursive=False)))

    def entry(self) -> Entry | None:
        with self._naming_failures():
            found = self.filesystem.get_file_info(self.path)
        return None if found.type == fs.FileType.NotFound else _entry(found)

    def open(self) -> IO[bytes]:
        with self._naming_failures():
            return self.filesystem.open_input_file(self.path)  # type: ignore[no-any-return]

    def read(self) -> bytes:
        with self.open() as file, self._naming_failures():
            return file.read()

    def write(self, data: bytes) -> None:
        with self._naming_failures(), self.filesystem.open_output_stream(self.path, None) as file:
            file.write(data)

    def move_to(self, target: Self) -> None:
        if target.exists():
            raise FileExistsError(f"{self} can't be moved to {target}, which exists")
        # Not every store can move.
        with self._naming_failures():
            self.filesystem.copy_file(self.path, target.path)
        self.delete()

    def delete(self) -> None:
        is_folder = self.is_folder()
        with suppress(FileNotFoundError), self._naming_failures():
            (self.filesystem.delete_dir if is_folder else self.filesystem.delete_file)(self.path)

    def delete_if_empty(self) -> None:
        """An empty folder stays, since deleting one would take any file that has just come."""

    def _at(self, uri: str, path: str) -> Self:
        other = copy.copy(self)
        other._uri, other.path = uri, path
        return other

    def _kind(self) -> fs.FileType:
        with self._naming_failures():
            return self.filesystem.get_file_info(self.path).type

    def _listing(self, recursive: bool) -> list[fs.FileInfo]:
        selector = fs.FileSelector(self.path, allow_not_found=True, recursive=recursive)
        with self._naming_failures():
            return list(self.filesystem.get_file_info(selector))

    @contextmanager
    def _naming_failures(self) -> Iterator[None]:
        try:
            yield
        except (OSError, pa.ArrowException) as error:
            kind = FileNotFoundError if isinstance(error, FileNotFoundError) else OSError
            raise kind(f"{self}: {without_credentials(str(error))}") from None


def _entry(found: fs.FileInfo) -> Entry:
    return Entry(found.base_name, not found.is_file, found.size or 0, (found.mtime_ns or 0) / 1e9)
