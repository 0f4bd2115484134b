"""Parquet and ORC."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import IO
from uuid import UUID

import pyarrow as pa
import pyarrow.parquet as pq

from lda_spark.formats.columns import essential_columns, holding, lacks_ids
from lda_spark.formats.listing import InputFile
from lda_spark.formats.readers import BATCH_BYTES, Chunk, Request
from lda_spark.formats.text_files import BadFile, lacking, naming_faults, refuse_ids
from lda_spark.formats.types import as_spark_types, cast, string_array

_MOST_ROWS_AT_ONCE = 1024
_FILES_TO_FIND_A_TYPE = 100


class _Parquet:
    def __init__(self, raw: IO[bytes]) -> None:
        # Without a buffer, Arrow loads a whole row group's column at once.
        self._file = pq.ParquetFile(
            raw, coerce_int96_timestamp_unit="us", buffer_size=1 << 20, pre_buffer=False
        )

    @property
    def schema(self) -> pa.Schema:
        instants = {leaf.path for leaf in self._file.schema if leaf.physical_type == "INT96"}
        return pa.schema(
            field.with_type(pa.timestamp("us", "UTC")) if field.name in instants else field
            for field in self._file.schema_arrow
        )

    def batches(self, names: list[str], file: InputFile) -> tuple[int, Iterator[pa.RecordBatch]]:
        """How many rows precede the file's span, and those in it."""
        metadata, count = self._file.metadata, self._file.num_row_groups
        size = _rows_at_once(metadata.num_rows, self.decoded_bytes(names))
        groups = [n for n in range(count) if not file.span or n * file.size // count in file.span]
        if not groups:
            return 0, iter(())
        before = sum(metadata.row_group(index).num_rows for index in range(groups[0]))
        return before, self._file.iter_batches(size, groups, names, use_threads=False)

    def decoded_bytes(self, names: Sequence[str]) -> int:
        """From the first rows too, since a dictionary stores a repeated text once."""
        metadata = self._file.metadata
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        chunks = (group.column(index) for group in groups for index in range(group.num_columns))
        paths = tuple(f"{name}." for name in names)
        stored = sum(
            chunk.total_uncompressed_size
            for chunk in chunks
            if f"{chunk.path_in_schema}.".startswith(paths)
        )
        first = next(self._file.iter_batches(64, columns=names, use_threads=False), None)
        return int(max(stored, first.nbytes * metadata.num_rows // len(first) if first else 0))


class _Orc:
    def __init__(self, raw: IO[bytes]) -> None:
        from pyarrow import orc

        self._file = orc.ORCFile(raw)

    @property
    def schema(self) -> pa.Schema:
        """ORC holds every time in nanoseconds, and Spark takes each for an instant."""
        return pa.schema(
            field.with_type(pa.timestamp("us", "UTC"))
            if pa.types.is_timestamp(field.type)
            else field
            for field in self._file.schema
        )

    def batches(self, names: list[str], file: InputFile) -> tuple[int, Iterator[pa.RecordBatch]]:
        return 0, self._batches(_rows_at_once(self._file.nrows, self.decoded_bytes(names)), names)

    def _batches(self, size: int, names: Sequence[str]) -> Iterator[pa.RecordBatch]:
        # By place, since a dot in a name would be taken for a struct's field.
        places = list(map(self._file.schema.get_field_index, names))
        yield from self._file.iter_batches(size, columns=places)

    def decoded_bytes(self, names: Sequence[str]) -> int:
        first = next(self._batches(64, names), None)
        return int(first.nbytes * self._file.nrows // len(first)) if first else 0


def _rows_at_once(rows: int, size: int) -> int:
    return min(max(1, BATCH_BYTES * rows // max(1, size)), _MOST_ROWS_AT_ONCE)


_FILES: dict[str, type[_Parquet | _Orc]] = {"parquet": _Parquet, "orc": _Orc}


@dataclass(frozen=True)
class ColumnarReader:
    format: str
    stored: pa.Schema
    """The types in the files."""

    schema: pa.Schema
    essential: Sequence[str]
    makes_ids: bool

    def read(self, raw: IO[bytes], file: InputFile, names: Sequence[str]) -> Iterator[Chunk]:
        opened = _FILES[self.format](raw)
        own = self._own_names(opened.schema, file)
        present = {name: own[name] for name in names if name in own}
        before, batches = opened.batches(list(present.values()), file)
        for batch in batches:
            columns = {name: self._typed(name, batch[stored]) for name, stored in present.items()}
            yield Chunk(range(before + 1, before + 1 + len(batch)), columns)
            before += len(batch)

    def can_share(self, file: InputFile) -> bool:
        """Whether a task can find its own rows, and their numbers, without reading the rest."""
        return self.format == "parquet" and file.location.opens_anywhere

    def is_alike(self, file: InputFile, names: Sequence[str]) -> bool:
        """Whether its columns have the first file's types. It is refused if it lacks the text."""
        stored = _stored_schema(self.format, file)
        with naming_faults(file.location):
            own = self._own_names(stored, file)
        pairs = ((self.stored.field(name), stored.field(own[name])) for name in own.keys() & names)
        return all(first.type == this.type for first, this in pairs)

    def decoded_bytes(self, raw: IO[bytes], file: InputFile, names: Sequence[str]) -> int:
        opened = _FILES[self.format](raw)
        own = self._own_names(opened.schema, file)
        return opened.decoded_bytes([own[name] for name in names if name in own])

    def _own_names(self, stored: pa.Schema, file: InputFile) -> dict[str, str]:
        """What this file calls each column that it has. Case doesn't count, as in Spark."""
        exact, lowered = set(stored.names), {name.lower(): name for name in stored.names}
        own = {
            name: name if name in exact else lowered[name.lower()]
            for name in self.schema.names
            if name.lower() in lowered
        }
        if self.makes_ids and not file.in_table:
            refuse_ids(stored.names)
        for name in self.essential:
            if name not in own and name not in file.partitions and not file.in_table:
                raise lacking(name, stored.names)
        return own

    def _typed(self, name: str, column: pa.Array) -> pa.Array:
        kind = self.schema.field(name).type
        if column.null_count == len(column):
            return pa.nulls(len(column), kind)
        if column.type == pa.uuid() and kind == pa.string():
            values = column.storage.to_pylist()
            return string_array([value and str(UUID(bytes=value)) for value in values])
        first = self.stored.field(name).type
        try:
            if _family(column.type) == _family(first):
                return cast(column, kind)
        except pa.ArrowInvalid, pa.ArrowNotImplementedError:
            pass
        raise BadFile(
            f"holds the column {name!r} as {column.type}, where another file has {first}. "
            "Give the files the same columns, or narrow --input"
        )


def columnar_reader(request: Request, name: str, table: pa.Schema | None = None) -> ColumnarReader:
    """With the columns of the table, or else of the first file."""
    stored = _first_schema(request, name) if table is None else table
    used = request.used(stored.names)
    distinct = {key.lower(): key for key in [*reversed(stored.names), *used]}.values()
    stored = pa.schema({field.name: field.type for field in stored if field.name in distinct})
    ids = holding([request.columns.id_column or "id"], stored.names)

    def is_text(field: pa.Field) -> bool:
        """Spark has no UUID, and would round an id in nanoseconds."""
        is_nanos = pa.types.is_timestamp(field.type) and field.type.unit == "ns"
        return field.type in (pa.uuid(), pa.null()) or (is_nanos and field.name in ids)

    fields = (field.with_type(pa.string()) if is_text(field) else field for field in stored)
    essential = essential_columns(request.columns, stored.names)
    makes_ids = lacks_ids(request.columns, stored.names)
    return ColumnarReader(name, stored, as_spark_types(pa.schema(fields)), essential, makes_ids)


def _first_schema(request: Request, name: str) -> pa.Schema:
    """A column that is all null in the first file takes its type from a later one."""
    merges = request.source.lowered_options.get("mergeschema", "").lower() == "true"
    types: dict[str, pa.DataType] = {}
    for file in request.files if merges else request.files[:_FILES_TO_FIND_A_TYPE]:
        is_first = not types
        for field in _stored_schema(name, file):
            is_unknown = field.name in types and "null" in str(types[field.name])
            if is_unknown or (field.name not in types and (merges or is_first)):
                types[field.name] = field.type
        if not merges and all("null" not in str(types[key]) for key in request.used(list(types))):
            break
    # Files that come later are checked as they are read, but only for the first one's columns.
    others = [key for key in _stored_schema(name, request.files[-1]).names if key not in types]
    for key in essential_columns(request.columns, [*types, *others]):
        if key.lower() not in map(str.lower, types):
            with naming_faults(request.files[0].location):
                raise lacking(key, list(types))
    return pa.schema(types)


def _stored_schema(name: str, file: InputFile) -> pa.Schema:
    with naming_faults(file.location), file.location.open() as raw:
        return _FILES[name](raw).schema


def _family(kind: pa.DataType) -> str:
    """Types of one family differ only in width or layout."""
    plain = as_spark_types(pa.schema({"": kind})).types[0]
    if pa.types.is_integer(plain) or pa.types.is_decimal(plain):
        return "integer"
    names = {"binary": "string", "double": "float"}
    name = re.split(r"\W", str(plain))[0]
    return names.get(name, name)
