import numpy as np
import pytest

from lda_spark.model.topics import Topics
from lda_spark.sampling.counts import Counts


@pytest.mark.parametrize("seed", range(5))
def test_words_rank_by_falling_count_and_then_by_id(seed):
    random = np.random.default_rng(seed)
    matrix = random.integers(4, size=(300, 7)) / 16 * (np.arange(7) != 3)
    words, owners = random.permutation(np.argwhere(matrix)).T
    topics = Topics(Counts.of_cells(words, owners, matrix[words, owners], 300), np.ones(7), 0.1)
    for topic, column in enumerate(matrix.T):
        expected = sorted(np.flatnonzero(column), key=lambda word: (-column[word], word))
        ids, counts = topics.top(topic, 300)
        assert (ids.tolist(), counts.tolist()) == (expected, column[expected].tolist())
