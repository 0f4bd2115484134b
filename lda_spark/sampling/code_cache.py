"""Keeping compiled kernels on disk, each in a file that is named after all that it depends on.

numba's own cache watches only the kernel's file, not those of its steps. It also numbers its files
and lists one before writing it, so a worker that starts beside another may load the wrong code.
"""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile

# Read on import, since an upgrade may replace the files under a running process.
_FILES = [
    file
    for package in ("arrays", "sampling")
    for file in sorted((Path(__file__).parents[1] / package).glob("*.py"))
]
_SOURCES = hashlib.sha256(b"".join(map(Path.read_bytes, _FILES))).hexdigest()


class _NamedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """A key has the argument types, the CPU, the bytecode and the closure's constants."""

    def load(self, key: Any) -> Any:
        with suppress(OSError):
            return self._load_data(self._name_of(key))
        return None

    def save(self, key: Any, data: Any) -> None:
        self._save_data(self._name_of(key), data)

    def _name_of(self, key: Any) -> str:
        depends_on = repr((key, _SOURCES, numba.__version__)).encode()
        stem = self._index_name.removesuffix(".nbi")
        return f"{stem}.{hashlib.sha256(depends_on).hexdigest()[:20]}.nbc"


class CodeCache(FunctionCache):  # type: ignore[misc]
    """Raises a `RuntimeError` if no folder is writable."""

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self._cache_file = _NamedFiles(self._cache_path, self._impl.filename_base, None)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Without importing all that only the compiler needs, which takes a third of a second."""
        return self._load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # A full disk costs only the next compilation.
            super().save_overload(signature, compiled)
