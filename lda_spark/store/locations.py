"""The small file interface that the store is written over, and its local form."""

import os
import re
import shutil
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Self


class Location(ABC):
    """A file or a folder. `str()` gives a path fit to show. Failures are `OSError`s."""

    @property
    @abstractmethod
    def uri(self) -> str:
        """For Spark to write to."""

    @property
    def pattern(self) -> str:
        """For Spark to read, which takes every path for a glob."""
        return re.sub(r"([][{}*?\\])", r"\\\1", self.uri)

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
    def read(self) -> bytes: ...

    @abstractmethod
    def write(self, data: bytes) -> None:
        """Makes the folders above it. A reader may see the file half written."""

    @abstractmethod
    def move_to(self, target: Self) -> None:
        """Move this file, in place of any at `target`."""

    @abstractmethod
    def delete(self) -> None:
        """With all that is in it. A missing one is no error."""


def local_path(path: str) -> str | None:
    """The path on this machine, unless it is a URI of another file system."""
    if path.startswith("file:"):
        return re.sub(r"^file:(//)?", "", path)
    return None if re.match(r"[A-Za-z][\w+.-]+:/", path) else os.path.expanduser(path)


class LocalLocation(Location):
    def __init__(self, path: str | Path) -> None:
        self.path = Path(os.path.abspath(path))

    def __str__(self) -> str:
        return str(self.path)

    @property
    def uri(self) -> str:
        # Hadoop takes the path as it stands, without percent-decoding.
        return f"file://{self.path}"

    def __truediv__(self, name: str) -> Self:
        return type(self)(self.path / name)

    def exists(self) -> bool:
        return self.path.exists()

    def is_folder(self) -> bool:
        return self.path.is_dir()

    def files(self) -> dict[str, int]:
        found = (path for path in self.path.rglob("*") if path.is_file())
        return {path.relative_to(self.path).as_posix(): path.stat().st_size for path in found}

    def children(self) -> list[str]:
        return sorted(os.listdir(self.path)) if self.is_folder() else []

    def read(self) -> bytes:
        return self.path.read_bytes()

    def write(self, data: bytes) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())

    def move_to(self, target: Self) -> None:
        target.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.replace(target.path)

    def delete(self) -> None:
        if self.is_folder():
            shutil.rmtree(self.path, ignore_errors=True)
        else:
            self.path.unlink(missing_ok=True)
