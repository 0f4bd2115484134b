"""A file's bytes as lines of text, and what a parser makes of them."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from compression import zstd
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import IO, Any, TextIO

import pyarrow as pa

from lda_spark.errors import UserError
from lda_spark.formats.columns import listed, matching
from lda_spark.store.locations import Location
from lda_spark.text.tokenizer import MAX_DOCUMENT_LENGTH

_PIECE, _BYTES_PER_REQUEST = 1 << 16, 1 << 23
_DAMAGED = (OSError, EOFError, UnicodeError, zlib.error, lzma.LZMAError, zstd.ZstdError)
"""What reading a cut-off or mislabelled file raises."""

# Public dumps are packed with a window of 2 GB, which a decoder refuses unless it is told.
_ANY_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}

DECOMPRESSORS: dict[str, Callable[[Any], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": lambda raw: zstd.open(raw, options=_ANY_WINDOW),
}

# Bytes that don't decode become a lone surrogate, which no valid text holds. So the parser can
# name their row, or skip it.
UNDECODED = "\udfff"
_MARK_UNDECODED = "lda_spark.mark"
codecs.register_error(_MARK_UNDECODED, lambda error: (UNDECODED, getattr(error, "end", 0)))


@dataclass(frozen=True)
class BadRow:
    """A row that `--skip-bad-rows` may skip."""

    line: int
    problem: str
    unit: str = "line"


class BadFile(Exception):
    """A fault that leaves the rest of a file unreadable. The message follows the file's name."""


def lacking(column: str, names: Sequence[str]) -> BadFile:
    return BadFile(
        f"lacks the column {column!r}, which another file has. Its columns are {listed(names)}. "
        "Give the files the same columns, or narrow --input"
    )


def refuse_ids(names: Sequence[str]) -> None:
    """For a later file, if the first had no ids: its own would be lost in silence."""
    if ids := matching("id", names):
        raise BadFile(
            f"has the column {ids[0]!r}, which the first file lacks. "
            "Give the files the same columns, or narrow --input"
        )


Row = tuple[int, Sequence[Any]]
"""A row's number in its file, from 1, and its values."""

Parser = Callable[[TextIO], Iterator[Row | BadRow]]

NOT_DECODED = (
    "has bytes that aren't valid in this encoding. Name the file's encoding with --encoding, "
    "such as windows-1252, GB18030 or UTF-16"
)


@contextmanager
def naming_faults(file: Location | str) -> Iterator[None]:
    """Raise what goes wrong in reading as a `UserError` that starts with the file."""
    try:
        yield
    except BadFile as error:
        raise UserError(f"{file} {error}.") from None
    except MemoryError:
        raise
    except (*_DAMAGED, pa.ArrowException) as error:
        cause = str(getattr(error, "strerror", None) or error).removeprefix(f"{file}: ")
        raise UserError(f"{file} can't be read: {cause.strip().rstrip('.')}.") from None


def compression_of(name: str) -> str:
    """Such as ".gz", or nothing."""
    suffix = os.path.splitext(name)[1].lower()
    return suffix if suffix in DECOMPRESSORS else ""


def unpacked(raw: IO[bytes], name: str) -> IO[bytes]:
    return DECOMPRESSORS[suffix](raw) if (suffix := compression_of(name)) else raw


def reading_ahead(raw: IO[bytes]) -> IO[bytes]:
    """Each read of an object store's file is a request."""
    return _ReadAhead(raw, _BYTES_PER_REQUEST) if isinstance(raw, pa.NativeFile) else raw


class _ReadAhead(io.BufferedReader):
    def read1(self, size: int = -1) -> bytes:
        """A decoder calls this one, which would go around the buffer."""
        return self.read(size)


def open_text(raw: IO[bytes], name: str, encoding: str) -> TextIO:
    """Decompressed by the name's ending, decoded, and with every line ending in a line feed."""
    encoding = "utf-8-sig" if is_utf8(encoding) else encoding
    return io.TextIOWrapper(unpacked(reading_ahead(raw), name), encoding, _MARK_UNDECODED)


def is_utf8(encoding: str) -> bool:
    return codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")


def parse_lines(text: TextIO) -> Iterator[Row | BadRow]:
    for number, line in enumerate(text, 1):
        yield BadRow(number, NOT_DECODED) if UNDECODED in line else (number, [line.rstrip("\n")])


def parse_whole(text: TextIO) -> Iterator[Row | BadRow]:
    # Asking for the limit at once would reserve that much memory for every file.
    content = "".join(
        islice(iter(partial(text.read, _PIECE), ""), MAX_DOCUMENT_LENGTH // _PIECE + 1)
    )
    if UNDECODED in content:
        yield BadRow(content.count("\n", 0, content.index(UNDECODED)) + 1, NOT_DECODED)
    elif len(content) > MAX_DOCUMENT_LENGTH:
        yield BadRow(
            1,
            f"starts a document past the limit of {MAX_DOCUMENT_LENGTH:,} characters. "
            "For a document per line use --format lines",
        )
    else:
        yield 1, [content]
