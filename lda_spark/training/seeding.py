"""Seed words: prior counts that draw a theme to a topic, and stay in the finished model."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import Array, owners_of, run_sums
from lda_spark.model.topics import Topics
from lda_spark.model.vocabulary import Vocabulary
from lda_spark.sampling.counts import Counts, add_counts, weighted_sum
from lda_spark.text.tokenizer import tokenize
from lda_spark.training.plan import Plan

_SHARE_PER_WORD, _SHARE_PER_TOPIC = 0.03, 0.2
"""The most that a seed word's prior, and all of a topic's, may be of an average topic's tokens."""

_NEARBY_WEIGHT = 0.5
"""The weight of the words near the seed words, in average topics."""

_STEPS = 2**24


@dataclass(frozen=True)
class Seeds:
    words: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """By topic, as the vocabulary spells them."""

    names: Mapping[int, str] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()

    @staticmethod
    def of(
        given: Mapping[str, Sequence[str]], topics: Sequence[int], vocabulary: Vocabulary
    ) -> Seeds:
        """`given` has the user's words by name, and `topics` the id for each name."""
        words, names, warnings = {}, {}, []
        for topic, (name, entries) in zip(topics, given.items(), strict=True):
            spelled = dict(pair for entry in entries for pair in _spell(entry, vocabulary))
            if unknown := [entry for entry, found in spelled.items() if not found]:
                warnings.append(
                    f"Seed words of {name!r} that aren't in the vocabulary: {', '.join(unknown)}."
                )
            if known := sorted({word for found in spelled.values() for word in found}):
                words[topic], names[topic] = known, name
            else:
                warnings[-1] += " That is all of them, so they steer and name no topic."
        return Seeds(words, names, tuple(warnings))

    def prior(self, vocabulary: Vocabulary, word_counts: Array, topics: int) -> Counts | None:
        """In proportion to the corpus, so that seeds weigh the same at any size."""
        average, cells = int(word_counts.sum()) / topics, []
        for topic, words in self.words.items():
            each = max(1.0, average * min(_SHARE_PER_WORD, _SHARE_PER_TOPIC / len(words)))
            cells += [(vocabulary.ids[w], topic, each) for w in words if w in vocabulary.ids]
        if not cells:
            return None
        ids, owners, values = map(np.array, zip(*cells, strict=True))
        return Counts.of_cells(ids, owners, values, len(vocabulary))


def nearby_words(prior: Counts, topics: int, bags: Bags) -> Counts:
    """For each seeded topic, the words of the documents that its seed words occur in.

    Each occurrence gives its document the same weight, whatever its length. Sums are integers.
    """
    seeded, parts = owners_of(prior.offsets), [Counts.empty(prior.words)]
    for topic in np.unique(prior.topics):
        is_seed = np.isin(bags.words, seeded[prior.topics == topic], kind="table")
        hits = run_sums(is_seed, bags.offsets)
        near = bags.take(hits > 0)
        weights = hits[hits > 0] * _STEPS // near.lengths
        sums = np.zeros(prior.words, np.int64)
        np.add.at(sums, near.words, np.repeat(weights, near.lengths))
        words = np.flatnonzero(sums)
        parts.append(Counts.of_cells(words, np.full(len(words), topic), sums[words], prior.words))
    return add_counts(parts, topics)


def steered(plan: Plan, prior: Counts, near: Counts, word_counts: Array) -> Plan:
    """`near` is the corpus's `nearby_words`. Seed words alone would let their theme form elsewhere.

    So the words that are more frequent near them than elsewhere guide the sampling too. They are
    no part of the finished model.
    """
    words, tokens = owners_of(near.offsets), int(word_counts.sum())
    shares = near.values / near.topic_totals(plan.topics)[near.topics]
    excess = np.maximum(shares - word_counts[words] / tokens, 0)
    parts = [(prior, 1.0), (near._replace(values=excess), _NEARBY_WEIGHT * tokens / plan.topics)]
    parts += [] if plan.prior is None else [(plan.prior, 1.0)]
    pinned = int(prior.topics.max()) + 1
    return replace(plan, prior=weighted_sum(parts, plan.topics), pinned_topics=pinned)


def with_prior(topics: Topics, prior: Counts | None) -> Topics:
    if prior is None:
        return topics
    counts = weighted_sum([(topics.word_topic, 1.0), (prior, 1.0)], len(topics))
    return replace(topics, word_topic=counts)


def _spell(entry: str, vocabulary: Vocabulary) -> Iterator[tuple[str, list[str]]]:
    """The entry, or else each of its parts, with the vocabulary's words for it if it has all."""

    def known(text: str) -> list[str]:
        words = [text]
        if text not in vocabulary.ids and not vocabulary.recipe.ready_made_tokens:
            # A word or two can't show their language.
            recipe = replace(vocabulary.recipe, language_lists={})
            [words] = tokenize(pa.array([text]), recipe).to_lists()
        return words if all(word in vocabulary.ids for word in words) else []

    whole = known(entry)
    if len(whole) == 1 and (whole == [entry] or "_" in whole[0]):
        yield entry, whole
    else:
        yield from ((part, known(part)) for part in entry.split())
