import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from lda_spark.sampling.counts import Counts, add_counts, stack_rows, weighted_sum
from tests.corpora import dense

TOPICS = 70
matrices = arrays(np.int64, (4, TOPICS), elements=st.integers(-(2**40), 2**40), fill=st.just(0))
quick = settings(max_examples=40, derandomize=True, deadline=None)


def sparse(matrix):
    words, topics = np.nonzero(matrix)
    return Counts.of_cells(words, topics, matrix[words, topics], len(matrix))


@quick
@given(st.lists(matrices, min_size=1, max_size=4))
def test_sums_are_exact_past_32_bits_and_hold_no_zeros(parts):
    total = add_counts(list(map(sparse, parts)), TOPICS)
    assert all(map(np.array_equal, total, sparse(sum(parts)), strict=True))


@quick
@given(matrices, st.integers(0, 4))
def test_packed_slices_stack_to_the_whole(matrix, cut):
    counts = sparse(matrix)
    stacked = stack_rows([counts.rows(0, cut).packed(), counts.rows(cut, 4).packed()])
    assert all(map(np.array_equal, stacked, counts, strict=True))


def test_relabelling_adds_topics_up():
    merged = sparse(np.array([[1, 2, 4], [0, 8, 0]])).relabelled(np.array([1, 0, 1]))
    assert dense(merged, 2).tolist() == [[2, 5], [8, 0]]


def test_weighted_sum():
    parts = [(sparse(np.array([[2, 0]])), 0.25), (sparse(np.array([[1, 3]])), 1)]
    assert dense(weighted_sum(parts, 2), 2).tolist() == [[1.5, 3]]
