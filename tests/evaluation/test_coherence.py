import math

import duckdb
import numpy as np
import pyarrow as pa
import pytest

from lda_spark.evaluation import coherence
from lda_spark.evaluation.coherence import TopWords
from tests.corpora import bags_of
from tests.model.matrices import random_matrix, topics_of

TOPICS = topics_of(random_matrix(40, 3))


def random_documents(count, length):
    random = np.random.default_rng(1)
    return [random.integers(40, size=random.integers(2, length)).tolist() for _ in range(count)]


def by_sql(documents, measure):
    """DuckDB counts the documents and applies the published formula, with none of our code."""
    database = duckdb.connect()
    database.register("documents", pa.table({"words": documents}))
    top = [
        {"topic": topic, "rank": rank, "word": word}
        for topic, words in enumerate(TOPICS.top_word_ids(10))
        for rank, word in enumerate(words)
    ]
    database.register("top", pa.Table.from_pylist(top))
    means = database.sql(f"""
        select avg({measure}) from (
            select a.topic, avg((a.word in words)::int) higher, avg((b.word in words)::int) lower,
                   avg((a.word in words and b.word in words)::int) together
            from top a join top b on a.topic = b.topic and a.rank < b.rank, documents
            group by a.topic, a.rank, b.rank
        ) group by topic order by topic
    """)
    return [mean for (mean,) in means.fetchall()]


def test_a_case_worked_by_hand():
    documents = [[0, 1, 1], [0, 1], [0, 2], [3], []]
    counted = TopWords.of(topics_of([[3], [2], [1], [0]])).count(bags_of(documents))
    npmi = [math.log(4 / 3) / math.log(2), math.log(4 / 3) / math.log(4), -1]
    umass = [math.log(2 / 3), math.log(1 / 3), math.log(1e-12 / 0.5)]
    assert counted.summary() == pytest.approx({"coherence": np.mean(npmi), "umass": np.mean(umass)})


def test_npmi_agrees_with_sql_where_every_pair_meets():
    documents = random_documents(300, 30)
    counted = TopWords.of(TOPICS).count(bags_of(documents))
    assert counted.pairs.all()
    assert counted.npmi == pytest.approx(
        by_sql(documents, "ln(together / (higher * lower)) / -ln(together)"), abs=1e-9
    )


def test_umass_agrees_with_sql_also_for_pairs_that_never_meet():
    documents = random_documents(100, 8)
    counted = TopWords.of(TOPICS).count(bags_of(documents))
    assert not counted.pairs.all()
    assert counted.umass == pytest.approx(
        by_sql(documents, "ln((together + 1e-12) / higher)"), abs=1e-9
    )


@pytest.mark.parametrize(("documents", "npmi"), [([[2], [1]], -1), ([[2]], -1), ([[0, 1]], 1)])
def test_absent_and_ever_present_words_give_finite_scores(documents, npmi):
    summary = TopWords.of(topics_of([[2], [1], [0]])).count(bags_of(documents)).summary()
    assert summary["coherence"] == npmi
    assert math.isfinite(summary["umass"])


def test_a_topic_without_a_pair_is_left_out_of_the_mean():
    counted = TopWords.of(topics_of([[2, 0, 1], [1, 0, 0]])).count(bags_of([[0, 1]]))
    assert np.isnan(counted.npmi).tolist() == [False, True, True]
    assert counted.summary()["coherence"] == 1


def test_counts_are_the_same_in_any_parts(monkeypatch):
    documents, top = random_documents(100, 12), TopWords.of(TOPICS)
    whole = top.count(bags_of(documents))
    monkeypatch.setattr(coherence, "_MARKS_AT_ONCE", 30)
    parts = top.count(bags_of(documents[37:])) + top.count(bags_of(documents[:37]))
    assert (parts.pairs.tolist(), parts.summary()) == (whole.pairs.tolist(), whole.summary())
