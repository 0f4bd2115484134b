"""The small file interface that the store is written over, and its local form."""

import errno
import io
import os
import re
import shutil
import stat
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import IO, ClassVar, NamedTuple, Self


class Entry(NamedTuple):
    """Something in a folder."""

    name: str
    is_folder: bool
    size: int = 0
    modified: float = 0.0
    """In seconds since 1970."""

    is_link: bool = False


class Location(ABC):
    """A file or a folder. `str()` gives a path fit to show. Failures are `OSError`s."""

    replaces_in_one_step: ClassVar[bool] = False
    """Whether `move_to` atomically replaces a file."""

    opens_anywhere: ClassVar[bool] = True
    """Whether it can be pickled, and opened by a task."""

    @property
    @abstractmethod
    def uri(self) -> str:
        """For Spark to write to."""

    @property
    def pattern(self) -> str:
        """For Spark to read, which takes every path for a glob."""
        return re.sub(r"([][{}*?\\])", r"\\\1", self.uri)

    @property
    def name(self) -> str:
        return self.uri.rpartition("/")[2]

    @property
    @abstractmethod
    def parent(self) -> Self: ...

    @abstractmethod
    def __truediv__(self, name: str) -> Self: ...

    @abstractmethod
    def exists(self) -> bool: ...

    @abstractmethod
    def is_folder(self) -> bool: ...

    @abstractmethod
    def files(self) -> dict[str, int]:
        """The size of every file below this folder, by relative path."""

    @abstractmethod
    def children(self) -> list[str]:
        """The names directly in this folder, or none if it is missing."""

    @abstractmethod
    def entries(self) -> list[Entry]:
        """What is directly in this folder, in any order. Nothing if it is missing."""

    @abstractmethod
    def entry(self) -> Entry | None:
        """As its folder would list it."""

    def resolved(self) -> Self:
        """With every link followed."""
        return self

    @abstractmethod
    def read(self) -> bytes: ...

    def open(self) -> IO[bytes]:
        """For reading. It can seek."""
        return io.BytesIO(self.read())

    @abstractmethod
    def write(self, data: bytes) -> None:
        """Makes the folders above it. A reader may see the file half written."""

    @abstractmethod
    def move_to(self, target: Self) -> None:
        """Move this file to a free name. `whole_files` replaces a file."""

    @abstractmethod
    def delete(self) -> None:
        """With all that is in it. A missing one is no error."""

    @abstractmethod
    def delete_if_empty(self) -> None:
        """Never fails, and never takes a file with it."""


def local_path(path: str) -> str | None:
    """The path on this machine, unless it is a URI of another file system."""
    if path.startswith("file:"):
        return re.sub(r"^file:(//)?", "", path)
    return None if re.match(r"[A-Za-z][\w+.-]+:/", path) else os.path.expanduser(path)


class LocalLocation(Location):
    replaces_in_one_step = True

    def __init__(self, path: str | Path) -> None:
        self.path = Path(os.path.abspath(path))

    def __str__(self) -> str:
        return str(self.path)

    @property
    def uri(self) -> str:
        # Hadoop takes the path as it stands, without percent-decoding.
        return f"file://{self.path}"

    @property
    def parent(self) -> Self:
        return type(self)(self.path.parent)

    def __truediv__(self, name: str) -> Self:
        return type(self)(self.path / name)

    def exists(self) -> bool:
        return self._mode() is not None

    def is_folder(self) -> bool:
        return stat.S_ISDIR(self._mode() or 0)

    def files(self) -> dict[str, int]:
        sizes = {}
        for folder, _, names in os.walk(self.path, onerror=_raise_unless_absent):
            for path in (Path(folder, name) for name in names):
                with suppress(FileNotFoundError):  # Another run has just deleted it.
                    sizes[path.relative_to(self.path).as_posix()] = path.stat().st_size
        return sizes

    def children(self) -> list[str]:
        return sorted(os.listdir(self.path)) if self.is_folder() else []

    def entries(self) -> list[Entry]:
        return list(filter(None, (_entry(f"{self.path}/{name}") for name in self.children())))

    def entry(self) -> Entry | None:
        return _entry(str(self.path))

    def resolved(self) -> Self:
        return type(self)(os.path.realpath(self.path))

    def read(self) -> bytes:
        return self.path.read_bytes()

    def open(self) -> IO[bytes]:
        return self.path.open("rb")

    def write(self, data: bytes) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self.path.write_bytes(data)
            _flush(self.path)
        except OSError as error:
            error.filename = str(self.path)  # A full disk's error has none.
            raise

    def move_to(self, target: Self) -> None:
        target.path.parent.mkdir(parents=True, exist_ok=True)
        _flush(self.path)
        self.path.replace(target.path)
        _flush(target.path.parent)

    def delete(self) -> None:
        if self.is_folder():
            shutil.rmtree(self.path, ignore_errors=True)
        else:
            self.path.unlink(missing_ok=True)

    def delete_if_empty(self) -> None:
        with suppress(OSError):
            self.path.rmdir()

    def _mode(self) -> int | None:
        """`Path.exists` and `is_dir` would take an I/O error for absence."""
        try:
            return self.path.stat().st_mode
        except OSError as error:
            _raise_unless_absent(error)
            return None


def _entry(path: str) -> Entry | None:
    try:
        status = os.lstat(path)
    except OSError as error:
        _raise_unless_absent(error)
        return None
    if is_link := stat.S_ISLNK(status.st_mode):
        with suppress(OSError):  # A link to nothing stands for itself.
            status = os.stat(path)
    name, is_folder = os.path.basename(path), stat.S_ISDIR(status.st_mode)
    return Entry(name, is_folder, status.st_size, status.st_mtime, is_link)


def _raise_unless_absent(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError | NotADirectoryError):
        raise error


def _flush(path: Path) -> None:
    """So that a commit outlasts a power cut."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # Some mounts have no such thing.
            raise
    finally:
        os.close(descriptor)
