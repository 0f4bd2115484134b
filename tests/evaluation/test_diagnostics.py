import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import entropy

from lda_spark.evaluation.coherence import TopWords
from lda_spark.evaluation.diagnostics import describe_topics
from lda_spark.scoring.typical import most_typical
from tests.corpora import bags_of
from tests.model.matrices import phi_of, random_matrix, topics_of


def described(matrix):
    topics = topics_of(matrix)
    spellings = pa.chunked_array([[f"w{word}" for word in range(len(matrix))]])
    return describe_topics(topics, spellings, TopWords.of(topics).count(bags_of([[0, 1]])))


def test_diagnostics_equal_their_dense_formulas():
    matrix = random_matrix(400, 5)
    table, phi = described(matrix).to_pydict(), phi_of(matrix, 0.01)
    ranks = np.argsort(np.argsort(-matrix, axis=0), axis=0)
    roots = np.sqrt(phi_of(matrix * (ranks < 100), 0))
    alike = roots.T @ roots * (1 - np.eye(5))
    exclusive = phi / phi.sum(axis=1, keepdims=True)

    assert table["share"] == pytest.approx(matrix.sum(axis=0) / matrix.sum())
    assert table["top_words"][3] == [f"w{word}" for word in np.argsort(-phi[:, 3])[:20]]
    assert table["top_word_probabilities"][3] == pytest.approx(np.sort(phi[:, 3])[:-21:-1])
    assert table["exclusivity"] == pytest.approx(exclusive.mean(axis=0, where=ranks < 10))
    assert table["corpus_distance"] == pytest.approx(entropy(matrix, matrix.sum(axis=1)[:, None]))
    assert table["nearest_similarity"] == pytest.approx(alike.max(axis=0))
    assert table["nearest_topic"] == alike.argmax(axis=0).tolist()
    assert table["flags"] == [[]] * 5


def test_empty_and_duplicated_topics_are_flagged():
    first, second = random_matrix(100, 2).T
    matrix = np.column_stack([first, second, first / 2 + 0.1, second / 100, second * 0])
    rows = described(matrix).to_pylist()
    flags = [["near-duplicate"], [], ["near-duplicate"], ["empty"], ["empty"]]
    assert [row["flags"] for row in rows] == flags
    assert (rows[0]["nearest_topic"], rows[2]["nearest_topic"]) == (2, 0)
    assert rows[4]["top_words"] == []
    unknowable = ("npmi", "umass", "exclusivity", "corpus_distance", "nearest_topic")
    assert {rows[4][name] for name in unknowable} == {None}


CANDIDATE = st.tuples(
    st.integers(0, 2),
    st.sampled_from([0.4, 0.5, 0.6, 0.9]),
    st.integers(1, 3),
    st.sampled_from("abc"),
)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(CANDIDATE, max_size=60), st.integers(0, 60))
def test_typical_documents_are_the_best_whatever_the_parts_and_repeats(rows, cut):
    schema = {"topic": pa.int32(), "weight": pa.float64(), "tokens": pa.int32(), "id": pa.string()}

    def best(rows):
        named = [dict(zip(schema, row, strict=True)) for row in rows]
        found = most_typical(pa.Table.from_pylist(named, pa.schema(schema)))
        return [tuple(row.values()) for row in found.to_pylist()]

    one_of_each = {row[:3]: row for row in sorted(rows, reverse=True)}.values()
    expected = [row for k in range(3) for row in [r for r in one_of_each if r[0] == k][:5]]
    assert best(rows) == expected
    assert best(best(rows[cut:]) + best(rows[:cut]) * 2) == expected
