"""How alike topics are: the Bhattacharyya coefficient of their top words, from 0 to 1."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from lda_spark.arrays.layout import Array, offsets_of, take_runs

SIMILARITY_WORDS = 100
DUPLICATE_SIMILARITY = 0.8

TopWordCounts = tuple[Array, Array]
"""A topic's word ids, and their counts or weights."""

# Products of such whole numbers sum exactly, so a match never hangs on a CPU's rounding.
_STEPS = 2**26


def similarity_rows(
    first: Sequence[TopWordCounts], second: Sequence[TopWordCounts]
) -> Iterator[Array]:
    """For each of `first`, its similarity to each of `second`."""
    # By way of the words, so that pairs which share none cost nothing.
    words = np.concatenate([ids for ids, _ in second])
    by_word = np.argsort(words, kind="stable")
    owners = np.repeat(np.arange(len(second)), [len(ids) for ids, _ in second])[by_word]
    roots = np.concatenate([_roots(counts) for _, counts in second])[by_word]
    size = 1 + max(ids.max(initial=0) for ids, _ in first)
    word_offsets = offsets_of(np.bincount(words, minlength=size))
    for ids, counts in first:
        runs, cells = take_runs(word_offsets, ids)
        products = np.repeat(_roots(counts), np.diff(runs)) * roots[cells]
        yield np.minimum(np.bincount(owners[cells], products, len(second)) / _STEPS**2, 1)


def _roots(counts: Array) -> Array:
    return np.rint(np.sqrt(counts / math.fsum(counts)) * _STEPS)
