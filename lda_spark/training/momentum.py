"""Momentum for the burn-in: a sweep samples against where the counts are heading."""

import numpy as np

from lda_spark.arrays.layout import Array
from lda_spark.sampling.counts import Counts, add_counts

_PRESENT = 2**60


def extrapolated(before: Counts, now: Counts, topics: int) -> Array:
    """For each cell of `now`, its count plus 7/8 of its last change, rounded.

    A cell keeps at least the 1 that a kernel takes off for a token's own assignment.
    """
    # One sparse sum lines the cells up. Those that have been emptied come out negative.
    marked = now._replace(values=15 * now.values + (_PRESENT + 4))
    eighths = add_counts([marked, before._replace(values=-7 * before.values)], topics).values
    ahead = eighths[np.flatnonzero(eighths > 0)]
    ahead -= _PRESENT
    ahead >>= 3
    return np.maximum(ahead, 1, out=ahead)
