import numpy as np
import pyarrow as pa
import pytest

from lda_spark import UserError
from lda_spark.analysis.ranking import find_document, nearest
from tests.analysis.tables import doc_topics, rows_of


def test_a_few_words_do_not_win_by_chance():
    table = doc_topics([[0.97, 0.03], [0.8, 0.2], [0.6, 0.4], [0.1, 0.9]], [2, 200, 200, 200])
    found = nearest(rows_of(table), np.array([1.0, 0]), 3)
    assert [match.id for match in found] == [1, 2, 0]
    assert 0.7 < found[0].score < 0.8


def test_any_order_and_batches_give_the_same_list_with_copies_counted_once():
    random = np.random.default_rng(0)
    weights = random.dirichlet(np.full(30, 0.1), 100)
    table = doc_topics(np.tile(weights, (3, 1)))
    found = nearest(rows_of(table), weights[7], 20)
    assert found == nearest(rows_of(table.take(random.permutation(300)), 11), weights[7], 20)
    closest = np.argsort(-np.sqrt(weights) @ np.sqrt(weights[7]))[:20]
    assert [(match.id % 100, match.copies) for match in found] == [(n, 3) for n in closest]


def test_like_leaves_out_the_document_and_its_copies():
    rows = rows_of(doc_topics([[0.9, 0.1], [0.9, 0.1], [0.8, 0.2], [0.1, 0.9]]), 1)
    own = find_document(rows, "1", 2)
    assert [match.id for match in nearest(rows, own.weight_row, 5, but=own)] == [2, 3]


def test_an_id_must_name_one_scored_document():
    table = doc_topics([[0.9, 0.1], [0.5, 0.5], [0.2, 0.8]], [5, 5, 0], id=[b"\1", b"\1", b"\2"])
    with pytest.raises(UserError, match="different documents have the id '01'"):
        find_document(rows_of(table), "01", 2)
    with pytest.raises(UserError, match="no scored document has the id '02'"):
        find_document(rows_of(table), "02", 2)


def test_top_topics_serve_as_weights():
    entries = pa.list_(pa.struct({"topic": pa.int32(), "weight": pa.float32()}))
    top = [[{"topic": 2, "weight": 0.6}], None, [{"topic": 2, "weight": 0.9}]]
    table = pa.table(
        {
            "id": list("abc"),
            "tokens": [9, 0, 9],
            "top_topic": [2, None, 2],
            "top_topics": pa.array(top, entries),
        }
    )
    assert [match.id for match in nearest(rows_of(table), np.eye(3)[2], 5)] == ["c", "a"]
