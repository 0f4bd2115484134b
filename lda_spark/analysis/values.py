"""A column's values as labels, numbers and times, since a CSV file's columns are all text."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lda_spark.arrays.layout import Array

_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
# The years 1 and 9999 stand for "unknown", and would squeeze all real dates into one step.
_FIRST_SECOND, _LAST_SECOND = np.array(["1000", "3000"], "datetime64[s]").astype(np.int64)
_UNDASHED = r"^([12]\d{3})/?([01]\d)/?([0-3]\d)( |$)"
_TIME = (
    r"^(?P<year>[12]\d{3})-(?P<month>\d\d?)(?:$|-(?P<day>\d\d?)(?:$|[T ]"
    r"(?:(?P<hour>\d\d?)(?::?(?P<minute>\d\d))?)?))"
)


def can_group(kind: pa.DataType) -> bool:
    return not (pa.types.is_nested(kind) or pa.types.is_binary(kind) or pa.types.is_null(kind))


@dataclass(frozen=True)
class Values:
    """The different values of some rows, so that each is parsed once."""

    different: pa.Array
    of_rows: Array
    """Each row's place among them."""

    @staticmethod
    def of(column: pa.Array) -> Values:
        coded = column.dictionary_encode(null_encoding="encode")
        return Values(coded.dictionary, coded.indices.to_numpy())

    @cached_property
    def rows(self) -> Array:
        return np.bincount(self.of_rows, minlength=len(self.different))

    @cached_property
    def labels(self) -> pa.Array:
        """Null for a blank."""
        text = pc.utf8_trim_whitespace(_in_utc(self.different).cast(pa.string()))
        return pc.if_else(pc.equal(text, ""), None, text)

    @cached_property
    def is_present(self) -> Array:
        is_text = pa.types.is_string(self.different.type)
        missing = (self.labels if is_text else self.different).is_null(nan_is_null=True)
        return ~np.asarray(missing)

    @cached_property
    def numbers(self) -> Array:
        """NaN for what isn't one."""
        kind, values = self.different.type, self.different
        if pa.types.is_temporal(kind) or pa.types.is_boolean(kind):
            return np.full(len(values), np.nan)
        # By way of its text, a float32 0.3 stays 0.3.
        if not (pa.types.is_integer(kind) or pa.types.is_float64(kind)):
            values = pc.if_else(pc.match_substring_regex(self.labels, _NUMBER), self.labels, None)
        numbers = _floats(values)
        return np.where(np.abs(numbers) < 1e300, numbers, np.nan)

    @cached_property
    def seconds(self) -> Array:
        """Since 1970, and NaN for what isn't a time. Instants count in UTC, and text as written."""
        kind = self.different.type
        if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
            moments = _in_utc(self.different).to_numpy(zero_copy_only=False)
            seconds = moments.astype("datetime64[s]").astype(np.int64)
            return np.where((seconds >= _FIRST_SECOND) & (seconds < _LAST_SECOND), seconds, np.nan)
        if pa.types.is_string(kind) or (np.abs(self.numbers - 2e7) < 1e7).any():
            return _parsed_seconds(self.labels)
        return np.full(len(self.different), np.nan)


def _in_utc(values: pa.Array) -> pa.Array:
    is_instant = pa.types.is_timestamp(values.type)
    return values.cast(pa.timestamp(values.type.unit)) if is_instant else values


def _floats(values: pa.Array) -> Array:
    floats: Array = values.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    return floats


def _parsed_seconds(text: pa.Array) -> Array:
    found = pc.extract_regex(pc.replace_substring_regex(text, _UNDASHED, r"\1-\2-\3\4"), _TIME)
    year, month, day, hour, minute = (
        np.nan_to_num(_floats(pc.if_else(pc.equal(part, ""), None, part)), nan=missing).astype(int)
        for part, missing in zip(found.flatten(), (0, 0, 1, 0, 0), strict=True)
    )
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    is_real = (month >= 1) & (month <= 12) & (days.astype(months.dtype) == months) & (hour < 24)
    return np.where(is_real, days.astype(np.int64) * 86_400 + hour * 3_600 + minute * 60, np.nan)
