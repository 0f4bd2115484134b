"""A file's bytes as lines of text, and what a parser makes of them."""

import bz2
import codecs
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO, Any, TextIO

import pyarrow as pa

from lda_spark.text.tokenizer import MAX_DOCUMENT_LENGTH

DAMAGED = (OSError, EOFError, UnicodeError, zlib.error, lzma.LZMAError)
"""What reading a cut-off or mislabelled file raises."""

DECOMPRESSORS: dict[str, Callable[[Any], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": lambda raw: pa.input_stream(raw, compression="zstd"),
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


class BadFile(Exception):
    """A fault that leaves the rest of a file unreadable. The message follows the file's name."""


Row = tuple[int, Sequence[Any]]
"""A row's number in its file, from 1, and its values."""

Parser = Callable[[TextIO], Iterator[Row | BadRow]]

NOT_DECODED = (
    "has bytes that aren't valid in this encoding. Name the file's encoding with --encoding, "
    "such as windows-1252, GB18030 or UTF-16"
)


def open_text(raw: IO[bytes], name: str, encoding: str) -> TextIO:
    """Decompressed by the name's ending, decoded, and with every line ending in a line feed."""
    if decompress := DECOMPRESSORS.get(PurePosixPath(name).suffix.lower()):
        raw = decompress(raw)
    if is_utf8(encoding):
        encoding = "utf-8-sig"
    return io.TextIOWrapper(raw, encoding, _MARK_UNDECODED)


def is_utf8(encoding: str) -> bool:
    return codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")


def parse_lines(text: TextIO) -> Iterator[Row | BadRow]:
    for number, line in enumerate(text, 1):
        yield BadRow(number, NOT_DECODED) if UNDECODED in line else (number, [line.rstrip("\n")])


def parse_whole(text: TextIO) -> Iterator[Row | BadRow]:
    content = text.read(MAX_DOCUMENT_LENGTH + 1)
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
