"""The moves by which `--topics auto` changes the number of topics, each just before a sweep."""

import math
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from lda_spark.arrays.layout import Array
from lda_spark.model.priors import learn_alpha
from lda_spark.protocols.shards import Shards
from lda_spark.sampling.blocks import Block
from lda_spark.sampling.counts import Counts, add_counts
from lda_spark.sampling.halving import Halving
from lda_spark.store.snapshots import RunState
from lda_spark.training.merging import lookalike_labels
from lda_spark.training.plan import Plan, alpha_for
from lda_spark.training.review import Limit, review
from lda_spark.training.sample import TokenSample
from lda_spark.training.schedule import background_boost
from lda_spark.training.worth import Evidence

_SAMPLE_PER_TOPIC, _LEAST_SAMPLE, _MOST_SAMPLE = 1500, 30_000, 200_000
_HOT_ALPHA = 0.1
"""Times the root of a document's mean count. With less, documents stay in the wrong halves."""


@dataclass(frozen=True)
class Move:
    """The counts and weights after it, and what the sweep does to the assignments to match."""

    word_topic: Counts
    alpha: Array
    labels: Array | None = None
    halving: Halving | None = None
    closed: Array = field(default_factory=lambda: np.empty(0, np.uint16))
    """No token may draw these topics, so the sweep shares theirs out among the others."""

    limit: Limit | None = None


def next_move(shards: Shards, plan: Plan, state: RunState, word_topic: Counts) -> Move:
    search, pinned = plan.search, plan.pinned_topics
    iteration, alpha = state.iteration, state.alpha
    assert search is not None
    if iteration in search.splits:
        halving = Halving.at_random(word_topic, len(alpha), plan.seed, iteration)
        return _split(shards, halving, alpha, search.tokens / search.documents)
    if iteration in search.reviews and len(alpha) > 1:
        move = _reviewed(shards, word_topic, alpha, pinned)
        return move if search.follows_last_split(iteration) else replace(move, limit=None)
    if iteration <= plan.schedule.merge_after:
        return _without_empty_topics(word_topic, alpha, pinned)
    if iteration == plan.schedule.merge_after + 1:
        move = _without_empty_topics(word_topic, alpha, pinned)
        # Where the topics are all that there is to find, a background would only spoil one.
        if state.limit in (Limit.CORPUS, Limit.LIST) and len(move.alpha) > pinned:
            commonest = pinned + move.alpha[pinned:].argmax()
            move.alpha[commonest] += background_boost(search.tokens / search.documents)
    elif iteration in search.tidyings:
        # Versions of a pasted passage earn their place, yet are one topic to a reader.
        move = _relabelled(word_topic, alpha, lookalike_labels(word_topic, alpha, pinned))
    else:
        return Move(word_topic, alpha)
    if not plan.learn_alpha:
        return replace(move, alpha=alpha_for(search.alpha, len(move.alpha)))
    return move


def evidence_for(shards: Shards, word_topic: Counts, topics: int) -> Evidence | None:
    """None where chance has passed over a few very long documents."""
    size = min(max(_SAMPLE_PER_TOPIC * topics, _LEAST_SAMPLE), _MOST_SAMPLE)
    fraction = min(1.0, size / int(word_topic.values.sum()))
    evidence = Evidence.of(shards.total(partial(TokenSample.of, fraction)))
    return evidence if len(evidence.documents.words) else None


def _reviewed(shards: Shards, word_topic: Counts, alpha: Array, pinned: int) -> Move:
    if not (evidence := evidence_for(shards, word_topic, len(alpha))):
        return Move(word_topic, alpha)
    alpha = learn_alpha(alpha, evidence.document_counts)
    labels, deleted, limit = review(evidence, word_topic, alpha, pinned)
    return replace(_relabelled(word_topic, alpha, labels), closed=deleted, limit=limit)


def _split(shards: Shards, halving: Halving, alpha: Array, length: float) -> Move:
    halves = np.tile(np.maximum(alpha / 2, _HOT_ALPHA * math.sqrt(length / (2 * len(alpha)))), 2)
    return Move(counts_after(shards, None, halving), halves, halving=halving)


def _without_empty_topics(word_topic: Counts, alpha: Array, pinned: int) -> Move:
    is_kept = word_topic.topic_totals(len(alpha)) > 0
    is_kept[:pinned] = True
    labels = np.maximum(np.cumsum(is_kept) - 1, 0).astype(np.uint16)
    return _relabelled(word_topic, alpha * is_kept, labels)


def _relabelled(word_topic: Counts, alpha: Array, labels: Array) -> Move:
    if labels.max() + 1 == len(labels):
        return Move(word_topic, alpha)
    return Move(word_topic.relabelled(labels), np.bincount(labels, alpha), labels)


def counts_after(shards: Shards, labels: Array | None, halving: Halving) -> Counts:
    return shards.total(partial(_Halves.of, labels, halving)).word_topic


@dataclass(frozen=True)
class _Halves:
    word_topic: Counts
    topics: int

    @staticmethod
    def of(labels: Array | None, halving: Halving, block: Block, assignments: Array) -> _Halves:
        topics = int(halving.seconds.max()) + 1
        assignments = assignments if labels is None else labels[assignments]
        return _Halves(add_counts([block.tally(halving.of(block, assignments))], topics), topics)

    def __add__(self, other: _Halves) -> _Halves:
        return _Halves(add_counts([self.word_topic, other.word_topic], self.topics), self.topics)
