"""Small tables as Parquet bytes."""

import pyarrow as pa
import pyarrow.parquet as pq


def parquet_bytes(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, write_page_checksum=True, store_schema=False)
    return sink.getvalue().to_pybytes()  # type: ignore[no-any-return]


def parquet_table(data: bytes) -> pa.Table:
    # Arrow's threads may let go of their input while Python exits, which aborts the process if
    # Python owns that memory. So they get a copy.
    copy = pa.BufferOutputStream()
    copy.write(data)
    return pq.ParquetFile(copy.getvalue(), page_checksum_verification=True).read()
