"""An engine, and the tables that it reads and writes."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import Array
from lda_spark.formats.provenance import Provenance
from lda_spark.protocols.batches import Batches
from lda_spark.store.locations import Location
lazy from lda_spark.protocols.shards import Shards

type ColumnPath = tuple[str, ...]
"""A column's name, and then those of any fields within it. The empty path numbers the rows."""

FOREIGN_TYPE = b"foreign type"
"""In a field's metadata, the name of a type that the engine can't pass to Python."""


@dataclass(frozen=True)
class Resources:
    """They decide speed and refusals, never a result. Sizes are in bytes, and 0 if unknown."""

    slots: int
    """How many tasks run at once."""

    is_local: bool = True
    has_executors: bool = False
    result_size: int = 0
    python_per_task: int = 0


class Rows(ABC):
    """A table that isn't computed until it is used."""

    engine: Engine
    schema: pa.Schema

    @property
    @abstractmethod
    def provenance(self) -> Provenance: ...

    def input_files(self) -> Sequence[str]:
        return self.provenance.files

    @abstractmethod
    def select(self, columns: Mapping[str, ColumnPath]) -> Rows:
        """Under these names. The other columns are never read."""

    @abstractmethod
    def batches(self) -> Batches[pa.RecordBatch]: ...

    @abstractmethod
    def with_batches(self, batches: Batches[pa.RecordBatch], schema: pa.Schema) -> Rows:
        """A table of what was made of these rows. A column that keeps its name keeps its type."""

    @abstractmethod
    def head(self, count: int) -> pa.Table: ...

    @abstractmethod
    def write(self, folder: Location) -> None:
        """As Parquet files whose names start with `part-`: at least one."""

    @abstractmethod
    def to_arrow(self) -> pa.Table: ...

    @abstractmethod
    def to_native(self) -> Any:
        """A lazy DataFrame of the engine's session, or else an Arrow table."""


class Engine(ABC):
    @property
    @abstractmethod
    def resources(self) -> Resources: ...

    @abstractmethod
    def from_arrow(self, table: pa.Table) -> Rows: ...

    @abstractmethod
    def range(self, count: int, per_partition: int) -> Rows:
        """The numbers from 0 as the column `id`, with at most so many in a partition."""

    @abstractmethod
    def read_table(self, files: Sequence[Location]) -> Rows:
        """Parquet files that an engine wrote."""

    @abstractmethod
    def shards(self, bags: Batches[Bags], word_cells: Array, count: int) -> Shards:
        """`word_cells` bounds each word's non-zero counts."""

    @abstractmethod
    def sees(self, file: Location) -> bool:
        """Whether every task finds the file."""


def selected_schema(schema: pa.Schema, columns: Mapping[str, ColumnPath]) -> pa.Schema:
    return pa.schema({name: type_at(schema, path) for name, path in columns.items()})


def type_at(schema: pa.Schema, path: ColumnPath) -> pa.DataType:
    """A field of a list's structs is a list."""
    if not path:
        return pa.int64()
    return values_at(schema.empty_table().column(path[0]).combine_chunks(), path[1:]).type


def values_at(column: pa.Array, fields: Sequence[str]) -> pa.Array:
    if not fields:
        return column
    if pa.types.is_list(column.type):
        offsets = pa.array(column.offsets.to_numpy())
        return pa.ListArray.from_arrays(
            offsets, values_at(column.values, fields), mask=column.is_null()
        )
    return values_at(column.flatten()[column.type.get_field_index(fields[0])], fields[1:])
