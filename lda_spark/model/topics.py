"""Topics as numbers: counts and priors, and the estimates that follow from them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from lda_spark.arrays.layout import Array, offsets_of, order_by, owners_of
from lda_spark.sampling.counts import Counts
lazy from lda_spark.sampling.inference import Phi


@dataclass(frozen=True, eq=False)
class Topics:
    """`word_topic` is float64: the averaged counts plus any prior beyond beta."""

    word_topic: Counts
    alpha: Array
    beta: float

    def __len__(self) -> int:
        return len(self.alpha)

    def __reduce__(self) -> tuple[Any, ...]:
        """Travel without what is cached."""
        return Topics, (self.word_topic, self.alpha, self.beta)

    @cached_property
    def totals(self) -> Array:
        return self.word_topic.topic_totals(len(self))

    @property
    def shares(self) -> Array:
        return self.totals / np.cumsum(self.totals)[-1]  # type: ignore[no-any-return]

    @cached_property
    def phi(self) -> Phi:
        """Laid out for inference."""
        return Phi.of(self.word_topic, self.alpha, self.beta)

    def probabilities(self, counts: Array, topics: Array | slice = slice(None)) -> Array:
        """phi for counts in these topics."""
        return (counts + self.beta) / (self.totals[topics] + self.word_topic.words * self.beta)

    def phi_rows(self, words: Array) -> Array:
        """float64 [words, topics]."""
        return self.probabilities(self.word_topic.dense(words, len(self)))

    @cached_property
    def ranked(self) -> tuple[Array, Array, Array]:
        """Offsets by topic, word ids and counts: each topic's words, the most frequent first."""
        offsets, topics, counts = self.word_topic
        order = np.argsort(topics, kind="stable")
        starts = offsets_of(np.bincount(topics, minlength=len(self)))
        words, counts = owners_of(offsets, np.int32)[order], counts[order]
        for start, end in pairwise(starts):
            falling = np.argsort(-counts[start:end])
            counts[start:end] = counts[start:end][falling]
            ranks = np.cumsum(np.diff(counts[start:end], prepend=0) != 0)
            words[start:end] = order_by(ranks, words[start:end][falling])
        return starts, words, counts

    def top(self, topic: int, count: int) -> tuple[Array, Array]:
        """The ids and counts of its top words. A topic that has fewer gets those that it has."""
        starts, words, counts = self.ranked
        cells = slice(starts[topic], starts[topic + 1])
        return words[cells][:count], counts[cells][:count]

    def tops(self, count: int) -> list[tuple[Array, Array]]:
        return [self.top(topic, count) for topic in range(len(self))]

    def top_word_ids(self, count: int) -> list[Array]:
        return [words for words, _ in self.tops(count)]
