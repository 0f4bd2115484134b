"""What the commands remember of their input, and how they guard it."""

import json
import os

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import write_deltalake

import lda_spark
from lda_spark.errors import UserError
from lda_spark.runs import model_run
from lda_spark.settings.source import SourceSettings
from lda_spark.store import output
from lda_spark.store.locations import LocalLocation
from tests.themes import THEMES, texts

BODIES = texts(THEMES, 20, seed=0)
KEYS = [f"k{number:02}" for number in range(len(BODIES))]
DOCUMENTS = pa.table({"id": KEYS, "text": BODIES})
QUICK = {"topics": 2, "iterations": 3}


@pytest.fixture(params=["embedded", "spark"])
def engine(request):
    if request.param == "spark":
        request.getfixturevalue("spark")
    return request.param


def saved(table, path):
    path.parent.mkdir(exist_ok=True)
    pq.write_table(table, path)
    return path


def test_a_model_is_used_on_its_own_columns(engine, tmp_path):
    both = {"id": range(len(KEYS)), "key": KEYS, "body": BODIES, "text": ["zebra"] * len(KEYS)}
    path = saved(pa.table(both), tmp_path / "a.parquet")
    model = lda_spark.train(path, text_column="body", id_column="key", engine="embedded", **QUICK)
    scores = lda_spark.infer(model, path, engine=engine)
    assert (sorted(scores["id"].to_pylist()), scores["top_topic"].null_count) == (KEYS, 0)
    told = lda_spark.infer(model, path, text_column="text", engine="embedded")
    assert told["top_topic"].null_count == len(KEYS)


def test_an_update_hands_the_columns_on(tmp_path):
    def batch(seed):
        bodies = texts(THEMES, 20, seed=seed)
        return pa.table({"body": bodies, "text": ["zebra"] * len(bodies)})

    model = lda_spark.update(lda_spark.train(batch(0), text_column="body", **QUICK), batch(1))
    assert "zebra" not in model.vocabulary.words
    assert lda_spark.evaluate(model, batch(2))["unknown_token_share"] < 0.5


def test_an_input_without_the_models_columns_is_read_by_the_defaults(tmp_path):
    table = DOCUMENTS.rename_columns(["key", "body"])
    model = lda_spark.train(table, text_column="body", id_column="key", **QUICK)
    (tmp_path / "a.csv").write_text(f"id,text\n7,{BODIES[0]}\n")
    (tmp_path / "a.txt").write_text(BODIES[0])
    [expected] = lda_spark.infer(model, BODIES[:1])
    for name in ("a.csv", "a.txt"):
        assert lda_spark.infer(model, tmp_path / name)["weights"].to_pylist() == [
            expected["weights"]
        ]
    with pytest.raises(UserError, match="no column 'body'"):
        lda_spark.infer(model, pa.table({"title": ["a"]}))


def test_the_manifest_names_the_input(engine, tmp_path, monkeypatch):
    for _ in range(2):
        write_deltalake(tmp_path / "table", DOCUMENTS, mode="overwrite")
    model = lda_spark.train(DOCUMENTS, **QUICK)
    where = "id != 'k00'" if engine == "spark" else None
    monkeypatch.chdir(tmp_path)
    source = SourceSettings(input=f"file:{tmp_path}/table" if where else "table", where=where)
    lda_spark.infer(model, source, output=tmp_path / "scores", engine=engine)
    table = str(tmp_path / "table")
    expected = {"paths": [table], "where": where, "versions": {table: 1}}
    assert json.loads((tmp_path / "scores/_manifest.json").read_text())["source"] == expected
    if not where:
        lda_spark.train(source, output="model", engine=engine, **QUICK)
        assert lda_spark.load_model("model").manifest.source == expected


def test_an_input_that_is_replaced_while_sampling_commits_nothing(engine, tmp_path, monkeypatch):
    path, fit = saved(DOCUMENTS, tmp_path / "a.parquet"), model_run.fit_corpus

    def replace_and_fit(*arguments):
        os.replace(saved(DOCUMENTS.take(list(range(len(KEYS)))[::-1]), tmp_path / "b"), path)
        return fit(*arguments)

    monkeypatch.setattr(model_run, "fit_corpus", replace_and_fit)
    with pytest.raises(UserError, match=r"a\.parquet was changed or deleted during the run"):
        lda_spark.train(path, output=tmp_path / "model", engine=engine, **QUICK)
    assert not (tmp_path / "model/manifest.json").exists()


