"""Ward's method: again and again, join the two groups whose union adds the least spread."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lda_spark.arrays.layout import Array


class Join(NamedTuple):
    """A group goes by the lowest id among its members, so `kept` is below `gone`."""

    kept: int
    gone: int
    cost: float


def ward_joins(distances: Array, sizes: Array, pinned: int = 0) -> Iterator[Join]:
    """From squared `distances` and positive weights. No two of the first `pinned` are joined."""
    count, sizes = len(sizes), sizes.astype(np.float64)
    costs = distances * (sizes[:, None] * sizes) / (sizes[:, None] + sizes)
    allowed = np.triu(np.ones((count, count), bool), 1)
    allowed[:, :pinned] = False
    # Each row remembers its best partner, so that a step seldom looks at more than a few rows.
    partners, best, stale = np.zeros(count, np.int64), np.zeros(count), np.arange(count)
    for _ in range(count - max(1, pinned)):
        rows = np.where(allowed[stale], costs[stale], np.inf)
        partners[stale], best[stale] = rows.argmin(axis=1), rows.min(axis=1)
        kept = int(best.argmin())
        gone = int(partners[kept])
        yield Join(kept, gone, float(best[kept]))
        joined = (sizes[kept] + sizes) * costs[kept] + (sizes[gone] + sizes) * costs[gone]
        joined = (joined - sizes * costs[kept, gone]) / (sizes[kept] + sizes[gone] + sizes)
        costs[kept] = costs[:, kept] = joined
        sizes[kept] += sizes[gone]
        allowed[gone] = allowed[:, gone] = False
        partners[gone], best[gone] = -1, np.inf
        is_closer = allowed[:, kept] & (joined <= best)
        stale = np.flatnonzero((partners == kept) | (partners == gone) | is_closer)


def labels_after(joins: Iterator[Join], count: int) -> Array:
    """Each member's group, as uint16. The groups are numbered in the order of their lowest ids."""
    groups = np.arange(count)
    for kept, gone, _ in joins:
        groups[groups == gone] = kept
    return np.unique(groups, return_inverse=True)[1].astype(np.uint16)
