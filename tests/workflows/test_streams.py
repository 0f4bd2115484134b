"""Scoring a streaming DataFrame."""

from datetime import UTC, datetime, timedelta

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyspark.sql import functions as F

from lda_spark import UserError, infer, train, update
from tests.manual import examples_of, run_examples
from tests.themes import THEMES, texts

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)
TEXTS = texts(THEMES, 3, seed=1)


@pytest.fixture(scope="module")
def model():
    return train(texts(THEMES, 20, seed=0), topics=4, iterations=30)


@pytest.fixture
def stream(spark, tmp_path):
    """The last row comes an hour after the others."""
    times = [NOON] * 11 + [NOON + timedelta(hours=1)]
    (tmp_path / "in").mkdir()
    table = pa.table({"id": range(12), "text": TEXTS, "at": times})
    pq.write_table(table, tmp_path / "in/part.parquet")
    return spark.readStream.schema("id long, text string, at timestamp").parquet(
        str(tmp_path / "in")
    )


def test_a_stream_is_scored_as_a_batch_is_and_its_watermark_closes_windows(
    spark, model, stream, tmp_path
):
    scored = infer(model, stream.withWatermark("at", "10 minutes"))
    rows = F.collect_list(F.struct("id", "weights")).alias("rows")
    # Only an aggregate with a watermark can be appended.
    windows = scored.groupBy(F.window("at", "5 minutes")).agg(rows)
    sink = windows.writeStream.option("checkpointLocation", str(tmp_path / "checkpoint"))
    sink.trigger(availableNow=True).start(str(tmp_path / "out")).awaitTermination()
    [closed] = spark.read.parquet(str(tmp_path / "out")).collect()
    assert [row["weights"] for row in sorted(closed["rows"])] == model.score(TEXTS[:11]).tolist()


def test_what_a_stream_rules_out_is_refused_with_the_way_on(model, stream, tmp_path):
    with pytest.raises(UserError, match="needs a column `id`"):
        infer(model, stream.drop("id"))
    with pytest.raises(UserError, match="writeStream"):
        infer(model, stream, output=tmp_path / "scores")
    with pytest.raises(UserError, match="stays on Spark"):
        infer(model, stream, engine="embedded")
    with pytest.raises(UserError, match="foreachBatch"):
        update(model, stream)
    assert not (tmp_path / "scores").exists()


def test_the_manuals_example_runs(spark, tmp_path):
    counts = run_examples(examples_of("scheduling.md"), spark, tmp_path)["counts"]
    assert counts.isStreaming
    assert counts.columns == ["window", "top_topic", "count"]
