"""The start of a later stage: assignments for all of its documents from the topics so far."""

import numpy as np

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.hashing import keyed
from lda_spark.arrays.layout import Array, offsets_of, owners_of
from lda_spark.model.perplexity import documents_at_once
from lda_spark.model.topics import Topics
from lda_spark.sampling.blocks import Block
from lda_spark.sampling.drawing import draw_topics
from lda_spark.sampling.inference import infer_weights

STEPS = 6
"""Rough weights are enough, since sweeps follow."""


def folded_in(topics: Topics, seed: int, block: Block) -> Array:
    """Infer each document's weights, and draw its tokens' topics from them."""
    order = np.argsort(block.documents, kind="stable")
    offsets, words = offsets_of(block.lengths), owners_of(block.offsets, np.uint32)[order]
    assignments, at_once = np.empty(len(order), np.uint16), documents_at_once(topics)
    for first in range(0, len(block.keys), at_once):
        keys, bounds = block.keys[first : first + at_once], offsets[first : first + at_once + 1]
        tokens = slice(bounds[0], bounds[-1])
        bags = Bags(keys, bounds - bounds[0], words[tokens])
        weights, states = infer_weights(bags, topics.phi, STEPS), keyed(keys, "fold in", seed)
        assignments[order[tokens]] = draw_topics(bags, weights, topics.phi, states)
    return assignments
