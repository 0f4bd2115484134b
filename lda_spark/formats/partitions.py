"""The columns that folders such as day=2024-01-31 stand for."""

import re
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import unquote

import pyarrow as pa

from lda_spark.formats.types import string_array

NULL_FOLDER = "__HIVE_DEFAULT_PARTITION__"

# An integer with a leading zero counts, as it does in Spark: month=01 is 1.
_TYPES = {
    pa.int32(): r"-?\d+",
    pa.int64(): r"-?\d+",
    pa.float64(): r"-?\d{1,15}(\.\d+)?",
    pa.date32(): r"\d{4}-\d\d-\d\d",
    pa.timestamp("us"): r"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d(\.\d+)?)?",
}


def partition_values(folders: Iterable[str]) -> dict[str, str | None]:
    pairs = (folder.partition("=") for folder in folders)
    return {
        unquote(key): None if value in ("", NULL_FOLDER) else unquote(value)
        for key, sign, value in pairs
        if key and sign
    }


def partition_type(values: Iterable[str | None]) -> pa.DataType:
    """The narrowest that holds them all."""
    distinct = [value for value in set(values) if value is not None]
    for kind, pattern in _TYPES.items():
        if distinct and all(re.fullmatch(pattern, value) for value in distinct):
            with suppress(pa.ArrowInvalid):
                return string_array(distinct).cast(kind).type
    return pa.string()
