"""What a sweep samples against, and the steps of a draw that the kernels share.

The Gibbs rule, with the token's own assignment taken out of all three counts:

    p(topic k) ∝ (doc_topic[k] + alpha[k]) · (word_topic[k] + beta) / (topic_totals[k] + V · beta)
"""

from typing import Any, NamedTuple

import numpy as np

from lda_spark.arrays.layout import Array, lane_row
from lda_spark.sampling.compiler import ONE, step
from lda_spark.sampling.counts import Counts

UNIT = np.float32(2**-24)
_LOW_BITS = np.uint64(40)
# From Steele and Vigna's tables of spectrally good multipliers.
_MULTIPLIER = np.uint64(0xD1342543DE82EF95)


class Conditional(NamedTuple):
    """`word_topic` and `topic_totals` include any prior beyond beta. Kernels want `in_float32`."""

    word_topic: Counts
    topic_totals: Array
    alpha: Array
    beta: float

    @property
    def topics(self) -> int:
        return len(self.alpha)

    def in_float32(self) -> Conditional:
        values = self.word_topic.values.astype(np.float32, copy=False)
        return self._replace(word_topic=self.word_topic._replace(values=values))

    def rows(self) -> TopicRows:
        totals = self.topic_totals + self.word_topic.words * self.beta
        # A topic without tokens is no token's own, so its second value is never used.
        without_own = np.maximum(self.topic_totals - 1, 0) + self.word_topic.words * self.beta
        return TopicRows(
            lane_row(self.alpha),
            lane_row(1 / totals),
            lane_row(1 / without_own),
            np.float32(self.beta),
            self.topics,
        )


class TopicRows(NamedTuple):
    """The rule's per-topic terms as padded float32 rows. A scale is 1 / (total + V · beta)."""

    alpha: Array
    scale: Array
    own_scale: Array
    beta: np.float32
    topics: int


@step
def next_draw(states: Array, document: int) -> Any:
    """The next number below 2^24 in the document's stream. Times `UNIT`, it is a fraction.

    A stream is the top bits of a congruential generator, started from a keyed hash in each sweep.
    """
    state = states[document] * _MULTIPLIER + ONE
    states[document] = state
    return np.uint32(state >> _LOW_BITS)
