"""What a column holds, in a summary whose size doesn't grow with the rows."""

import math
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pyarrow as pa

from lda_spark.analysis.values import Values
from lda_spark.arrays.layout import Array
from lda_spark.corpus.tallies import summed_across
from lda_spark.protocols.batches import Batches

MOST_LISTED = 1_000


@dataclass(frozen=True)
class Extent:
    """Of the rows that have a number."""

    rows: int = 0
    low: float = math.inf
    high: float = -math.inf
    is_whole: bool = True

    @staticmethod
    def of(numbers: Array, rows: Array, unit: int = 1) -> Extent:
        is_known = ~np.isnan(numbers)
        known = numbers[is_known]
        low, high = float(known.min(initial=math.inf)), float(known.max(initial=-math.inf))
        return Extent(int(rows[is_known].sum()), low, high, not (known % unit).any())

    def __add__(self, other: Extent) -> Extent:
        low, high = min(self.low, other.low), max(self.high, other.high)
        return Extent(self.rows + other.rows, low, high, self.is_whole and other.is_whole)

    @property
    def span(self) -> float:
        return max(0.0, self.high - self.low)


@dataclass(frozen=True)
class Profile:
    rows: int = 0
    """Those that have a value."""

    numbers: Extent = Extent()
    seconds: Extent = Extent()
    """Whole if every time is a midnight."""

    labels: dict[str, int] | None = field(default_factory=dict)
    """Each label's rows, unless there are more than MOST_LISTED labels."""

    @staticmethod
    def of(column: pa.Array) -> Profile:
        values = Values.of(column)
        numbers = Extent.of(values.numbers, values.rows)
        seconds = Extent.of(values.seconds, values.rows, 86_400)
        rows = int(values.rows[values.is_present].sum())
        # Different texts may be one label, but different numbers and times never are.
        if not pa.types.is_string(column.type) and values.is_present.sum() > MOST_LISTED:
            return Profile(rows, numbers, seconds, None)
        counts = _label_counts(values)
        return Profile(
            rows, numbers, seconds, _listed(counts) if len(counts) <= MOST_LISTED else None
        )

    def __add__(self, other: Profile) -> Profile:
        labels = None
        if self.labels is not None and other.labels is not None:
            both = {name: rows + self.labels.get(name, 0) for name, rows in other.labels.items()}
            labels = self.labels | both
        return Profile(
            self.rows + other.rows,
            self.numbers + other.numbers,
            self.seconds + other.seconds,
            labels if len(labels or ()) <= MOST_LISTED else None,
        )


def commonest_labels(
    columns: Batches[pa.Array], profile: Profile, count: int
) -> tuple[list[str], int]:
    """The labels with the most rows, and how many different labels there are."""
    if profile.labels is not None:
        return list(_commonest(profile.labels, count)), len(profile.labels)
    totals = summed_across(columns.map(_column_counts), ["label"])
    labels, different = totals.map(partial(_leaders, count)).reduce(partial(_join, count), ({}, 0))
    return list(labels), different


def _label_counts(values: Values) -> pa.Table:
    counts = pa.table({"label": values.labels, "rows": values.rows}).filter(values.is_present)
    summed = counts.group_by("label", use_threads=False).aggregate([("rows", "sum")])
    return summed.rename_columns(counts.column_names)


def _column_counts(column: pa.Array) -> pa.Table:
    return _label_counts(Values.of(column))


def _listed(counts: pa.Table) -> dict[str, int]:
    return dict(zip(counts["label"].to_pylist(), counts["rows"].to_pylist(), strict=True))


def _commonest(labels: dict[str, int], count: int) -> dict[str, int]:
    return dict(sorted(labels.items(), key=lambda item: (-item[1], item[0]))[:count])


type _Leaders = tuple[dict[str, int], int]


def _leaders(count: int, totals: pa.Table) -> _Leaders:
    ranked = totals.sort_by([("rows", "descending"), ("label", "ascending")])
    return _listed(ranked.slice(0, count)), len(totals)


def _join(count: int, first: _Leaders, second: _Leaders) -> _Leaders:
    return _commonest(first[0] | second[0], count), first[1] + second[1]
