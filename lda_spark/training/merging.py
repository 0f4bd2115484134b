"""Joining the topics that are most alike."""

from itertools import islice

import numpy as np

from lda_spark.arrays.layout import Array
from lda_spark.model.similarity import DUPLICATE_SIMILARITY, SIMILARITY_WORDS, similarity_rows
from lda_spark.model.topics import Topics
from lda_spark.model.ward import labels_after, ward_joins
from lda_spark.sampling.counts import Counts

_MAX_WORDS = 20_000
_STEPS = 2**20
_DRIFT = 0.05
"""How much more alike two topics may yet become in the rest of a run."""


def merge_labels(word_topic: Counts, topics: int, wanted: int, pinned: int = 0) -> Array:
    """For each topic its new id. The first `pinned` keep theirs, and never merge with each other.

    This is Ward's method on the square roots of phi, whose cost is a second-order estimate of the
    word likelihood that a merge loses.
    """
    distances, sizes = word_distances(word_topic, topics), word_topic.topic_totals(topics) + 1
    return labels_after(islice(ward_joins(distances, sizes, pinned), topics - wanted), topics)


def lookalike_labels(word_topic: Counts, alpha: Array, pinned: int = 0) -> Array:
    """New ids, such that topics which would be flagged as near-duplicates are one."""
    tops = Topics(word_topic, alpha, beta=1).tops(SIMILARITY_WORDS)
    similarity, groups = np.array(list(similarity_rows(tops, tops))), np.arange(len(alpha))
    for pair in np.argwhere(np.triu(similarity >= DUPLICATE_SIMILARITY - _DRIFT, 1)):
        kept, gone = np.sort(groups[pair])
        if gone >= pinned:
            groups[groups == gone] = kept
    return np.unique(groups, return_inverse=True)[1].astype(np.uint16)


def word_distances(word_topic: Counts, topics: int, words: int = _MAX_WORDS) -> Array:
    """[topics, topics]: squared distances between the roots of phi, over the commonest words."""
    sizes = word_topic.topic_totals(topics) + 1
    running = np.append(0, np.cumsum(word_topic.values))
    frequent = np.argsort(-np.diff(running[word_topic.offsets]), kind="stable")[:words]
    # Whole numbers make the product exact, in whatever order a CPU's BLAS sums them.
    roots = np.rint(np.sqrt(word_topic.dense(frequent, topics) / sizes) * _STEPS)
    products = roots.T @ roots
    lengths = products.diagonal()
    return lengths[:, None] + lengths - 2 * products  # type: ignore[no-any-return]
