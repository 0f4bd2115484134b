"""The moves of a run with a given K: it starts with spare topics, and merges them away."""

import numpy as np

from lda_spark.arrays.layout import Array
from lda_spark.protocols.shards import Shards
from lda_spark.sampling.counts import Counts
from lda_spark.sampling.halving import Halving
from lda_spark.store.snapshots import RunState
from lda_spark.training.merging import merge_labels
from lda_spark.training.moves import Move, counts_after, evidence_for
from lda_spark.training.plan import Plan, with_spare
from lda_spark.training.worth import worth_of

_IDLE = 0.1
"""An idle topic has less than this part of the median topic's worth."""


def first_alpha(plan: Plan) -> Array:
    if plan.start is not None and plan.has_reserve:
        return plan.start.alpha
    alpha = with_spare(plan.alpha, plan.schedule.spare_topics)
    if plan.schedule.spare_topics:
        alpha[-1] = max(alpha[-1], plan.schedule.background)
    return alpha


def spare_move(shards: Shards, plan: Plan, state: RunState, word_topic: Counts) -> Move:
    spare = plan.schedule.spare_in(state.iteration)
    if len(state.alpha) > plan.topics + spare:
        return _merged(plan, state.alpha, word_topic, spare)
    if spare and plan.schedule.renews(state.iteration):
        return _renewed(shards, plan, state, word_topic)
    if plan.has_reserve and state.iteration == plan.schedule.merge_after:
        return _without_idle_topics(shards, plan, state.alpha, word_topic)
    return Move(word_topic, state.alpha)


def _without_idle_topics(shards: Shards, plan: Plan, alpha: Array, word_topic: Counts) -> Move:
    """A topic of scraps is like no other, so two themes would be merged before it.

    Emptied by this sweep, it goes first. Of two twins, each worth little, one stays.
    """
    if not (evidence := evidence_for(shards, word_topic, len(alpha))):
        return Move(word_topic, alpha)
    worths, _, heirs = worth_of(evidence, word_topic, alpha, np.empty((0, 2), np.int64))
    is_idle, is_closed = worths < _IDLE * np.median(worths), np.zeros(len(alpha), bool)
    is_idle[: plan.pinned_topics] = False
    for topic in np.argsort(worths, kind="stable")[: len(alpha) - plan.topics]:
        is_closed[topic] = is_idle[topic] and not is_closed[heirs[topic]]
    lowered = np.where(is_closed, alpha.min(), alpha)
    return Move(word_topic, lowered, closed=np.flatnonzero(is_closed))


def _merged(plan: Plan, before: Array, word_topic: Counts, spare: int) -> Move:
    counts = plan.with_prior(word_topic, len(before))
    labels = merge_labels(counts, len(before), plan.topics + spare, plan.pinned_topics)
    is_learned = plan.learn_alpha and plan.start is not None
    alpha = np.bincount(labels, before) if is_learned else with_spare(plan.alpha, spare)
    background = labels[before.argmax()]
    alpha[background] = max(alpha[background], plan.schedule.background)
    return Move(word_topic.relabelled(labels), alpha, labels)


def _renewed(shards: Shards, plan: Plan, state: RunState, word_topic: Counts) -> Move:
    """Spare topics that found nothing make way for halves of the largest, which may hold two."""
    spare = plan.schedule.spare_topics
    merged = _merged(plan, state.alpha, word_topic, spare // 3)
    sizes = merged.word_topic.topic_totals(len(merged.alpha))
    if plan.schedule.background > merged.alpha.min():
        sizes[merged.alpha.argmax()] = -1
    largest = np.argsort(-sizes, kind="stable")[: spare - spare // 3]
    halving = Halving.at_random(merged.word_topic, len(sizes), plan.seed, state.iteration)
    halving = halving.only(largest)
    alpha = np.append(merged.alpha, merged.alpha[largest])
    return Move(counts_after(shards, merged.labels, halving), alpha, merged.labels, halving)
