"""The columns and types that some JSON records have, and those records as Arrow."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Self

import msgspec
import pyarrow as pa

from lda_spark.formats.text_files import BadFile

_DEEPEST = 20
_SURROGATE = re.compile(r"[\ud800-\udfff]")

# Numbers are told apart by what would hold them exactly.
_SMALL, _LONG, _HUGE, _WHOLE, _FRACTION = "small", "long", "huge", "whole", "fraction"
_TYPES = (
    ({"bool"}, pa.bool_()),
    ({_SMALL, _LONG}, pa.int64()),
    ({_SMALL, _LONG, _HUGE}, pa.decimal128(38, 0)),
    ({_WHOLE, _FRACTION}, pa.float64()),
    ({_SMALL, _LONG, _WHOLE}, pa.int64()),
    ({_SMALL, _WHOLE, _FRACTION}, pa.float64()),
)


@dataclass
class Shape:
    """What the values in one place were seen to be. Shapes add up."""

    kinds: set[str] = field(default_factory=set)
    fields: dict[str, Shape] = field(default_factory=dict)
    item: Shape | None = None

    def add(self, other: Shape) -> Self:
        self.kinds |= other.kinds
        for name, shape in other.fields.items():
            self.fields.setdefault(name, Shape()).add(shape)
        if other.item:
            self.item = (self.item or Shape()).add(other.item)
        return self

    @property
    def type(self) -> pa.DataType:
        """A string where the values have no one type."""
        if self.kinds == {"dict"} and self.fields:
            return pa.struct([(name, self.fields[name].type) for name in sorted(self.fields)])
        if self.kinds == {"list"} and self.item:
            return pa.list_(pa.field("element", self.item.type))
        fitting = (kind for kinds, kind in _TYPES if self.kinds and self.kinds <= kinds)
        return next(fitting, pa.string())


def by_key(records: Iterable[dict[str, Any]]) -> dict[str, list[Any]]:
    values = defaultdict(list)
    for record in records:
        for key, value in record.items():
            values[key].append(value)
    return values


def shape_of(values: Sequence[Any], look_inside: bool, depth: int = 0) -> Shape:
    """Unless we look inside them, objects and lists stay JSON text."""
    if depth > _DEEPEST:
        raise BadFile(f"has a column that is nested more than {_DEEPEST} deep")
    types = set(map(type, values))
    shape = Shape({kind.__name__ for kind in types - {int, float, type(None)}})
    if int in types:
        largest = max(abs(value) for value in values if type(value) is int)
        sizes = {_SMALL: 2**53, _LONG: 2**63, _HUGE: 10**38}
        shape.kinds.add(next((name for name, end in sizes.items() if largest < end), "str"))
    if float in types:
        floats = (value for value in values if type(value) is float)
        is_whole = all(value.is_integer() and abs(value) < 2**53 for value in floats)
        shape.kinds.add(_WHOLE if is_whole else _FRACTION)
    if look_inside and dict in types:
        inside = by_key(value for value in values if type(value) is dict)
        shape.fields = {key: shape_of(found, True, depth + 1) for key, found in inside.items()}
    if look_inside and list in types:
        items = chain.from_iterable(value for value in values if type(value) is list)
        shape.item = shape_of(list(items), True, depth + 1)
    return shape


def as_array(values: Sequence[Any], kind: pa.DataType) -> pa.Array:
    try:
        return pa.array(values, kind)
    except pa.ArrowException, UnicodeError, TypeError, OverflowError:
        return pa.array([_converted(value, kind) for value in values], kind)


def _converted(value: Any, kind: pa.DataType) -> Any:
    if value is None:
        return None
    if pa.types.is_struct(kind):
        return {inner.name: _converted(value.get(inner.name), inner.type) for inner in kind}
    if pa.types.is_list(kind):
        return [_converted(item, kind.value_type) for item in value]
    if pa.types.is_string(kind):
        return _SURROGATE.sub("\ufffd", value) if isinstance(value, str) else _as_json(value)
    return int(value) if pa.types.is_integer(kind) else value


def _as_json(value: Any) -> str:
    try:
        return msgspec.json.encode(value).decode()
    except UnicodeError:
        return json.dumps(value, separators=(",", ":"))
    except RecursionError:
        raise BadFile("has a value that is nested too deeply to read") from None
