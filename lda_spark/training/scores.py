"""The scores that a run records on its way, and what they say of its end."""

import math
from dataclasses import dataclass
from functools import partial

import pyarrow as pa

from lda_spark.arrays.layout import Array
from lda_spark.model.histograms import DocumentCounts
from lda_spark.model.likelihood import joint_log_likelihood
from lda_spark.model.topics import Topics
from lda_spark.protocols.shards import Shards
from lda_spark.sampling.blocks import Block
from lda_spark.sampling.counts import Counts, weighted_sum
from lda_spark.store.snapshots import RunState
from lda_spark.training.plan import Plan
from lda_spark.training.sample import TokenSample, sample_fraction

SCORES = ("log_likelihood", "perplexity")

_LAST_PART = 0.35
_CLEAR_GAIN_PER_TOKEN = 0.05
_NOISE = 3
"""A settled chain's log-likelihood wanders by up to so many square roots of the tokens."""


def score(shards: Shards, plan: Plan, state: RunState, word_topic: Counts) -> dict[str, float]:
    """The `SCORES` of the shards' present assignments."""
    topics, alpha, beta = len(state.alpha), state.alpha, state.beta
    fraction = sample_fraction(int(word_topic.values.sum()), topics)
    counted = shards.total(partial(_Counted.of, fraction))
    likelihood = joint_log_likelihood(word_topic, counted.documents, alpha, beta, plan.prior)
    if plan.prior is not None:
        word_topic = weighted_sum([(word_topic, 1), (plan.prior, 1)], topics)
    perplexity = counted.sample.score(Topics(word_topic, alpha, beta)).perplexity
    return {"log_likelihood": likelihood} | ({"perplexity": perplexity} if perplexity else {})


def late_gain(history: pa.Table, tokens: int) -> float | None:
    """The log-likelihood per token that the last third of a stage gained, if it is scored twice."""
    start = len(history) * (1 - _LAST_PART)
    late = history.slice(max(0, math.floor(start) - 1))["log_likelihood"].drop_null().to_pylist()
    return (late[-1] - late[0]) / tokens if len(late) > 1 else None


def is_still_improving(history: pa.Table, tokens: int) -> bool:
    """Of the first stage, since that is where the topics form."""
    sampled = history["sampled"].to_numpy()
    gain = late_gain(history.filter(sampled == sampled[0]), tokens)
    return gain is None or gain > _CLEAR_GAIN_PER_TOKEN + _NOISE / math.sqrt(tokens * sampled[0])


@dataclass(frozen=True)
class _Counted:
    """What both scores need from the shards, so that one job fetches it."""

    documents: DocumentCounts
    sample: TokenSample

    @staticmethod
    def of(fraction: float, block: Block, assignments: Array) -> _Counted:
        sample = TokenSample.of(fraction, block, assignments)
        return _Counted(DocumentCounts.of(block, assignments), sample)

    def __add__(self, other: _Counted) -> _Counted:
        return _Counted(self.documents + other.documents, self.sample + other.sample)
