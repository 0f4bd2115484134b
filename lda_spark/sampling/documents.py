"""Counting a block's assignments by document."""

import numpy as np

from lda_spark.arrays.layout import Array, offsets_of
from lda_spark.sampling.blocks import Block
from lda_spark.sampling.compiler import ONE, ZERO, kernel
from lda_spark.sampling.lanes import following


def doc_topic_cells(block: Block, assignments: Array) -> Array:
    """Every document's non-zero counts, each as `count << 16 | topic`."""
    assignments, starts = assignments.astype(np.uint16, copy=False), offsets_of(block.lengths)[:-1]
    cells = np.empty(len(assignments) + 1, np.int64)
    work = np.empty_like(assignments), np.zeros(2**16, np.uint64)
    return cells[: _count(block.documents, assignments, starts.astype(np.uint64), *work, cells)]


@kernel
def _count(
    documents: Array, topics: Array, ends: Array, by_document: Array, counts: Array, cells: Array
) -> np.uint64:
    """`ends` come as each document's start."""
    token = ZERO
    while token < len(documents):
        end = ends[documents[token]]
        by_document[end], ends[documents[token]] = topics[token], end + ONE
        token = following(token)
    token = filled = ZERO
    for end in ends:
        cell = filled
        while token < end:
            topic = by_document[token]
            cells[filled] = topic
            filled += np.uint64(counts[topic] == ZERO)
            counts[topic] += ONE
            token = following(token)
        while cell < filled:
            topic = np.uint16(cells[cell])
            cells[cell], counts[topic] = np.int64(counts[topic]) << 16 | np.int64(topic), ZERO
            cell = following(cell)
    return filled
