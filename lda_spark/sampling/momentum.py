"""Momentum for the burn-in: a sweep samples against where the counts are heading."""

import numpy as np

from lda_spark.arrays.layout import Array
from lda_spark.sampling.compiler import ONE, ZERO, kernel
from lda_spark.sampling.counts import Counts
from lda_spark.sampling.lanes import following


def extrapolated(before: Counts, now: Counts, topics: int) -> Array:
    """For each cell of `now`, its count plus 7/8 of its last change, rounded.

    A cell keeps at least the 1 that a kernel takes off for a token's own assignment.
    """
    ahead = np.empty(len(now.values), np.int64)
    _extrapolate(*before, *now, np.zeros(topics, np.int64), np.zeros(topics, np.uint64), ahead)
    return ahead


@kernel
def _extrapolate(
    old_offsets: Array,
    old_topics: Array,
    old_values: Array,
    offsets: Array,
    topics: Array,
    values: Array,
    row: Array,
    row_of: Array,  # Which word each count of `row` is of, from 1.
    ahead: Array,
) -> None:
    word = old = cell = ZERO
    while word + ONE < len(offsets):
        word += ONE
        while old < old_offsets[word]:
            row[old_topics[old]], row_of[old_topics[old]] = old_values[old], word
            old = following(old)
        while cell < offsets[word]:
            earlier = row[topics[cell]] * (row_of[topics[cell]] == word)
            count = (15 * values[cell] - 7 * earlier + 4) >> 3
            ahead[cell] = count if count > 1 else 1
            cell = following(cell)
