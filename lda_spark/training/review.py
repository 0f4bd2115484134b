"""The criterion for K: which topics don't earn their place, and are merged or deleted."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np

from lda_spark.arrays.layout import Array
from lda_spark.sampling.counts import Counts
from lda_spark.training.merging import word_distances
from lda_spark.training.worth import Evidence, worth_of

_NOISE = 4.5
"""Two halves of one theme differ by up to so many nats, times the root of their tokens."""

_WEAK = 0.3
"""A blend of other topics has less than this part of the median topic's worth per token."""

_LEAST_NATS, _MOST_ASKED = 400, 0.02
"""What a topic must be worth in all, unless that is more than so much per token of the corpus."""

_LONG_LIST, _WORTH_ON_A_LONG_LIST = 120, 0.002
"""What the topic of this rank must be worth per token. It grows with the rank's fourth power."""

_WORDS_COMPARED = 2000
_NEARLY_AS_CLOSE = 1.3


class Limit(StrEnum):
    """What kept K from being higher, as the run's summary says it."""

    DUPLICATES = "further topics only repeated these"
    CORPUS = "further topics had too few tokens behind them"
    LIST = "further topics added too little to so long a list"
    SWEEPS = "the search ran out of sweeps"


class Verdict(NamedTuple):
    labels: Array
    """Each topic's id after the merges."""

    deleted: Array
    """Ids, after the merges."""

    limit: Limit
    """If the topics have just been split, why the halves didn't all stay."""


def review(evidence: Evidence, word_topic: Counts, alpha: Array, pinned: int = 0) -> Verdict:
    """A topic takes part in one move at most, since the worth of the next isn't known yet."""
    topics, tokens = len(alpha), int(word_topic.values.sum())
    sizes = word_topic.topic_totals(topics) + 1
    pairs = _close_pairs(word_distances(word_topic, topics, _WORDS_COMPARED), pinned)
    worth = worth_of(evidence, word_topic, alpha, pairs)

    first, second = sizes[pairs.T]
    noise = _NOISE * np.sqrt(4 * first * second / (first + second)) / tokens
    apart = np.where(worth.merge < noise, 0, worth.merge)
    per_token = worth.deletion / sizes
    # A large topic is much of what stands in for it, so only a minor one can be judged per token.
    is_minor = worth.deletion < np.median(worth.deletion)
    alone = np.where(is_minor & (per_token < _WEAK * np.median(per_token)), 0, worth.deletion)

    least = alone.copy()
    np.minimum.at(least, pairs, apart[:, None])
    for_corpus, for_list = min(_LEAST_NATS / tokens, _MOST_ASKED), _needed_on_list(least)
    needed = max(for_corpus, for_list)
    alone[:pinned] = np.inf
    labels, deleted = _moves(pairs[apart < needed], alone < needed, worth.deletion, worth.heirs)

    limit = Limit.CORPUS if for_corpus > for_list else Limit.LIST
    if np.count_nonzero(least < needed) <= topics // 4:
        limit = Limit.SWEEPS
    # Real text leaves a tenth or more of the halves just short, and planted topics next to none.
    elif np.count_nonzero((least > 0) & (least < needed)) <= 1 + topics // 25:
        limit = Limit.DUPLICATES
    return Verdict(labels, deleted, limit)


def _needed_on_list(worths: Array) -> float:
    """What is asked at the last rank whose topic meets it."""
    ranks = np.arange(len(worths) + 1) / _LONG_LIST
    asked = _WORTH_ON_A_LONG_LIST * (ranks * ranks) * (ranks * ranks)
    return float(asked[np.count_nonzero(np.sort(worths)[::-1] >= asked[1:])])


def _moves(alike: Array, is_weak: Array, worths: Array, heirs: Array) -> tuple[Array, Array]:
    """Merges go first. A topic isn't deleted together with the one that would replace it."""
    groups = np.arange(len(heirs))
    is_busy, is_deleted = np.zeros((2, len(heirs)), bool)
    for kept, gone in alike:
        if not is_busy[kept] and not is_busy[gone]:
            groups[gone], is_busy[[kept, gone]] = kept, True
    for topic in np.argsort(worths, kind="stable"):
        if is_weak[topic] and not is_busy[topic] and not is_deleted[heirs[topic]]:
            is_deleted[topic] = is_busy[heirs[topic]] = True
    labels = np.unique(groups, return_inverse=True)[1].astype(np.uint16)
    return labels, labels[is_deleted]


def _close_pairs(distances: Array, pinned: int) -> Array:
    """Each topic with its nearest, and with the nearest that is still single. The closest first."""
    np.fill_diagonal(distances, np.inf)
    distances[:pinned, :pinned] = np.inf
    nearest = distances.min(axis=1)
    reach = _NEARLY_AS_CLOSE * np.maximum(nearest[:, None], nearest)
    close = np.argwhere(np.triu((distances <= reach) & (distances < np.inf)))
    close = close[np.argsort(distances[*close.T], kind="stable")]
    is_chosen = distances[*close.T] == nearest[close].max(axis=1, initial=0)
    matched: set[int] = set()
    for number, pair in enumerate(close.tolist()):
        if matched.isdisjoint(pair):
            matched.update(pair)
            is_chosen[number] = True
    return close[is_chosen]  # type: ignore[no-any-return]
