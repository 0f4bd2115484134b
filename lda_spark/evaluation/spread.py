"""How topics are spread over documents: in nearly all of them, or in very few."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.hashing import fractions, keyed
from lda_spark.arrays.layout import Array
from lda_spark.model.flags import BACKGROUND, NARROW, flagged
from lda_spark.model.perplexity import documents_at_once
from lda_spark.model.topics import Topics
from lda_spark.model.weighing import tokens_by_topic
from lda_spark.sampling.inference import infer_weights

MOST_DOCUMENTS = 12
"""A topic is narrow if so few hold half of it, and a tenth of the documents per topic too."""

_SAMPLE_DOCUMENTS, _LEAST_SAMPLE = 1000, 20
_PRESENT, _MAIN = 0.1, 0.5
"""Shares of a document's tokens."""


@dataclass(frozen=True)
class Spread:
    """Integers for each topic. The first three count the documents of a sample."""

    others: Array
    """Those that are mainly about something else."""

    present: Array
    """Those of the others that have it all the same."""

    led: Array
    largest: Array
    """[few, topics]: its tokens in the documents that have the most of them."""

    def __add__(self, other: Spread) -> Spread:
        return Spread(
            self.others + other.others,
            self.present + other.present,
            self.led + other.led,
            _largest(np.vstack([self.largest, other.largest]), len(self.largest)),
        )

    def flags(
        self, topics: Topics, earlier: Mapping[str, pa.Table] | None = None
    ) -> dict[str, Array]:
        """For each flag, the topics that have it. An update gives its parent's tables."""
        narrow = np.flatnonzero(2 * self.largest.sum(axis=0) > topics.totals)
        if earlier is not None:
            # One batch can't tell a background from the subject of the day.
            old = flagged(earlier, NARROW)
            narrow = np.union1d(narrow, old[self.led[old] <= MOST_DOCUMENTS])
            return {BACKGROUND: flagged(earlier, BACKGROUND), NARROW: narrow}
        # Where documents are even mixtures, every topic is everywhere and none is a background.
        reach = self.present / np.maximum(self.others, 1)
        is_everywhere = (reach > max(0.5, 2 * np.median(reach))) & (self.others >= _LEAST_SAMPLE)
        return {BACKGROUND: np.flatnonzero(is_everywhere), NARROW: narrow}


@dataclass(frozen=True)
class SpreadMeter:
    """Infers weights for a sample, and for the documents long enough to make a topic narrow."""

    topics: Topics
    fraction: float
    few: int
    least_length: float

    @staticmethod
    def of(topics: Topics, documents: int) -> SpreadMeter:
        few = min(MOST_DOCUMENTS, documents // (10 * len(topics)))
        small = np.quantile(topics.totals, 0.1, method="lower")
        least_length = small / (4 * few) if few else math.inf
        return SpreadMeter(topics, _SAMPLE_DOCUMENTS / max(1, documents), few, least_length)

    def measure(self, bags: Bags) -> Spread:
        is_sampled = fractions(keyed(bags.keys, "spread")) < self.fraction
        chosen = np.flatnonzero(
            (is_sampled | (bags.lengths >= self.least_length)) & (bags.lengths > 0)
        )
        size, most = len(self.topics), documents_at_once(self.topics)
        spread = Spread(*np.zeros((3, size), np.int64), np.zeros((self.few, size), np.int64))  # type: ignore[call-arg]
        for start in range(0, len(chosen), most):
            rows = chosen[start : start + most]
            part = bags.take(rows)
            tokens = tokens_by_topic(
                infer_weights(part, self.topics.phi), part.lengths, self.topics
            )
            shares = tokens[is_sampled[rows]] / part.lengths[is_sampled[rows], None]
            spread += Spread(
                (shares < _MAIN).sum(axis=0),
                ((shares < _MAIN) & (shares >= _PRESENT)).sum(axis=0),
                np.bincount(shares.argmax(axis=1), minlength=size),
                np.rint(tokens).astype(np.int64),
            )
        return spread


def _largest(tokens: Array, count: int) -> Array:
    rest = len(tokens) - count
    return np.partition(tokens, rest, axis=0)[rest:].copy() if count else tokens[:0]
