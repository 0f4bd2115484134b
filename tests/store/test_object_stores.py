"""Models, pointers, input and output on a real S3 server, with no JVM."""

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import lda_spark
from lda_spark import UserError
from lda_spark.store.object_stores import ObjectLocation
from tests.themes import THEMES, texts

TEXTS = texts(THEMES, 20, seed=0)
SETTINGS = {"topics": 4, "iterations": 5}


@pytest.fixture
def source(s3):
    pq.write_table(pa.table({"id": range(len(TEXTS)), "text": TEXTS}), f"{s3}/docs/a.parquet")
    return f"{s3}/docs"


def test_a_model_is_trained_published_loaded_and_used_on_s3(s3, source):
    folder = f"{s3}/models/night 03:00 100%"
    model = lda_spark.train(source, output=folder, **SETTINGS)
    assert model.model_id == lda_spark.train(TEXTS, **SETTINGS).model_id
    assert not any("_lda_spark" in name for name in ObjectLocation(folder).files())
    lda_spark.name_topics(folder, {0: "first"})
    lda_spark.publish(folder, f"{s3}/models/current.json")
    loaded = lda_spark.load_model(f"{s3}/models/current.json")
    assert (loaded.model_id, loaded.names) == (model.model_id, {0: "first"})
    lda_spark.infer(f"{s3}/models/current.json", source, output=f"{s3}/scores")
    scores = pq.read_table(f"{s3}/scores").sort_by("id")
    assert scores["weights"].to_pylist() == model.score(TEXTS).tolist()


def test_an_overwrite_that_fails_at_any_write_leaves_a_whole_model(s3, monkeypatch):
    old, new = (lda_spark.train(TEXTS, seed=seed, **SETTINGS) for seed in (1, 2))
    lda_spark.save_model(old, s3)
    with pytest.raises(UserError, match="another model"):
        lda_spark.save_model(new, s3)
    move, found = ObjectLocation.move_to, []
    for allowed in range(0, 100, 3):
        moves = iter(range(allowed))

        def move_until_the_store_fails(file, target, moves=moves):
            if next(moves, None) is None:
                raise OSError("The store is gone.")
            move(file, target)

        with monkeypatch.context() as patch:
            patch.setattr(ObjectLocation, "move_to", move_until_the_store_fails)
            try:
                lda_spark.save_model(new, s3, overwrite=True)
                break
            except OSError:
                found.append(lda_spark.load_model(s3).model_id)
    assert len(found) > 1 and set(found) == {old.model_id}
    assert lda_spark.load_model(s3).model_id == new.model_id


def test_spark_without_a_connector_sweeps_and_writes_to_s3(spark, s3, source):
    settings = {**SETTINGS, "sampler": "fast", "iterations": 2}
    model = lda_spark.train(source, output=f"{s3}/m", partitions=2, snapshot_seconds=0, **settings)
    assert model.model_id == lda_spark.train(TEXTS, **settings).model_id
    assert lda_spark.model_table(f"{s3}/m", "doc_topics", spark).count() == len(TEXTS)


def test_a_missing_model_and_a_missing_bucket_are_named(s3):
    with pytest.raises(UserError, match=s3):
        lda_spark.load_model(s3)
    with pytest.raises((UserError, OSError), match="s3://nowhere/model"):
        lda_spark.train(TEXTS, output="s3://nowhere/model", **SETTINGS)
