"""Sparse word-topic counts, and their exact sums."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from lda_spark.arrays.layout import (
    SCAN_WIDTH,
    Array,
    aligned_zeros,
    narrowed,
    offsets_of,
    order_by,
    owners_of,
    padded,
    take_runs,
)
lazy from lda_spark.sampling.adding import add_rows

_TYPES = (np.uint32, np.uint16, np.int64)
_STEPS = float(2**16)


class Counts(NamedTuple):
    """A words x topics matrix by rows: row w is `offsets[w]:offsets[w + 1]` of the other two.

    Offsets are uint32 and topics uint16, rising within a row. Values are int64, but for
    averages and priors, which are floats.
    """

    offsets: Array
    topics: Array
    values: Array

    @property
    def words(self) -> int:
        return len(self.offsets) - 1

    def rows(self, start: int, end: int) -> Counts:
        cells = slice(self.offsets[start], self.offsets[end])
        offsets = self.offsets[start : end + 1] - self.offsets[start]
        return Counts(offsets, self.topics[cells], self.values[cells])

    def take(self, words: Array) -> Counts:
        offsets, cells = take_runs(self.offsets.astype(np.int64), words)
        return Counts(offsets.astype(np.uint32), self.topics[cells], self.values[cells])

    def relabelled(self, labels: Array) -> Counts:
        """With topic k counted as topic `labels[k]`."""
        renamed = self._replace(topics=labels.astype(np.uint16)[self.topics])
        return add_counts([renamed], int(labels.max()) + 1)

    def topic_totals(self, topics: int) -> Array:
        """As float64, which holds any count exactly."""
        return np.bincount(self.topics, self.values, topics).astype(np.float64)

    def dense(self, words: Array, topics: int) -> Array:
        """These words' rows, as float64 [words, topics]."""
        taken, rows = self.take(words), np.zeros((len(words), topics))
        rows[owners_of(taken.offsets), taken.topics] = taken.values
        return rows

    def packed(self) -> PackedCounts:
        values = narrowed(self.values) if self.values.dtype == np.int64 else self.values
        return PackedCounts(narrowed(np.diff(self.offsets)), narrowed(self.topics), values)

    @staticmethod
    def of_cells(words: Array, topics: Array, values: Array, vocabulary_size: int) -> Counts:
        """From distinct cells in any order."""
        topics = topics.astype(np.uint16)
        by_topic = np.argsort(topics, kind="stable")
        order = by_topic[order_by(words[by_topic], np.arange(len(words)))]
        offsets = offsets_of(np.bincount(words, minlength=vocabulary_size)).astype(np.uint32)
        return Counts(offsets, topics[order], values[order])

    @staticmethod
    def empty(words: int) -> Counts:
        return Counts(
            np.zeros(words + 1, np.uint32), *map(np.empty, (0, 0), _TYPES[1:], strict=True)
        )


class PackedCounts(NamedTuple):
    """Counts in their narrowest types, for travel."""

    lengths: Array
    topics: Array
    values: Array

    def unpacked(self, dtype: DTypeLike = np.int64) -> Counts:
        return stack_rows([self], dtype)


def stack_rows(slices: Sequence[PackedCounts], dtype: DTypeLike = np.int64) -> Counts:
    """One matrix from consecutive ranges of words."""
    lengths, topics, values = zip(*slices, strict=True)
    return Counts(
        offsets_of(np.concatenate(lengths)).astype(np.uint32),
        np.concatenate(topics, dtype=np.uint16),
        np.concatenate(values, dtype=dtype),
    )


def add_counts(parts: Sequence[Counts], topics: int) -> Counts:
    """The sum of one or more matrices.

    A part's rows may be unordered or repeat a topic, and a single value stands for all its cells.
    """
    # Passing addresses lets one compiled kernel take any number of parts without copying them.
    arrays = [list(map(np.ascontiguousarray, part, _TYPES, strict=True)) for part in parts]
    table = [[*(array.ctypes.data for array in part), len(part[2]) > 1] for part in arrays]
    words = parts[0].words
    if any(part.words != words for part in parts):
        raise ValueError("The parts are of different vocabularies.")
    room = min(sum(len(part.topics) for part in parts), words * topics)
    total = Counts(*map(np.empty, (words + 1, room, room), _TYPES, strict=True))
    row = aligned_zeros(padded(topics, SCAN_WIDTH), np.int64)
    add_rows(np.array(table, np.uint64), row, aligned_zeros(len(row), np.uint8), *total)
    cells = total.offsets[-1]
    return Counts(total.offsets, total.topics[:cells], total.values[:cells])


def weighted_sum(parts: Sequence[tuple[Counts, float]], topics: int) -> Counts:
    """The sum of matrix x weight over the parts, as float64 in steps of 2^-16."""
    fixed = [
        counts._replace(values=np.rint(counts.values * (weight * _STEPS)).astype(np.int64))
        for counts, weight in parts
    ]
    total = add_counts(fixed, topics)
    return total._replace(values=total.values / _STEPS)
