import numpy as np
import pytest

from lda_spark.arrays.hashing import keyed
from lda_spark.model.topics import Topics
from lda_spark.sampling import inference
from lda_spark.sampling.drawing import draw_topics
from tests.corpora import bags_of
from tests.model.matrices import counts_of

DRAWS = 40_000


@pytest.mark.parametrize("topics", [1, 5, 37, 70])
def test_draws_follow_theta_times_phi_for_dense_and_sparse_words(topics, monkeypatch):
    monkeypatch.setattr(inference, "_ALL_DENSE_CELLS", 0)
    random = np.random.default_rng(0)
    counts = random.integers(1, 9, (3, topics)).astype(float)
    counts[1:, 2:] = 0
    model = Topics(counts_of(counts), np.full(topics, 0.1), 0.3)
    bags, theta = bags_of([np.repeat([0, 1, 2], DRAWS)] * 2), random.dirichlet([1] * topics, 2)
    states = keyed(np.arange(2, dtype=np.uint64), "test")
    drawn = draw_topics(bags, theta, model.phi, states).reshape(2, 3, DRAWS)
    for document, word in np.ndindex(2, 3):
        masses = theta[document] * model.phi_rows(np.array([word]))[0]
        expected = DRAWS * masses / masses.sum()
        found = np.bincount(drawn[document, word], minlength=topics)
        assert (abs(found - expected) <= 4.5 * np.sqrt(expected) + 1).all()
