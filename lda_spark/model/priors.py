"""Learning alpha and beta by Minka's fixed point."""

import math

import numpy as np

from lda_spark.arrays.layout import Array
from lda_spark.arrays.portable import digamma
from lda_spark.model.histograms import DocumentCounts, Histogram
from lda_spark.sampling.counts import Counts

_STEPS = 10
_SMALLEST = 1e-6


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
