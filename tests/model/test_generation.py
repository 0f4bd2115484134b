import numpy as np
import pytest
from scipy import stats

from lda_spark.errors import UserError
from lda_spark.model.generation import Process
from lda_spark.settings.generation import GenerateSettings


def drawn(**settings):
    shape = {"documents": 2000, "topics": 4, "words": 30, "length": 40}
    return Process.draw(GenerateSettings(**shape | settings))


def phi_of(process):
    phi = np.zeros((process.settings.topics, process.settings.words))
    for row in process.topic_words().to_pylist():
        phi[row["topic"], int(row["word"][1:])] = row["probability"]
    return phi


def test_a_topics_share_of_some_words_follows_the_dirichlets_marginal():
    phi = phi_of(drawn(topics=800, beta=0.2))
    assert phi.sum(axis=1) == pytest.approx(1)
    assert stats.kstest(phi[:, :10].sum(axis=1), stats.beta(2, 4).cdf).pvalue > 1e-3


def test_words_follow_theta_times_phi_and_lengths_are_poisson():
    process = drawn(beta=1.0, alpha=0.5)
    offsets, words = process.word_ids(0)
    lengths, theta = np.diff(offsets), np.array(process.doc_topics(0)["weights"].to_pylist())
    assert (lengths.mean(), lengths.var()) == pytest.approx((40, 40), rel=0.1)
    assert stats.kstest(theta[:, 0], stats.beta(0.5, 1.5).cdf).pvalue > 1e-3
    chosen = theta[:, 0] > 0.5
    expected = lengths[chosen] @ theta[chosen] @ phi_of(process)
    observed = np.bincount(words[np.repeat(chosen, lengths)], minlength=30)
    assert stats.chisquare(observed, expected / expected.sum() * observed.sum()).pvalue > 1e-3


def test_zipf_shapes_the_mean_of_the_topics():
    mean = phi_of(drawn(topics=400, beta=1.0, zipf=1)).mean(axis=0)
    assert mean[0] / mean[[1, 3, 9]] == pytest.approx([2, 4, 10], rel=0.15)


def test_an_endless_draw_is_refused():
    with pytest.raises(UserError, match="--beta"):
        drawn(topics=10_000, words=1_000_000, beta=1.0)
