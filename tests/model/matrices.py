"""Topics from plain matrices, and their estimates by the textbook's formulas."""

import numpy as np

from lda_spark.model.topics import Topics
from lda_spark.sampling.counts import Counts


def counts_of(matrix):
    matrix = np.asarray(matrix)
    words, topics = np.nonzero(matrix)
    return Counts.of_cells(words, topics, matrix[words, topics], len(matrix))


def topics_of(matrix, alpha=0.1, beta=0.01):
    """From words x topics."""
    matrix = np.asarray(matrix, float)
    return Topics(counts_of(matrix), np.full(matrix.shape[1], alpha, float), beta)


def phi_of(matrix, beta):
    return (matrix + beta) / (matrix + beta).sum(axis=0)


def random_matrix(words, topics, seed=0):
    """Sparse, and without ties."""
    random = np.random.default_rng(seed)
    return random.exponential(20, (words, topics)) * (random.random((words, topics)) < 0.5)
