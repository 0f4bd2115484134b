"""Arrow's types as Spark has them, so that every engine gives the same tables."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

_WIDER = {
    pa.large_string(): pa.string(),
    pa.string_view(): pa.string(),
    pa.large_binary(): pa.binary(),
    pa.binary_view(): pa.binary(),
    pa.uint8(): pa.int16(),
    pa.uint16(): pa.int32(),
    pa.uint32(): pa.int64(),
    pa.uint64(): pa.decimal128(20, 0),
    pa.float16(): pa.float32(),
    pa.date64(): pa.date32(),
}
_LISTS = pa.ListType | pa.LargeListType | pa.FixedSizeListType | pa.ListViewType


def as_spark_types(schema: pa.Schema) -> pa.Schema:
    """Nullable, and without metadata."""
    return pa.schema([(field.name, _spark_type(field.type)) for field in schema])


def cast(column: pa.Array, kind: pa.DataType) -> pa.Array:
    """Nanoseconds are cut to microseconds, where Arrow's own cast would refuse."""
    if column.type == kind:
        return column
    return column.cast(kind, safe="[ns" not in str(column.type))


def string_array(values: Sequence[str | None]) -> pa.Array:
    """`pa.array` would import pandas, which takes longer than reading a small file."""
    encoded = [(value or "").encode() for value in values]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    valid = np.packbits(np.array([value is not None for value in values], bool), bitorder="little")
    buffers = [pa.py_buffer(part) for part in (valid, offsets, b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(values), buffers)


def _spark_type(kind: pa.DataType) -> pa.DataType:
    if isinstance(kind, pa.BaseExtensionType):
        return _spark_type(kind.storage_type)
    if pa.types.is_dictionary(kind):
        return _spark_type(kind.value_type)
    if pa.types.is_timestamp(kind):
        return pa.timestamp("us", kind.tz and "UTC")
    if pa.types.is_duration(kind):
        return pa.duration("us")
    if pa.types.is_fixed_size_binary(kind):
        return pa.binary()
    if pa.types.is_decimal(kind) and kind.precision <= 38:
        return pa.decimal128(kind.precision, kind.scale)
    if pa.types.is_map(kind):
        return pa.map_(_spark_type(kind.key_type), _spark_type(kind.item_type))
    if isinstance(kind, _LISTS | pa.LargeListViewType):
        return pa.list_(pa.field("element", _spark_type(kind.value_type)))
    if pa.types.is_struct(kind):
        return pa.struct([(field.name, _spark_type(field.type)) for field in kind])
    return _WIDER.get(kind, kind)
