"""Splitting topics in two, by document.

Each word leans one way or the other at random. A document's tokens of a topic go to the side that
they lean to, so that two themes in one topic start apart. Halves by pure chance seldom part them.
"""

from typing import NamedTuple

import numpy as np

from lda_spark.arrays.hashing import keyed
from lda_spark.arrays.layout import Array, owners_of
from lda_spark.sampling.blocks import Block
from lda_spark.sampling.counts import Counts


class Halving(NamedTuple):
    """Leanings are whole numbers, so that their sums are exact."""

    word_leanings: Array
    topic_leanings: Array
    """The mean over a topic's tokens."""

    seconds: Array
    """By topic, the id of its second half. That of a topic which stays whole is its own."""

    @staticmethod
    def at_random(word_topic: Counts, topics: int, seed: int, iteration: int) -> Halving:
        hashes = keyed(np.arange(word_topic.words, dtype=np.uint64), "halve", seed, iteration)
        leanings = (hashes >> np.uint64(56)).astype(np.uint8)
        cells = word_topic.values * leanings[owners_of(word_topic.offsets)]
        totals = np.maximum(word_topic.topic_totals(topics), 1)
        means = np.rint(np.bincount(word_topic.topics, cells, topics) / totals)
        return Halving(leanings, means, np.arange(topics, 2 * topics, dtype=np.uint16))

    def only(self, halved: Array) -> Halving:
        seconds = np.arange(self.topics, dtype=np.uint16)
        seconds[halved] = self.topics + np.arange(len(halved))
        return self._replace(seconds=seconds)

    @property
    def topics(self) -> int:
        return len(self.topic_leanings)

    def of(self, block: Block, assignments: Array) -> Array:
        leanings = np.repeat(self.word_leanings, np.diff(block.offsets))
        cells = block.documents.astype(np.int64) * self.topics + assignments
        sums = np.bincount(cells, leanings - self.topic_leanings[assignments])
        return np.where(sums[cells] > 0, self.seconds[assignments], assignments)
