"""Learning alpha and beta by Minka's fixed point.

The results feed draws, so only + - x / are used, in a fixed order: libraries' logarithms and
digammas differ in their last bits from one CPU to another.
"""

import math

import numpy as np

from lda_spark.model.histograms import DocumentCounts, Histogram
from lda_spark.sampling.counts import Counts
from lda_spark.sampling.layout import Array

_STEPS = 10
_SMALLEST = 1e-6
_SHIFT = 10


def learn_alpha(alpha: Array, documents: DocumentCounts) -> Array:
    topics, lengths = documents.topics, documents.lengths
    for _ in range(_STEPS):
        gains = documents.cells.times * _digamma_gain(alpha[topics], documents.counts)
        whole = math.fsum(lengths.times * _digamma_gain(np.array(math.fsum(alpha)), lengths.values))
        alpha = np.maximum(alpha * np.bincount(topics, gains, len(alpha)) / whole, _SMALLEST)
    return alpha


def learn_beta(beta: float, word_topic: Counts, topics: int) -> float:
    cells, words = Histogram.of(word_topic.values), word_topic.words
    totals = word_topic.topic_totals(topics)
    for _ in range(_STEPS):
        gain = math.fsum(cells.times * _digamma_gain(np.array(beta), cells.values))
        whole = math.fsum(_digamma_gain(np.array(words * beta), totals))
        beta = max(beta * gain / (words * whole), _SMALLEST)
    return beta


def _digamma_gain(prior: Array, counts: Array) -> Array:
    return digamma(prior + counts) - digamma(prior)


def digamma(x: Array) -> Array:
    """By the recurrence up to x + 10, and there the asymptotic series."""
    recurrence = sum(1 / (x + i) for i in range(_SHIFT))
    x = x + _SHIFT
    r = 1 / (x * x)
    series = r * (1 / 12 - r * (1 / 120 - r * (1 / 252 - r * (1 / 240 - r / 132))))
    return portable_log(x) - 0.5 / x - series - recurrence  # type: ignore[no-any-return]


def portable_log(x: Array) -> Array:
    """The natural logarithm of positive numbers, with the same bits on every CPU."""
    mantissa, exponent = np.frexp(x)
    ratio = (mantissa - _CENTRE) / (mantissa + _CENTRE)
    square, series = ratio * ratio, np.zeros_like(ratio)
    for odd in range(21, 0, -2):
        series = series * square + 1 / odd
    return 2 * ratio * series + (exponent - 0.5) * _LOG_2


_CENTRE = 0.7071067811865476
_LOG_2 = 0.6931471805599453