def test_results_inside_the_input_are_never_read(engine, tmp_path):
    saved(DOCUMENTS, tmp_path / "a.parquet")
    model = lda_spark.train(tmp_path, output=tmp_path / "model", engine="embedded", **QUICK)
    lda_spark.infer(model, tmp_path, output=tmp_path / "scores", engine="embedded")
    assert len(lda_spark.infer(model, tmp_path, engine=engine)) == len(KEYS)
    again = lda_spark.train(tmp_path, engine="embedded", **QUICK)
    assert again.model_id == model.model_id
    assert f"results of lda-spark: {tmp_path}/model, {tmp_path}/scores" in again.manifest.notes[0]
    with pytest.raises(UserError, match="the next run would read it as documents"):
        lda_spark.write_report(model, tmp_path, output=tmp_path / "report.html", engine=engine)


@pytest.mark.parametrize("is_large", [False, True])
def test_changed_bytes_in_doc_topics_are_noticed_and_mended(tmp_path, monkeypatch, is_large):
    if is_large:
        monkeypatch.setattr(output, "_MOST_BYTES_TO_SUM", 0)
    folder = tmp_path / "model"
    lda_spark.train(DOCUMENTS, output=folder, **QUICK)
    before = pq.read_table(folder / "doc_topics")
    spoil(folder / "doc_topics")
    with pytest.raises(UserError, match=r"doc_topics/.* is changed"):
        lda_spark.publish(folder, tmp_path / "current.json")
    lda_spark.train(DOCUMENTS, output=folder, overwrite=True, **QUICK)
    assert pq.read_table(folder / "doc_topics") == before


def test_changed_bytes_in_sparks_large_files_are_noticed(spark, tmp_path, monkeypatch):
    monkeypatch.setattr(output, "_MOST_BYTES_TO_SUM", 0)
    model, path = lda_spark.train(DOCUMENTS, **QUICK), saved(DOCUMENTS, tmp_path / "a.parquet")
    lda_spark.infer(model, path, output=tmp_path / "scores", engine="spark")
    spoil(tmp_path / "scores")
    with pytest.raises(UserError, match="is changed"):
        lda_spark.infer(model, path, output=tmp_path / "scores", engine="embedded")


def spoil(table):
    """Change the last bytes of the weights, which still leaves a table that can be read."""
    file = max(table.glob("part-*"), key=lambda file: file.stat().st_size)
    group, data = pq.read_metadata(file).row_group(0), bytearray(file.read_bytes())
    [weights] = (c for c in group.to_dict()["columns"] if c["path_in_schema"].startswith("weights"))
    start = weights["dictionary_page_offset"] or weights["data_page_offset"]
    end = start + weights["total_compressed_size"]
    data[end - 4 : end] = bytes(byte ^ 1 for byte in data[end - 4 : end])
    file.write_bytes(data)


def test_a_guessed_id_that_is_none_and_rows_without_text_are_reported():
    keywords = [None if number % 3 else "MODEL" for number in range(len(KEYS))]
    few = [body if number < 8 else None for number, body in enumerate(BODIES)]
    table = pa.table({"ID": keywords, "text": few})
    notes = " ".join(lda_spark.train(table, **QUICK).manifest.notes)
    assert "'ID' was taken for the id, but most of its values are missing or repeated" in notes
    assert f"no text, or no word that counts: {len(KEYS) - 8} of {len(KEYS)}" in notes
    for sound in (DOCUMENTS, pa.table({"id": range(3000), "text": ["fish chips"] * 3000})):
        assert "--id-column" not in " ".join(lda_spark.train(sound, **QUICK).manifest.notes)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_named():
    with pytest.raises(OSError, match="No space left on device: '/dev/full'"):
        LocalLocation("/dev/full").write(b"rows")
