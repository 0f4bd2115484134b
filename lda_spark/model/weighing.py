"""From a document's words to its weights and its top topic, as the model prescribes."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import Array, owners_of
from lda_spark.model.flags import BACKGROUND, flagged
from lda_spark.model.topics import Topics
from lda_spark.model.vocabulary import Vocabulary
from lda_spark.sampling.counts import Counts
lazy from lda_spark.sampling.inference import infer_weights

WORD_SUBJECTS = "word_subjects"
"""Only a model of short texts has this table: each word's tokens by their document's top topic."""

SUBJECTS_SCHEMA = pa.schema({"word": pa.string(), "topic": pa.int32(), "count": pa.float64()})

_LEAST_TOKENS, _LEAST_SHARE = 0.5, 0.02
"""With less of any other topic, a document has nothing but the background."""


@dataclass(frozen=True, eq=False)
class Weigher:
    topics: Topics

    votes: Array | None = None
    """How much each word counts, from 0 to 1. Without them, all count in full."""

    background: Array = field(default_factory=lambda: np.empty(0, np.int64))

    @staticmethod
    def of(topics: Topics, vocabulary: Vocabulary, tables: Mapping[str, pa.Table]) -> Weigher:
        background = flagged(tables, BACKGROUND)
        if WORD_SUBJECTS not in tables:
            return Weigher(topics, None, background)
        if len(subjects := tables[WORD_SUBJECTS]):
            words = pc.index_in(subjects["word"], vocabulary.table["word"]).to_numpy()
            own = words, subjects["topic"].to_numpy(), subjects["count"].to_numpy()
            ids, owners, counts = map(np.append, cells_of(topics.word_topic), own, strict=True)
            both = summed_cells(ids, owners, counts, len(vocabulary))
            topics = Topics(both._replace(values=both.values / 2), topics.alpha, topics.beta)
        return Weigher(topics, votes_of(topics), background)

    def weights(self, bags: Bags) -> Array:
        """float32 [documents, topics]."""
        return infer_weights(bags, self.topics.phi, votes=self.votes)

    def top_topics(self, weights: Array, lengths: Array) -> Array:
        """The heaviest, but a background topic only for a document that has nothing else."""
        heaviest: Array = weights.argmax(axis=1)
        rows = np.flatnonzero(np.isin(heaviest, self.background))
        others = weights[rows]
        others[:, self.background] = 0
        seconds = others.argmax(axis=1)
        tokens = tokens_by_topic(others, lengths[rows], self.topics)[np.arange(len(rows)), seconds]
        has_more = tokens >= np.maximum(_LEAST_TOKENS, _LEAST_SHARE * lengths[rows])
        heaviest[rows[has_more]] = seconds[has_more]
        return heaviest


def tokens_by_topic(weights: Array, lengths: Array, topics: Topics) -> Array:
    """The expected counts behind some documents' weights, without the prior's part."""
    tokens: Array = weights * (lengths[:, None] + math.fsum(topics.alpha)) - topics.alpha
    return np.maximum(tokens, 0)


def votes_of(topics: Topics) -> Array:
    """The chance that two uses of a word have one topic, scaled so that an even spread gives 0."""
    size, counts = len(topics), topics.word_topic
    if size == 1:
        return np.ones(counts.words, np.float32)
    floors = topics.probabilities(np.zeros(size))
    own, owners = topics.probabilities(counts.values, counts.topics), owners_of(counts.offsets)
    floor = floors[counts.topics]
    sums = math.fsum(floors) + np.bincount(owners, own - floor, counts.words)
    excess = np.bincount(owners, own * own - floor * floor, counts.words)
    squares = math.fsum(floors * floors) + excess
    votes: Array = np.clip((size * squares / (sums * sums) - 1) / (size - 1), 0, 1)
    return votes.astype(np.float32)


def cells_of(counts: Counts) -> tuple[Array, Array, Array]:
    return owners_of(counts.offsets), counts.topics, counts.values


def summed_cells(word_ids: Array, topics: Array, values: Array, words: int) -> Counts:
    cells = word_ids.astype(np.int64) << 16 | topics
    order = np.argsort(cells, kind="stable")  # Quick on cells that are nearly in order.
    cells = cells[order]
    is_first = np.diff(cells, prepend=-1) != 0
    cells, sums = cells[is_first], np.bincount(np.cumsum(is_first), values[order])[1:]
    offsets = np.searchsorted(cells, np.arange(words + 1) << 16).astype(np.uint32)
    return Counts(offsets, cells.astype(np.uint16), sums)


def regrouped_subjects(subjects: pa.Table, sources: list[list[int]]) -> pa.Table:
    """`sources` has each new topic's old ones. A word and a topic may then have several rows."""
    old = pa.array([topic for group in sources for topic in group], pa.int32())
    new = pa.array([topic for topic, group in enumerate(sources) for _ in group], pa.int32())
    return subjects.set_column(
        1, "topic", new.take(pc.index_in(subjects["topic"], old))
    ).drop_null()
