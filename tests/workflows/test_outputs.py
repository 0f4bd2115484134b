"""What `train` and `infer` promise of their output folders and of the user's session."""

import os
import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import lda_spark
from lda_spark import UserError
from lda_spark.cli.main import main
from lda_spark.engines.spark.failures import explain_write_errors
from lda_spark.store.locations import LocalLocation

TEXTS = ["harbour ship sail tide", "oven flour dough bread"] * 10
SETTINGS = {"topics": 2, "iterations": 3}


@pytest.fixture(scope="module")
def documents(spark, tmp_path_factory):
    file = tmp_path_factory.mktemp("input") / "documents.parquet"
    pq.write_table(pa.table({"id": range(len(TEXTS)), "text": TEXTS, "body": TEXTS}), file)
    return spark.read.parquet(str(file))


@pytest.fixture(scope="module")
def model(documents, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "night 03:00"
    lda_spark.train(documents, output=folder, **SETTINGS)
    return folder


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_same_training_again_is_a_success_and_any_other_is_refused(documents, model):
    before = files_of(model)
    again = lda_spark.train(documents, output=model, partitions=2, overwrite=True, **SETTINGS)
    assert again.model_id == lda_spark.load_model(model).model_id
    with pytest.raises(UserError, match="other input"):
        lda_spark.train(documents.where("id > 0"), output=model, **SETTINGS)
    with pytest.raises(UserError, match=r"other settings \(seed\)"):
        lda_spark.train(documents, output=model, seed=2, **SETTINGS)
    assert files_of(model) == before


def test_infer_can_be_retried_and_never_replaces_its_input(spark, documents, model, tmp_path):
    scores = tmp_path / "day=2027-01-01"
    lda_spark.infer(model, documents, output=scores, keep_columns="body")
    before = files_of(scores)
    lda_spark.infer(model, documents, output=scores, keep_columns="body")
    with pytest.raises(UserError, match="other input"):
        lda_spark.infer(model, documents.where("id > 0"), output=scores, keep_columns="body")
    (tmp_path / "_link").symlink_to(scores)
    with pytest.raises(UserError, match="holds this command's input"):
        own_rows = spark.read.parquet(str(scores))
        lda_spark.infer(
            model, own_rows, output=tmp_path / "_link", text_column="body", overwrite=True
        )
    assert files_of(scores) == before
    assert pq.read_table(tmp_path).num_rows == len(TEXTS)


def test_a_model_folder_that_holds_the_input_is_not_overwritten(model, tmp_path, capsys):
    folder = Path(shutil.copytree(model, tmp_path / "model"))
    (folder / "in.csv").write_text("text\n" + "\n".join(TEXTS))
    before = files_of(folder)
    paths = ["--input", str(folder / "in.csv"), "--output", str(folder)]
    assert main(["train", *paths, "--topics", "3", "--overwrite"]) == 2
    assert "holds this command's input" in capsys.readouterr().err
    assert files_of(folder) == before


def test_a_failed_write_names_its_cause(documents, tmp_path):
    (tmp_path / "file").touch()
    target = LocalLocation(tmp_path / "file/table")
    with (
        pytest.raises(OSError, match=r"Writing .*/file/table failed: \w"),
        explain_write_errors(target),
    ):
        documents.write.parquet(target.uri)


def test_the_users_session_is_left_as_it_was(spark, tmp_path):
    context = spark.sparkContext
    # So many words that pyspark broadcasts the functions that carry the model.
    documents = spark.range(40, numPartitions=2).selectExpr(
        "id", "transform(sequence(1, 1000), i -> sha1(string(id * 1000 + i))) AS tokens"
    )
    own = context.broadcast("the user's")

    def state():
        cached = set(context._jsc.getPersistentRDDs())
        return cached, set(os.listdir(context._temp_dir)), spark.sql("SET").collect()

    cached, broadcasts, settings = state()
    model = lda_spark.train(documents, partitions=2, sampler="fast", min_df=1, **SETTINGS)
    lda_spark.infer(model, documents, output=tmp_path / "scores")
    after = state()
    assert after[0] <= cached and after[1] <= broadcasts and after[2] == settings
    assert context.range(1, numSlices=1).map(lambda _: own.value).collect() == ["the user's"]
    own.destroy()


def test_an_unforeseen_failure_shows_no_credentials(monkeypatch, capsys):
    def fail(values):
        raise RuntimeError(f"{values['input']} refused {values['read_option']}")

    monkeypatch.setattr("lda_spark.cli.train.run", fail)
    source = ["--input", "jdbc:x://me:hunter2@db/a?token=hunter3", "--read-option=password=hunter4"]
    assert main(["train", *source, "--topics", "2"]) == 1
    shown = capsys.readouterr().err
    assert "RuntimeError: ['jdbc:x://db/a" in shown
    assert "hunter" not in shown
