"""What every format's reader is, and what it is made from."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import IO, Protocol

import pyarrow as pa

from lda_spark.formats.columns import essential_columns, holding
from lda_spark.formats.listing import InputFile
from lda_spark.formats.text_files import BadRow
from lda_spark.settings.source import ColumnSettings, SourceSettings
from lda_spark.store.locations import Location

BATCH_BYTES = 4_000_000


@dataclass(frozen=True)
class Chunk:
    """Some rows of one file."""

    numbers: Sequence[int]
    """Their places in the file, from 1."""

    columns: dict[str, pa.Array]
    """Those asked for that the file has."""


class Reader(Protocol):
    """It can be pickled."""

    @property
    def schema(self) -> pa.Schema: ...

    def read(
        self, raw: IO[bytes], file: InputFile, names: Sequence[str]
    ) -> Iterator[Chunk | BadRow]: ...


@dataclass
class Request:
    """The files that a reader is wanted for, and what the user said about them."""

    source: SourceSettings
    columns: ColumnSettings
    files: list[InputFile]
    locate: Callable[[str], Location]
    notes: list[str] = field(default_factory=list)

    @property
    def named(self) -> list[str]:
        """Whatever the flags may mean as a column."""
        columns = self.columns
        words = re.findall(r"`([^`]+)`|(\w+)", self.source.where or "")
        content = [columns.tokens_column] if columns.tokens_column else columns.text_column
        return [columns.id_column or "id", *content, *columns.keep_columns, *map("".join, words)]

    def used(self, names: Sequence[str]) -> list[str]:
        """Those of the names that the flags refer to."""
        both = [*essential_columns(self.columns, names), *holding(self.named, names)]
        return list(dict.fromkeys(both))


def in_groups[Value](
    rows: Iterable[tuple[int, Value] | BadRow], size_of: Callable[[Value], int]
) -> Iterator[tuple[list[int], list[Value]] | BadRow]:
    """The rows' numbers and values, about `BATCH_BYTES` at a time."""
    numbers: list[int] = []
    values: list[Value] = []
    size = 0
    for row in rows:
        if isinstance(row, BadRow):
            yield row
            continue
        numbers.append(row[0])
        values.append(row[1])
        size += size_of(row[1]) + 50
        if size > BATCH_BYTES:
            yield numbers, values
            numbers, values, size = [], [], 0
    if numbers:
        yield numbers, values
