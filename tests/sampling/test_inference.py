import numpy as np
import pytest
from scipy import optimize, special

from lda_spark.model.topics import Topics
from lda_spark.sampling import inference
from lda_spark.sampling.counts import Counts
from lda_spark.sampling.inference import Phi, infer_weights, token_probabilities
from tests.corpora import bags_of

WORDS = 120


def drawn_topics(count, alpha=0.1, beta=0.01):
    """Words range from one topic to nearly all of them, and the last is in none."""
    random = np.random.default_rng(count)
    present = random.random((WORDS, count)) < np.geomspace(0.9, 0.5 / count, WORDS)[:, None]
    present[-1] = False
    words, topics = np.nonzero(present)
    counts = Counts.of_cells(words, topics, random.gamma(0.5, 40, len(words)), WORDS)
    return Topics(counts, np.full(count, alpha, float), beta)


def drawn_documents():
    random = np.random.default_rng(0)
    return [random.integers(0, WORDS, n).tolist() for n in (1, 2, 3, 4, 5, 9, 40, 300, 3000)]


def best_weights(topics, words):
    """The maximum that the fixed point stands for, by a general optimiser in float64."""
    rows, alpha = topics.phi_rows(np.array(words)), topics.alpha

    def loss(logits):
        theta = special.softmax(logits)
        probabilities = rows @ theta
        value = np.log(probabilities).sum() + alpha @ special.log_softmax(logits)
        return -value, theta * (len(words) + alpha.sum() - (1 / probabilities) @ rows) - alpha

    options = {"ftol": 1e-15, "gtol": 1e-9, "maxiter": 5000}
    found = optimize.minimize(loss, 0 * alpha, jac=True, method="L-BFGS-B", options=options)
    return special.softmax(found.x)


@pytest.fixture(params=["dense", "mixed", "sparse"])
def layout(request, monkeypatch):
    if request.param != "dense":
        monkeypatch.setattr(inference, "_ALL_DENSE_CELLS", 0)
        monkeypatch.setattr(inference, "_DENSE_SHARE", 4 if request.param == "mixed" else 0.5)

    def phi_of(topics):
        phi = Phi.of(topics.word_topic, topics.alpha, topics.beta)
        kinds = {"dense": {True}, "mixed": {True, False}, "sparse": {False}}
        assert set((phi.dense_starts >= 0).tolist()) == kinds[request.param]
        return phi

    return phi_of


@pytest.mark.parametrize(
    ("count", "alpha"), [(7, 0.1), (16, 2.0), (50, 0.1), (33, np.geomspace(0.01, 1, 33))]
)
def test_weights_are_near_the_true_maximum(layout, count, alpha):
    topics, documents = drawn_topics(count, alpha), drawn_documents()
    weights = infer_weights(bags_of(documents), layout(topics))
    expected = np.array([best_weights(topics, words) for words in documents])
    np.testing.assert_allclose(weights, expected, atol=0.008)
    np.testing.assert_allclose(weights.sum(axis=1), 1, atol=1e-6)


def test_a_document_has_the_same_bits_alone_in_a_batch_and_shuffled(layout):
    phi, documents = layout(drawn_topics(50)), drawn_documents()
    together = infer_weights(bags_of(documents), phi)
    for words, expected in zip(documents, together, strict=True):
        assert infer_weights(bags_of([words[::-1]]), phi)[0].tobytes() == expected.tobytes()


def test_token_probabilities_are_theta_times_phi(layout):
    topics, documents = drawn_topics(50), drawn_documents()
    theta = np.random.default_rng(1).dirichlet(np.ones(50), len(documents))
    expected = [topics.phi_rows(np.array(d)) @ t for d, t in zip(documents, theta, strict=True)]
    found = token_probabilities(bags_of(documents), theta, layout(topics))
    np.testing.assert_allclose(found, np.concatenate(expected), rtol=1e-5)


@pytest.mark.parametrize(("alpha", "beta"), [(1e-6, 1e-6), (1e4, 1e-6), (1e-6, 1e4)])
def test_extreme_priors_and_a_million_tokens_give_a_distribution(layout, alpha, beta):
    documents = [*drawn_documents(), [WORDS - 1], [3] * 1_000_000 + [WORDS - 1]]
    weights = infer_weights(bags_of(documents), layout(drawn_topics(20, alpha, beta)))
    assert (weights > 0).all()
    np.testing.assert_allclose(weights.sum(axis=1), 1, atol=1e-6)


def test_a_document_without_words_gets_the_mean_of_the_prior():
    topics = drawn_topics(3, np.array([1.0, 2.0, 5.0]))
    weights = infer_weights(bags_of([[1], [], [2]]), topics.phi)
    assert weights[1].tolist() == [0.125, 0.25, 0.625]
    assert infer_weights(bags_of([]), topics.phi).shape == (0, 3)
