"""The `topics` table: what each topic is, and how good. Nothing here is words x topics."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from lda_spark.arrays.layout import Array, offsets_of, owners_of
from lda_spark.evaluation.coherence import COHERENCE_WORDS, Cooccurrence
from lda_spark.model.flags import EMPTY, NEAR_DUPLICATE
from lda_spark.model.similarity import DUPLICATE_SIMILARITY, SIMILARITY_WORDS, similarity_rows
from lda_spark.model.topics import Topics

TOP_WORDS = 20

_EMPTY_PART_OF_EVEN_SHARE = 0.05


def describe_topics(
    topics: Topics,
    spellings: pa.ChunkedArray,
    counted: Cooccurrence,
    spread_flags: Mapping[str, Array] = frozendict(),
) -> pa.Table:
    """`spread_flags` has the topics that documents show to be background or narrow."""
    offsets, words, probabilities = _top_words(topics, TOP_WORDS)
    is_empty = (topics.shares < _EMPTY_PART_OF_EVEN_SHARE / len(topics)) | (topics.totals < 1)
    nearest, similarity = nearest_topics(topics, ~is_empty)
    flags = [
        [EMPTY] if empty else [NEAR_DUPLICATE] if alike >= DUPLICATE_SIMILARITY else []
        for empty, alike in zip(is_empty, similarity, strict=True)
    ]
    for flag, chosen in spread_flags.items():
        for topic in chosen[~is_empty[chosen]]:
            flags[topic].append(flag)
    scores = {
        "npmi": counted.npmi,
        "umass": counted.umass,
        "exclusivity": exclusivity(topics),
        "corpus_distance": corpus_distance(topics),
    }
    starts = pa.array(offsets, pa.int32())
    return pa.table(
        {
            "topic": np.arange(len(topics), dtype=np.int32),
            "share": topics.shares,
            "tokens": topics.totals,
            "top_words": pa.ListArray.from_arrays(starts, spellings.combine_chunks().take(words)),
            "top_word_probabilities": pa.ListArray.from_arrays(starts, probabilities),
            **{name: pa.array(values, mask=np.isnan(values)) for name, values in scores.items()},
            "nearest_topic": pa.array(nearest, mask=similarity == 0),
            "nearest_similarity": similarity,
            "flags": pa.array(flags, pa.list_(pa.string())),
        }
    )


def exclusivity(topics: Topics) -> Array:
    """The mean over a topic's top words of its phi, as a share of the sum over all topics."""
    offsets, words, probabilities = _top_words(topics, COHERENCE_WORDS)
    distinct, places = np.unique(words, return_inverse=True)
    counts, unseen = topics.word_topic.take(distinct), topics.probabilities(np.zeros(len(topics)))
    seen = counts.values * (unseen / topics.beta)[counts.topics]
    everywhere = unseen.sum() + np.bincount(owners_of(counts.offsets), seen, len(distinct))
    sums = np.bincount(owners_of(offsets), probabilities / everywhere[places], len(topics))
    with np.errstate(invalid="ignore"):
        return sums / np.diff(offsets)


def corpus_distance(topics: Topics) -> Array:
    """The Kullback-Leibler divergence of each topic's counts from those of all topics."""
    starts, words, counts = topics.ranked
    corpus = np.bincount(words, counts) / topics.totals.sum()
    distances = np.full(len(topics), np.nan)
    for topic in np.flatnonzero(topics.totals):
        cells = slice(starts[topic], starts[topic + 1])
        own = counts[cells] / topics.totals[topic]
        distances[topic] = np.sum(own * np.log(own / corpus[words[cells]]), where=own > 0)
    return distances


def nearest_topics(topics: Topics, is_candidate: Array) -> tuple[Array, Array]:
    """Each topic's most similar other among the candidates, and their similarity."""
    tops = topics.tops(SIMILARITY_WORDS)
    nearest, similarity = np.zeros(len(topics), np.int32), np.zeros(len(topics))
    for topic, row in enumerate(similarity_rows(tops, tops)):
        row *= is_candidate
        row[topic] = 0
        nearest[topic], similarity[topic] = row.argmax(), row.max()
    return nearest, similarity


def _top_words(topics: Topics, count: int) -> tuple[Array, Array, Array]:
    """Offsets by topic, word ids and their probabilities."""
    words, counts = zip(*topics.tops(count), strict=True)
    offsets = offsets_of(np.array(list(map(len, words))))
    probabilities = topics.probabilities(np.concatenate(counts), owners_of(offsets))
    return offsets, np.concatenate(words), probabilities
