"""The same documents, settings and seed give the same tables on every engine."""

import json
import shutil

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import lda_spark
from lda_spark.cli.main import main
from lda_spark.engines.spark.connect import remote_session
from lda_spark.ml import LDA
from tests.themes import THEMES, texts

TRAIN = {"topics": 4, "iterations": 4, "sampler": "fast", "holdout": 0.1, "keep_columns": "year"}
_SORTED_BY = {"doc_topics": "id"}


def write_day(folder, bodies, seed, files):
    """In an order that the seed picks."""
    rows = pa.table({"id": range(len(bodies)), "text": bodies, "year": np.arange(len(bodies)) % 3})
    order = np.random.default_rng(seed).permutation(len(rows))
    folder.mkdir(parents=True)
    for number, part in enumerate(np.array_split(order, files)):
        pq.write_table(rows.take(part), folder / f"{number}.parquet")
    return folder


def tables_of(model):
    tables = {}
    for path in model.iterdir():
        if path.is_dir():
            table = pq.read_table(path)
            table = table.drop_columns(list({"seconds"} & set(table.column_names)))
            order = _SORTED_BY.get(path.name)
            tables[path.name] = (table.sort_by(order) if order else table).to_pydict()
    return tables


def two_nights(folder, seed, files, partitions=None, **engine):
    old = [*texts(list(THEMES)[:3], 200, seed=0), None, "the of and"]
    old[:40] = (
        f"{text} Please notify the sender and delete this private message" for text in old[:40]
    )
    first = write_day(folder / "first", old + old[:2], seed, files)
    second = write_day(folder / "second", texts(THEMES, 30, seed=1), seed, files)
    sweeps = {"partitions": partitions, **engine}
    lda_spark.train(first, output=folder / "trained", **TRAIN, **sweeps)
    lda_spark.update(folder / "trained", second, output=folder / "updated", iterations=3, **sweeps)
    lda_spark.infer(folder / "updated", first, output=folder / "scores", top_topics=2, **engine)
    metrics = lda_spark.evaluate(folder / "trained", second, **engine)
    return {
        "train": tables_of(folder / "trained"),
        "update": tables_of(folder / "updated"),
        "infer": pq.read_table(folder / "scores").sort_by("id").to_pydict(),
        "evaluate": json.loads(json.dumps(metrics).replace(str(folder), "")),
    }


@pytest.fixture(scope="module")
def embedded(tmp_path_factory):
    return two_nights(tmp_path_factory.mktemp("embedded"), seed=0, files=1, engine="embedded")


def test_train_update_infer_and_evaluate_give_the_embedded_engines_bits(
    embedded, on_spark, tmp_path, caplog
):
    with caplog.at_level("INFO", "lda_spark"):
        found = two_nights(tmp_path, seed=1, files=3, **on_spark)
    assert caplog.text.count("Engine: Spark") == 4
    assert f"in {on_spark['partitions']} Spark tasks" in caplog.text
    assert {"doc_topics", "topic_words", "history", "word_subjects"} <= embedded["update"].keys()
    assert "boilerplate" in embedded["train"]["filtered_words"]["reason"]
    for command, expected in embedded.items():
        assert found[command] == expected, command


def test_effects_and_documents_give_the_embedded_engines_bits(on_spark, tmp_path):
    day, model = write_day(tmp_path / "day", texts(THEMES, 20, seed=0), 0, 2), tmp_path / "model"
    lda_spark.train(day, output=model, **TRAIN)

    def answers(partitions=None, **engine):
        effects = lda_spark.effects(model, by="year", cluster="id", **engine)
        return effects, lda_spark.documents(model, day, like=3, **engine)

    assert answers(**on_spark) == answers(engine="embedded")


def test_the_other_commands_run_on_connect(remote, tmp_path, capsys, monkeypatch):
    def run(*command):
        assert main(list(map(str, command))) == 0
        return capsys.readouterr()

    shape = ["--documents=60", "--topics=3", "--words=50", "--length=15"]
    run("generate", *shape, "--output", tmp_path / "here")
    run("generate", *shape, "--output", tmp_path / "there", "--remote", remote)
    assert tables_of(tmp_path / "there") == tables_of(tmp_path / "here")

    day = write_day(tmp_path / "day", texts(THEMES, 20, seed=0), 0, 2)
    model = tmp_path / "model"
    lda_spark.train(day, output=model, **TRAIN)
    commands = [
        [
            "select",
            "--input",
            day,
            "--topics=3",
            "--folds=2",
            "--iterations=3",
            "--output",
            tmp_path / "choice",
        ],
        [
            "report",
            "--model",
            model,
            "--input",
            day,
            "--output",
            tmp_path / "a.html",
            "--overwrite",
        ],
    ]
    here = [run(*command).out for command in commands], (tmp_path / "a.html").read_bytes()
    shutil.rmtree(tmp_path / "choice")
    monkeypatch.setenv("SPARK_REMOTE", remote)
    there = [run(*command) for command in commands]
    assert all("Engine: Spark Connect" in printed.err for printed in there)
    assert ([printed.out for printed in there], (tmp_path / "a.html").read_bytes()) == here


def test_a_connect_dataframe_gives_dataframes_of_its_session(connect):
    bodies = texts(THEMES, 20, seed=0)
    frame = connect.createDataFrame(list(enumerate(bodies)), "id int, text string")
    model = lda_spark.train(frame, topics=4, iterations=5)
    assert model.model_id == lda_spark.train(bodies, topics=4, iterations=5).model_id
    scored = lda_spark.infer(model, frame).orderBy("id").collect()
    assert [row.weights for row in scored] == model.score(bodies).tolist()
    assert lda_spark.model_table(model, "topics", connect).count() == 4


def test_a_connect_session_beside_another_sweeps_and_serves_the_pipeline_stage(connect, remote):
    bodies = texts(THEMES, 10, seed=0)
    words = " ".join(THEMES.values()).split()
    counts = [list(map(body.split().count, words)) for body in bodies * 30]
    with remote_session(remote) as second:
        frame = second.createDataFrame([(row,) for row in counts], "features array<int>")
        fitted = LDA(k=4, iterations=2, partitions=2).fit(frame)
        weights = [row[0] for row in fitted.transform(frame).select("topicDistribution").collect()]
        assert fitted.describeTopics(2).count() == 4
    assert np.sum(weights, axis=1) == pytest.approx(np.ones(len(counts)), abs=1e-5)
