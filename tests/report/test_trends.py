import pytest

from lda_spark import UserError
from lda_spark.engines.spark.trends import sum_by


def doc_topics(spark, value, rows=200, weights="array(float(1 - id % 2), float(id % 2)) weights"):
    """Even rows are one token of topic 0, and odd rows three of topic 1."""
    return spark.range(0, rows, 1, 2).selectExpr(
        f"{value} as `my.column`", "1 + 2 * (id % 2) as tokens", weights
    )


def trend_of(frame, is_asked_for=False):
    return sum_by(frame, "my.column", 2, is_asked_for=is_asked_for)


@pytest.mark.parametrize(
    ("value", "step", "labels"),
    [
        ("string(1790 + id)", "2 years", ["1790 – 1791", "1988 – 1989"]),
        ("date_add(date'2024-01-01', int(id) * 5)", "month", ["2024-01", "2026-09"]),
        ("20240301 + id % 5", "day", ["2024-03-01", "2024-03-05"]),
        ("concat('2024-03-01T0', id % 4, ':30')", "hour", ["2024-03-01 00:00", "2024-03-01 03:00"]),
        ("id / 1000", "step of 0.002", ["0 – 0.002", "0.198 – 0.2"]),
        ("string(id % 11)", "", ["0", "10"]),
    ],
)
def test_steps_suit_the_column(spark, value, step, labels):
    trend = trend_of(doc_topics(spark, value))
    assert (trend.step, [trend.labels[0], trend.labels[-1]]) == (step, labels)
    assert sum(trend.documents) == 200
    assert (trend.positions is None) == (step == "")


def test_shares_weigh_tokens_and_unusable_dates_are_counted(spark):
    value = """case when id = 0 then null when id = 1 then '9999-12-31' when id = 2 then 'n/a'
        when id = 3 or id >= 100 then '2024-01-02' else '2024-01-01' end"""
    trend = trend_of(doc_topics(spark, value))
    assert (trend.documents, trend.left_out) == ([96, 101], 3)
    assert trend.shares[0] == pytest.approx([1 / 4, 50 / (50 + 51 * 3)])


def test_many_labels_are_shown_only_when_asked_for_and_then_bounded(spark):
    top = "array(named_struct('topic', int(id % 2), 'weight', float(0.6))) top_topics"
    frame = doc_topics(spark, "if(id < 2, ' ', concat('user', id div 2))", weights=top)
    assert trend_of(frame) is None
    trend = trend_of(frame, is_asked_for=True)
    assert trend.labels[50:] == ["(49 more)", "(no value)"]
    assert trend.documents == [2] * 50 + [98, 2]
    assert trend.shares[1] == pytest.approx(0.75, abs=1e-4)
    assert trend.is_partial


def test_no_documents_and_columns_without_labels(spark):
    assert trend_of(doc_topics(spark, "id", rows=0), is_asked_for=True) is None
    assert trend_of(doc_topics(spark, "array(id)")) is None
    with pytest.raises(UserError, match="is array"):
        trend_of(doc_topics(spark, "array(id)"), is_asked_for=True)


def test_a_session_may_reserve_the_keywords_of_standard_sql(spark):
    strict = spark.newSession()
    strict.conf.set("spark.sql.ansi.enabled", "true")
    strict.conf.set("spark.sql.ansi.enforceReservedKeywords", "true")
    assert trend_of(doc_topics(strict, "20240301 + id % 5")).step == "day"
