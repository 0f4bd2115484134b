"""Tables as Parquet: small ones as bytes, and large ones as a stream of batches."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count

import pyarrow as pa
import pyarrow.parquet as pq

from lda_spark.store.locations import Location

_OPTIONS = {"write_page_checksum": True, "store_schema": False}
_FILE_BYTES = 64_000_000


def parquet_bytes(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    # Such a table is read whole, and comparing its words for a minimum is most of the writing.
    pq.write_table(table, sink, write_statistics=False, **_OPTIONS)
    return sink.getvalue().to_pybytes()  # type: ignore[no-any-return]


def parquet_table(data: bytes) -> pa.Table:
    # Arrow's threads may let go of their input while Python exits, which aborts the process if
    # Python owns that memory. So they get a copy.
    copy = pa.BufferOutputStream()
    copy.write(data)
    return pq.ParquetFile(copy.getvalue(), page_checksum_verification=True).read()


def has_sound_pages(data: bytes) -> bool:
    try:
        file = pq.ParquetFile(pa.BufferReader(data), page_checksum_verification=True)
        return sum(map(len, file.iter_batches(1024, use_threads=False))) == int(
            file.metadata.num_rows
        )
    except OSError, ValueError, pa.ArrowException:
        return False


def parquet_schema(file: Location) -> pa.Schema:
    with file.open() as opened:
        return pq.read_schema(opened).remove_metadata()


def parquet_batches(file: Location, names: Sequence[str] | None = None) -> Iterator[pa.RecordBatch]:
    """A row group at a time."""
    with file.open() as opened:
        parquet = pq.ParquetFile(opened, page_checksum_verification=True, pre_buffer=False)
        for group in range(parquet.num_row_groups):
            table = parquet.read_row_group(group, names, use_threads=False)
            yield from table.replace_schema_metadata().to_batches()


def write_parts(
    batches: Iterable[pa.RecordBatch], schema: pa.Schema, folder: Location, prefix: str
) -> None:
    """As files of a bounded size: at least one."""
    rest = iter(batches)
    first = next(rest, None)
    # A dictionary only slows a list of weights down.
    flat = [field.name for field in schema if not pa.types.is_nested(field.type)]
    repeating = [*flat, "tokens.list.element"]
    for number in count():
        sink = pa.BufferOutputStream()
        with pq.ParquetWriter(sink, schema, use_dictionary=repeating, **_OPTIONS) as writer:
            while first is not None and sink.tell() < _FILE_BYTES:
                writer.write_batch(first)
                first = next(rest, None)
        (folder / f"{prefix}-{number:05d}.parquet").write(sink.getvalue().to_pybytes())
        if first is None:
            return


def in_slices[Table: (pa.Table, pa.RecordBatch)](
    tables: Iterable[Table], size: int
) -> Iterator[Table]:
    """Of about so many bytes at most, and none empty."""
    for table in tables:
        step = max(1, -(-len(table) // (1 + table.nbytes // size)))
        for start in range(0, len(table), step):
            yield table.slice(start, step)
