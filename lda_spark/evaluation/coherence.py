"""Coherence: how often a topic's top words occur in the same documents."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import Array, owners_of, padded
from lda_spark.model.topics import Topics

COHERENCE_WORDS = 10

_EPSILON = 1e-12
"""Keeps UMass finite for words that never meet. It is the customary value."""

_MARKS_AT_ONCE = 16_000_000
_HIGHER, _LOWER = np.triu_indices(COHERENCE_WORDS, 1)


@dataclass(frozen=True)
class Cooccurrence:
    """Of so many `documents`, how many hold each top word and each pair of a topic's top words."""

    documents: int
    singles: Array
    """int64 [topics, COHERENCE_WORDS]."""

    pairs: Array
    """int64 [topics, pairs]."""

    sizes: Array
    """How many top words each topic has."""

    def __add__(self, other: Cooccurrence) -> Cooccurrence:
        sums = self.singles + other.singles, self.pairs + other.pairs
        return Cooccurrence(self.documents + other.documents, *sums, self.sizes)

    @property
    def npmi(self) -> Array:
        """Per topic, from -1 to 1. NaN for a topic without a pair of words."""
        with np.errstate(all="ignore"):
            single, both = self.singles / self.documents, self.pairs / self.documents
            scores = np.log(both / (single[:, _HIGHER] * single[:, _LOWER])) / -np.log(both)
        return self._means(np.select([both == 0, both == 1], [-1.0, 1.0], scores))

    @property
    def umass(self) -> Array:
        """Per topic: the mean log-probability of a word, given one that ranks higher."""
        with np.errstate(all="ignore"):
            given = self.singles[:, _HIGHER] / self.documents
            scores = np.log((self.pairs / self.documents + _EPSILON) / given)
        return self._means(np.where(given == 0, math.log(_EPSILON), scores))

    def summary(self, left_out: Array | Sequence[int] = ()) -> dict[str, float | None]:
        """The means over the topics, less some: a few odd documents make a very coherent one."""
        counted = np.setdiff1d(np.arange(len(self.sizes)), left_out)
        scores = {"coherence": self.npmi[counted], "umass": self.umass[counted]}
        return {
            name: None if np.isnan(values).all() else float(np.nanmean(values))
            for name, values in scores.items()
        }

    def _means(self, scores: Array) -> Array:
        is_pair = self.sizes[:, None] > _LOWER
        with np.errstate(invalid="ignore"):
            return scores.sum(axis=1, where=is_pair) / is_pair.sum(axis=1)  # type: ignore[no-any-return]


@dataclass(frozen=True)
class TopWords:
    """The words to count, each of which has a row of bits, one per document."""

    rows_of_words: Array
    """[words]. Row 0 is for all the others."""

    rows_of_topics: Array
    """[topics, COHERENCE_WORDS], with 0 where a topic has too few words."""

    @staticmethod
    def of(topics: Topics) -> TopWords:
        top = topics.top_word_ids(COHERENCE_WORDS)
        distinct = np.unique(np.concatenate(top))
        rows_of_words = np.zeros(topics.word_topic.words, np.int32)
        rows_of_words[distinct] = np.arange(1, len(distinct) + 1)
        rows_of_topics = np.zeros((len(top), COHERENCE_WORDS), np.int32)
        for rows, words in zip(rows_of_topics, top, strict=True):
            rows[: len(words)] = rows_of_words[words]
        return TopWords(rows_of_words, rows_of_topics)

    def count(self, bags: Bags) -> Cooccurrence:
        """Documents without a word don't count."""
        top = self.rows_of_topics
        singles = np.zeros(top.shape, np.int64)
        pairs = np.zeros((len(top), len(_LOWER)), np.int64)
        at_once = padded(_MARKS_AT_ONCE // top.size, 64)
        for first in range(0, len(bags), at_once):
            bits = self._occurrences(bags.offsets[first : first + at_once + 1], bags.words)[top]
            singles += _count_bits(bits)
            for pair, (higher, lower) in enumerate(zip(_HIGHER, _LOWER, strict=True)):
                pairs[:, pair] += _count_bits(bits[:, higher] & bits[:, lower])
        documents = int(np.count_nonzero(bags.lengths))
        return Cooccurrence(documents, singles, pairs, np.count_nonzero(top, axis=1))

    def _occurrences(self, offsets: Array, words: Array) -> Array:
        """uint64 [rows, documents / 64]."""
        marks = np.zeros((self.rows_of_topics.max() + 1, padded(len(offsets) - 1, 64)), bool)
        marks[self.rows_of_words[words[offsets[0] : offsets[-1]]], owners_of(offsets)] = True
        return np.packbits(marks, axis=1).view(np.uint64)


def _count_bits(bits: Array) -> Array:
    return np.bitwise_count(bits).sum(axis=-1, dtype=np.int64)
