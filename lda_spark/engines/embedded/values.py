"""Documents that are Python values, to Arrow and back."""

import sys
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from lda_spark.errors import UserError
from lda_spark.formats.types import as_spark_types


def table_of(documents: object) -> pa.Table:
    """A column or a list becomes `text`, or `tokens` if it holds lists."""
    try:
        table = _as_table(documents)
        return table.replace_schema_metadata().cast(as_spark_types(table.schema))
    except (pa.ArrowException, UnicodeError, OverflowError) as error:
        raise UserError(f"The documents can't be read: {error}.") from None


def like(given: object, table: pa.Table) -> Any:
    """A result with a row for each of the given documents, in their kind of container."""
    if _is_from("pandas", given):
        return table.to_pandas().set_axis(given.index)  # type: ignore[attr-defined]
    if _is_from("polars", given):
        return sys.modules["polars"].from_arrow(table)
    return table if _is_from("pyarrow", given) else table.to_pylist()


def _is_from(library: str, value: object) -> bool:
    return any(kind.__module__.partition(".")[0] == library for kind in type(value).__mro__)


def _as_table(documents: Any) -> pa.Table:
    if _is_from("pandas", documents) and documents.ndim == 2:
        return _of_pandas(documents)
    if _is_from("polars", documents) and hasattr(documents, "collect"):
        documents = documents.collect()
    if hasattr(documents, "schema") or isinstance(documents, Mapping):
        return pa.table(documents)
    if not isinstance(documents, Iterable) or isinstance(documents, bytes | set | frozenset):
        raise UserError(
            "The documents must be a list of texts or of token lists, a pandas, polars, Arrow or "
            f"Spark table, or a path, and not {type(documents).__name__}."
        )
    column = _column_of(documents)
    if pa.types.is_struct(column.type):
        return pa.Table.from_struct_array(column)
    return pa.table({"tokens" if pa.types.is_nested(column.type) else "text": column})


def _of_pandas(frame: Any) -> pa.Table:
    """A named index counts as a column. One of mixed types matters only if it is used."""
    frame = frame.reset_index() if any(set(frame.index.names) - set(frame.columns)) else frame
    columns = []
    for _, values in frame.items():
        try:
            columns.append(pa.array(values, from_pandas=True))
        except pa.ArrowException:
            columns.append(pa.array(values.astype("string")))
    return pa.table(columns, names=list(map(str, frame.columns)))


def _column_of(documents: Iterable[object]) -> pa.Array | pa.ChunkedArray:
    if _is_from("pyarrow", documents) or _is_from("polars", documents):
        return pa.chunked_array([documents] if isinstance(documents, pa.Array) else documents)
    listed = list(documents)
    kinds = set(map(type, listed))
    # Arrow would take a text among lists for its letters.
    if any(issubclass(kind, str) for kind in kinds) and kinds & {list, tuple, np.ndarray}:
        raise UserError("The documents are either texts or lists of tokens, not a mix of them.")
    return pa.array(listed, from_pandas=True)
