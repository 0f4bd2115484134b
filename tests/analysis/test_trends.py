from datetime import UTC, date, datetime, timedelta

import numpy as np
import pyarrow as pa
import pytest

from lda_spark import UserError
from lda_spark.analysis.trends import sum_by
from tests.analysis.tables import rows_of


def doc_topics(value, rows=200):
    """Even rows are one token of topic 0, and odd rows three of topic 1."""
    weights = [[1 - n % 2, n % 2] for n in range(rows)]
    return pa.table(
        {
            "my.column": [value(n) for n in range(rows)],
            "tokens": pa.array([1 + 2 * (n % 2) for n in range(rows)], pa.int32()),
            "weights": pa.array(weights, pa.list_(pa.float32())),
        }
    )


def trend_of(table, is_asked_for=False):
    return sum_by(rows_of(table, 70), "my.column", np.array([0.5, 0.5]), is_asked_for=is_asked_for)


@pytest.mark.parametrize(
    ("value", "step", "labels"),
    [
        (lambda n: str(1790 + n), "2 years", ["1790 – 1791", "1988 – 1989"]),
        (lambda n: date(1790 + n, 6, 1), "2 years", ["1790 – 1791", "1988 – 1989"]),
        (lambda n: date(2024, 1, 1) + timedelta(n * 5), "month", ["2024-01", "2026-09"]),
        (lambda n: f"{1960 + n // 12}-{1 + n % 12}", "quarter", ["1960 Q1", "1976 Q3"]),
        (
            lambda n: datetime(2024, 1, 3, 5, tzinfo=UTC) + timedelta(n),
            "week",
            ["Week of 2024-01-01", "Week of 2024-07-15"],
        ),
        (lambda n: 20240301 + n % 5, "day", ["2024-03-01", "2024-03-05"]),
        (lambda n: f"2024/03/0{1 + n % 5}", "day", ["2024-03-01", "2024-03-05"]),
        (lambda n: f"2024-03-01T0{n % 4}:30", "hour", ["2024-03-01 00:00", "2024-03-01 03:00"]),
        (lambda n: n / 1000, "step of 0.002", ["0 – 0.002", "0.198 – 0.2"]),
        (lambda n: str(n % 11), "", ["0", "10"]),
        (lambda n: n % 3 == 0, "", ["false", "true"]),
    ],
)
def test_steps_suit_the_column(value, step, labels):
    trend = trend_of(doc_topics(value))
    assert (trend.steps.name, [trend.steps.labels[0], trend.steps.labels[-1]]) == (step, labels)
    assert sum(trend.documents) == 200
    assert (trend.steps.positions is None) == (step == "")


def test_shares_weigh_tokens_and_unusable_dates_are_counted():
    first = [None, "9999-12-31", "n/a", "2024-01-02", "2024-02-30", "2024-13-01"]
    trend = trend_of(doc_topics(lambda n: first[n] if n < 6 else f"2024-01-0{1 + n // 100}"))
    assert (trend.documents, trend.left_out) == ([94, 101], 5)
    assert trend.shares[0] == pytest.approx([1 / 4, 50 / (50 + 51 * 3)])


@pytest.mark.parametrize("rows", [200, 2_400])
def test_many_labels_are_shown_only_when_asked_for_and_then_bounded(rows):
    table = doc_topics(lambda n: " " if n < 2 else f"user{n // 2}", rows).drop_columns("weights")
    entries = pa.list_(pa.struct({"topic": pa.int32(), "weight": pa.float32()}))
    top = pa.array([[{"topic": n % 2, "weight": 0.6}] for n in range(rows)], entries)
    table = table.append_column("top_topics", top)
    assert trend_of(table) is None
    trend = trend_of(table, is_asked_for=True)
    assert trend.steps.labels[50:] == [f"({rows // 2 - 51:,} more)", "(no value)"]
    assert trend.documents == [2] * 50 + [rows - 102, 2]
    assert trend.shares[1] == pytest.approx(0.75, abs=1e-4)
    assert trend.is_partial


def test_no_documents_and_columns_without_labels():
    assert trend_of(doc_topics(str).slice(0, 0), is_asked_for=True) is None
    assert trend_of(doc_topics(lambda n: [n])) is None
    with pytest.raises(UserError, match="is list"):
        trend_of(doc_topics(lambda n: [n]), is_asked_for=True)
