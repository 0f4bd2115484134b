import numpy as np
import pytest
from scipy import optimize, special, stats

from lda_spark.arrays.portable import digamma, portable_log
from lda_spark.model.histograms import DocumentCounts, Histogram
from lda_spark.model.priors import learn_alpha, learn_beta
from tests.corpora import drawn_documents, fitted_topics
from tests.model.matrices import counts_of

WIDE = np.geomspace(1e-6, 1e12, 2001)


def test_the_logarithm_matches_numpys():
    assert portable_log(WIDE) == pytest.approx(np.log(WIDE), rel=1e-14, abs=1e-15)


def test_digamma_matches_scipys():
    assert digamma(WIDE) == pytest.approx(special.digamma(WIDE), rel=1e-12, abs=1e-12)


def drawn_rows(prior, rows, total):
    random = np.random.default_rng(0)
    return random.multinomial(1 + random.poisson(total, rows), random.dirichlet(prior, rows))


def most_likely(rows, parameters):
    """The Dirichlet-multinomial's prior by a general optimiser."""

    def loss(logs):
        prior = np.exp(logs) * np.ones(rows.shape[1])
        return -stats.dirichlet_multinomial.logpmf(rows, prior, rows.sum(axis=1)).mean()

    return np.exp(optimize.minimize(loss, np.zeros(parameters)).x)


def document_counts(rows):
    documents, topics = np.nonzero(rows)
    cells = Histogram.of(rows[documents, topics] << 16 | topics)
    return DocumentCounts(cells, Histogram.of(rows.sum(axis=1)))


def test_learning_alpha_ends_at_the_most_likely_one():
    rows, alpha = drawn_rows([0.05, 0.3, 1.5], 300, 40), np.full(3, 0.1)
    for _ in range(20):
        alpha = learn_alpha(alpha, document_counts(rows))
    assert alpha == pytest.approx(most_likely(rows, 3), rel=1e-3)


def test_learning_beta_ends_at_the_most_likely_one():
    rows, beta = drawn_rows(np.full(200, 0.2), 6, 900), 0.01
    for _ in range(20):
        beta = learn_beta(beta, counts_of(rows.T), 6)
    assert beta == pytest.approx(most_likely(rows, 1)[0], rel=1e-3)


def test_an_unused_topic_keeps_a_positive_alpha():
    alpha = learn_alpha(np.full(3, 0.1), document_counts(np.array([[3, 0, 1], [0, 0, 5]])))
    assert 0 < alpha[1] < 1e-3


@pytest.mark.parametrize(("alpha", "beta"), [(0.5, 0.1), (0.05, 0.03)])
def test_the_exact_sampler_learns_the_true_priors(alpha, beta):
    documents = drawn_documents(1000, 10, 1000, 80, alpha=alpha, beta=beta)
    found = fitted_topics(documents, 1000, topics=10, sampler="exact", alpha="auto", beta="auto")
    assert found.alpha.mean() == pytest.approx(alpha, rel=0.15)
    assert found.beta == pytest.approx(beta, rel=0.15)
