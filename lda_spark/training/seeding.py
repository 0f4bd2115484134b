"""Seed words: prior counts that draw a theme to a topic, and stay in the finished model."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from lda_spark.model.topics import Topics
from lda_spark.model.vocabulary import Vocabulary
from lda_spark.sampling.counts import Counts, weighted_sum
from lda_spark.sampling.layout import Array
from lda_spark.text.tokenizer import tokenize
from lda_spark.training.plan import Plan

_SHARE_PER_WORD, _SHARE_PER_TOPIC = 0.03, 0.2
"""The most that a seed word's prior, and all of a topic's, may be of an average topic's tokens."""


@dataclass(frozen=True)
class Seeds:
    words: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """By topic, as the vocabulary spells them."""

    names: Mapping[int, str] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()

    @staticmethod
    def of(
        given: Mapping[str, Sequence[str]], topics: Sequence[int], vocabulary: Vocabulary
    ) -> "Seeds":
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


def steered(plan: Plan, prior: Counts | None) -> Plan:
    if prior is None:
        return plan
    parts = [(counts, 1.0) for counts in (plan.prior, prior) if counts is not None]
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
            [words] = tokenize(pa.array([text]), vocabulary.recipe).to_lists()
        return words if all(word in vocabulary.ids for word in words) else []

    whole = known(entry)
    if len(whole) == 1 and (whole == [entry] or "_" in whole[0]):
        yield entry, whole
    else:
        yield from ((part, known(part)) for part in entry.split())
