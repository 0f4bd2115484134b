import json
import subprocess
import sys

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import lda_spark
from lda_spark.cli.main import main
from tests.themes import THEMES, texts, themes_of

TEXTS = [*texts(THEMES, 40, seed=0), None, "the of and"]
TEXTS += TEXTS[:2] * 2
FLAGS = ["--topics=4", "--iterations=10", "--sampler=fast", "--holdout=0.1", "--alpha=auto"]


def table(model, name):
    return pq.read_table(model / name)


def write_input(folder, order, files):
    folder.mkdir()
    rows = pa.table({"id": pa.array(order, pa.int16()), "text": [TEXTS[i] for i in order]})
    for number, part in enumerate(np.array_split(np.arange(len(order)), files)):
        pq.write_table(rows.take(part), folder / f"{number}.parquet")
    return folder


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write_input(tmp_path_factory.mktemp("train") / "input", np.arange(len(TEXTS)), 1)


@pytest.fixture(scope="module")
def model(source):
    folder = source.with_name("model")
    assert main(["train", f"--input={source}", f"--output={folder}", *FLAGS]) == 0
    return folder


def test_files_and_row_order_change_no_bit(model, tmp_path):
    order = np.random.default_rng(0).permutation(len(TEXTS))
    source, other = write_input(tmp_path / "input", order, 3), tmp_path / "model"
    paths = [f"--input={source}", f"--output={other}"]
    assert main(["train", *paths, *FLAGS]) == 0
    for name in ("topic_words", "vocabulary", "topics"):
        assert table(other, name) == table(model, name)
    assert table(other, "doc_topics").sort_by("id") == table(model, "doc_topics").sort_by("id")


def test_default_settings_find_the_themes(source):
    trained = lda_spark.train(source, topics=4)
    assert set(themes_of(trained.tables["topics"]["top_words"].to_pylist())) == set(THEMES)


def test_phi_follows_from_the_plain_parquet(model):
    manifest = json.loads((model / "manifest.json").read_text())
    beta, words = manifest["beta"], len(table(model, "vocabulary"))
    [(error, tokens)] = duckdb.sql(f"""
        select max(abs(probability - (count + {beta}) / (total + {words * beta}))), sum(count)
        from (select *, sum(count) over (partition by topic) total
              from '{model}/topic_words/*.parquet')
    """).fetchall()
    assert error < 1e-12
    assert tokens == pytest.approx(sum(table(model, "vocabulary")["count"].to_pylist()))
    assert table(model, "history")["iteration"].to_pylist() == list(range(1, 11))
    assert manifest["seconds"]["sampling"] >= sum(table(model, "history")["seconds"].to_pylist())


def test_doc_topics_has_every_row_under_the_callers_id(model):
    rows = table(model, "doc_topics").sort_by("id")
    assert rows["id"].type == pa.int16()
    assert rows["id"].to_pylist() == list(range(len(TEXTS)))
    for text, row in zip(TEXTS, rows.to_pylist(), strict=True):
        if text in (None, "the of and"):
            assert (row["tokens"], row["top_topic"], row["weights"]) == (0, None, None)
        else:
            assert sum(row["weights"]) == pytest.approx(1, abs=1e-6)
            assert (row["tokens"], row["top_topic"]) == (20, np.argmax(row["weights"]))


def test_infer_gives_the_weights_of_train_alone_or_in_a_batch(source, model, tmp_path):
    assert main(["infer", f"--model={model}", f"--input={source}", f"--output={tmp_path}"]) == 0
    trained = table(model, "doc_topics").sort_by("id")
    assert pq.read_table(tmp_path).sort_by("id") == trained
    [alone] = lda_spark.infer(model, [TEXTS[50]])
    assert alone["weights"] == trained["weights"][50].as_py()


def test_a_sample_is_trained_on_and_everything_is_scored(source, tmp_path):
    settings = {"topics": 4, "iterations": 10, "max_documents": 50}
    sampled = lda_spark.train(source, output=tmp_path / "top", top_topics=2, **settings)
    # Three copies of a document go in or stay out together.
    assert 48 <= sampled.facts["documents"]["used"] <= 50
    rows = table(tmp_path / "top", "doc_topics").sort_by("id")
    assert len(rows) == len(TEXTS)
    weights = np.array(sampled.score(TEXTS[:1])[0])
    best = [{"topic": k, "weight": weights[k]} for k in np.argsort(-weights, kind="stable")[:2]]
    assert rows["top_topics"][0].as_py() == best

    bare = lda_spark.train(TEXTS[::-1], output=tmp_path / "bare", doc_topics=False, **settings)
    assert bare.model_id == sampled.model_id
    assert not (tmp_path / "bare" / "doc_topics").exists()


def test_topics_prints_without_spark_or_numba(model):
    script = (
        "import sys; sys.modules.update(pyspark=None, numba=None); "
        "from lda_spark.cli.main import main; sys.exit(main())"
    )
    command = [sys.executable, "-c", script, "topics", "--model", model, "--words", "3"]
    lines = subprocess.run(
        command, stdout=subprocess.PIPE, text=True, check=True
    ).stdout.splitlines()
    expected = [words[:3] for words in table(model, "topics")["top_words"].to_pylist()]
    assert [line.split()[2:5] for line in lines[1:]] == expected


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--input=nowhere.parquet"], "nowhere.parquet"),
        (["--text-column=body"], "'body'"),
        (["--id-column=key"], "'key'"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing(source, tmp_path, capsys, flags, cause):
    output = tmp_path / "model"
    assert main(["train", f"--input={source}", f"--output={output}", "--topics=2", *flags]) == 2
    [message] = capsys.readouterr().err.splitlines()
    assert cause in message
    assert not output.exists()


def test_a_run_that_cannot_fit_is_refused_with_the_numbers(source, monkeypatch):
    monkeypatch.setattr("lda_spark.runs.fitting.memory_bytes", lambda: 100_000_000)
    with pytest.raises(
        lda_spark.UserError, match=r"needs about 0\.\d GB and has 0\.1 GB.*--topics"
    ):
        lda_spark.train(source, topics=4)
