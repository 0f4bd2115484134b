"""The joint log-likelihood of the words and their assignments."""

import math

import numpy as np

from lda_spark.arrays.layout import Array, owners_of
from lda_spark.model.histograms import DocumentCounts, Histogram
from lda_spark.sampling.counts import Counts

# Few distinct counts occur, so this is quicker than importing scipy.
_log_gamma = np.vectorize(math.lgamma, otypes=[float])


def joint_log_likelihood(
    word_topic: Counts,
    documents: DocumentCounts,
    alpha: Array,
    beta: float,
    prior: Counts | None = None,
) -> float:
    """log p(w, z), for integer counts. `prior` is what some cells have on top of beta."""
    topics, lengths = len(alpha), documents.lengths
    prior_mass = word_topic.words * beta + (0 if prior is None else prior.topic_totals(topics))
    return (
        _log_cells(word_topic, beta, prior)
        - _log_rising(prior_mass, word_topic.topic_totals(topics), 1)
        + _log_rising(alpha[documents.topics], documents.counts, documents.cells.times)
        - _log_rising(math.fsum(alpha), lengths.values, lengths.times)
    )


def _log_cells(word_topic: Counts, beta: float, prior: Counts | None) -> float:
    if prior is None or not len(prior.values):
        cells = Histogram.of(word_topic.values)
        return _log_rising(beta, cells.values, cells.times)
    from scipy.special import gammaln

    own, known = (owners_of(counts.offsets) << 16 | counts.topics for counts in (word_topic, prior))
    found = np.searchsorted(known, own).clip(max=len(known) - 1)
    priors = beta + np.where(known[found] == own, prior.values[found], 0)
    return float(np.sum(gammaln(priors + word_topic.values) - gammaln(priors)))


def _log_rising(prior: Array | float, counts: Array, times: Array | int) -> float:
    return math.fsum((times * (_log_gamma(prior + counts) - _log_gamma(prior))).tolist())
