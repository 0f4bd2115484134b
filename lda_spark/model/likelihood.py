"""The joint log-likelihood of the words and their assignments."""

import math

import numpy as np

from lda_spark.model.histograms import DocumentCounts, Histogram
from lda_spark.sampling.counts import Counts
from lda_spark.sampling.layout import Array

_log_gamma = np.vectorize(math.lgamma, otypes=[float])


def joint_log_likelihood(
    word_topic: Counts, documents: DocumentCounts, alpha: Array, beta: float
) -> float:
    """log p(w, z), for integer counts."""
    cells, lengths = Histogram.of(word_topic.values), documents.lengths
    return (
        _log_rising(beta, cells.values, cells.times)
        - _log_rising(word_topic.words * beta, word_topic.topic_totals(len(alpha)), 1)
        + _log_rising(alpha[documents.topics], documents.counts, documents.cells.times)
        - _log_rising(math.fsum(alpha), lengths.values, lengths.times)
    )


def _log_rising(prior: Array | float, counts: Array, times: Array | int) -> float:
    return math.fsum(times * (_log_gamma(prior + counts) - _log_gamma(prior)))
