"""The end of the merge start: joining the topics that are most alike."""

import numpy as np

from lda_spark.arrays.layout import Array
from lda_spark.sampling.counts import Counts

_MAX_WORDS = 20_000
_STEPS = 2**20


def merge_labels(word_topic: Counts, topics: int, wanted: int, pinned: int = 0) -> Array:
    """For each topic its new id. The first `pinned` keep theirs, and never merge with each other.

    This is Ward's method on the square roots of phi, whose cost is a second-order estimate of the
    word likelihood that a merge loses.
    """
    sizes = word_topic.topic_totals(topics) + 1
    running = np.append(0, np.cumsum(word_topic.values))
    frequent = np.argsort(-np.diff(running[word_topic.offsets]), kind="stable")[:_MAX_WORDS]
    # Whole numbers make the product exact, in whatever order a CPU's BLAS sums them.
    roots = np.rint(np.sqrt(word_topic.dense(frequent, topics) / sizes) * _STEPS)
    products = roots.T @ roots
    lengths = products.diagonal()
    distances = lengths[:, None] + lengths - 2 * products
    costs = distances * (sizes[:, None] * sizes) / (sizes[:, None] + sizes)

    groups = np.arange(topics)
    allowed = np.triu(np.ones((topics, topics), bool), 1)
    allowed[:, :pinned] = False
    for _ in range(topics - wanted):
        kept, gone = divmod(int(np.where(allowed, costs, np.inf).argmin()), topics)
        joined = (sizes[kept] + sizes) * costs[kept] + (sizes[gone] + sizes) * costs[gone]
        joined = (joined - sizes * costs[kept, gone]) / (sizes[kept] + sizes[gone] + sizes)
        costs[kept] = costs[:, kept] = joined
        sizes[kept] += sizes[gone]
        allowed[gone] = allowed[:, gone] = False
        groups[groups == gone] = kept
    return np.unique(groups, return_inverse=True)[1].astype(np.uint16)
