from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import lda_spark
from lda_spark import UserError, edit
from lda_spark.cli.main import main
from tests.corpora import dense
from tests.report.samples import data_of
from tests.themes import THEMES, texts, themes_of

FORMAT_1 = Path(__file__).parents[1] / "store" / "format_1"
TEXTS = texts(THEMES, 60, seed=0)


def counts(model):
    return dense(model.topics.word_topic, len(model.topics))


def themes(model):
    return themes_of(model.table("topics")["top_words"].to_pylist())


def changes(model):
    rows = model.table("topic_changes").to_pylist()
    return {(row["parent_topic"], row["topic"], row["status"]) for row in rows}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("edit")
    pq.write_table(pa.table({"key": range(len(TEXTS)), "body": TEXTS}), folder / "texts.parquet")
    settings = {"topics": 4, "iterations": 40, "text_column": "body", "id_column": "key"}
    model = lda_spark.train(folder / "texts.parquet", output=folder / "model", seed=5, **settings)
    lda_spark.name_topics(folder / "model", themes(model))
    return folder


@pytest.fixture(scope="module")
def old(folder):
    return lda_spark.load_model(folder / "model")


def test_a_merge_adds_the_counts_and_leaves_the_rest_alone(old):
    new = edit(old, merge=[0, 1])
    assert np.allclose(counts(new), counts(old) @ [[1, 0, 0], [1, 0, 0], [0, 0, 1], [0, 1, 0]])
    assert changes(new) == {(0, 0, "merged"), (1, 0, "merged"), (2, 2, "kept"), (3, 1, "moved")}
    assert (new.names[1], new.names[2]) == (old.names[3], old.names[2])
    assert new.table("topics")["npmi"].to_pylist() == [
        None,
        *old.table("topics")["npmi"].take([3, 2]).to_pylist(),
    ]
    assert (new.manifest.parent, new.manifest.generation) == (old.model_id, 1)


def test_a_dropped_topic_is_gone_and_the_last_takes_its_id(old):
    new = edit(old, drop=1)
    assert np.array_equal(counts(new), counts(old)[:, [0, 3, 2]])
    assert changes(new) == {(0, 0, "kept"), (1, None, "gone"), (2, 2, "kept"), (3, 1, "moved")}
    assert list(new.names.values()) == themes(new)
    assert new.table("topic_tree")["share"][-1].as_py() == pytest.approx(1)


@pytest.mark.parametrize("branches", [1, 2, 3, 4])
def test_a_cut_gives_the_trees_branches(old, branches):
    new, opened = edit(old, cut=branches), 8 - branches
    nodes = old.table("topic_tree").to_pylist()[:opened]
    expected = [row["topics"] for row in nodes if row["parent"] is None or row["parent"] >= opened]
    found = [sorted(was for was, now, _ in changes(new) if now == k) for k in range(branches)]
    assert sorted(found) == sorted(expected)
    assert np.allclose(
        counts(edit(new, cut=min(2, branches))), counts(edit(old, cut=min(2, branches)))
    )


def test_a_split_finds_the_two_themes_of_a_topic(old):
    new = edit(edit(old, merge="0,3"), TEXTS, split=0)
    assert sorted(themes(new)) == sorted(THEMES)
    assert changes(new) == {(0, 0, "split"), (0, 3, "split"), (1, 1, "kept"), (2, 2, "kept")}
    assert new.names == {k: themes(new)[k] for k in (1, 2)}
    assert new.topics.totals.sum() == pytest.approx(old.topics.totals.sum())


def test_settling_on_a_part_of_the_documents_keeps_the_other_topics(old):
    new = edit(old, texts(THEMES, 60, seed=0)[:60], cut=4)
    assert themes(new) == themes(old)
    assert new.topics.shares.min() > 0.15
    assert new.topics.totals.sum() == pytest.approx(old.topics.totals.sum(), rel=0.01)


@pytest.mark.parametrize("settles", [False, True])
def test_every_command_takes_an_edited_model(folder, tmp_path, settles):
    before, new, source = contents(folder / "model"), tmp_path / "new", folder / "texts.parquet"
    command = f"edit --model {folder}/model --output {new} --merge 0,1 --merge 2,3"
    command += f" --input {source}" * settles
    pq.write_table(pa.table({"body": texts(THEMES, 10, seed=1)}), tmp_path / "more.parquet")
    for line in (
        f"publish --model {folder}/model --to {tmp_path}/current.json",
        command,
        command,
        f"topics --model {new} --tree",
        f"infer --model {new} --input {source} --output {tmp_path}/scores",
        f"report --model {new} --output {tmp_path}/report.html",
        f"publish --model {new} --to {tmp_path}/current.json",
        f"update --model {new} --input {tmp_path}/more.parquet --output {tmp_path}/next",
        f"publish --model {tmp_path}/next --to {tmp_path}/current.json",
    ):
        assert main(line.split()) == 0, line
    assert contents(folder / "model") == before
    assert (new / "doc_topics").exists() == settles
    scores = pq.read_table(tmp_path / "scores")
    assert {len(weights) for weights in scores["weights"].to_pylist()} == {2}
    if settles:
        assert pq.read_table(new / "doc_topics")["weights"] == scores["weights"]
    updated = lda_spark.load_model(tmp_path / "next")
    assert (updated.manifest.settings["seed"], updated.manifest.warnings) == (5, [])


def test_a_format_1_model_can_be_cut_and_updated(tmp_path):
    old = lda_spark.load_model(FORMAT_1)
    edit(FORMAT_1, cut=2, output=tmp_path / "new")
    words = old.vocabulary.words
    new = lda_spark.update(tmp_path / "new", [" ".join(words[i:]) for i in range(5)], iterations=5)
    assert len(new.table("topic_tree")) == 3


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "Say what to change"),
        ("--merge 1,4", "no topic 4. Its ids are 0 to 3"),
        ("--drop=-1", "no topic -1"),
        ("--drop one", "--drop: input should be a valid integer"),
        ("--merge 1", "two topics or more"),
        ("--merge 1,1", "named twice"),
        ("--merge 1,2 --drop 2", "named twice"),
        ("--drop 0,1,2,3", "leave 0 topics"),
        ("--cut 5", "only 4 topics"),
        ("--cut 0", "--cut: input should be greater"),
        ("--cut 2 --drop 1", "Cut first"),
        ("--split 1", "Add --input"),
        ("--cut 2 --where x", "--input"),
    ],
)
def test_a_bad_edit_is_refused_and_writes_nothing(folder, tmp_path, capsys, flags, message):
    assert main(f"edit --model {folder}/model --output {tmp_path}/new {flags}".split()) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("documents", [None, TEXTS])
def test_the_old_model_is_never_overwritten(folder, old, documents):
    for given in (old, folder / "model"):
        with pytest.raises(UserError, match="is the old model"):
            edit(given, documents, drop=0, output=folder / "model", overwrite=True)


def test_documents_that_cannot_settle_or_split_are_refused(old):
    with pytest.raises(UserError, match="no word that the model knows"):
        edit(old, ["zebra yak"], drop=0)
    with pytest.raises(UserError, match="too little of topic"):
        edit(old, texts([old.names[1]], 20, seed=3), split=0)


def test_the_report_of_an_edit_that_has_not_settled_finds_excerpts(old, folder, tmp_path):
    new = edit(old, merge=[0, 1])
    for name, documents in (("ids", None), ("texts", folder / "texts.parquet")):
        lda_spark.write_report(new, documents, output=tmp_path / name)
        topics = data_of((tmp_path / name).read_text())["topics"]
        shown = [set(document) for topic in topics for document in topic["documents"]]
        assert shown == [{"id", "weight", "excerpt"} if documents else {"id"}] * 15


def test_settling_writes_doc_topics_as_the_old_model_did(tmp_path):
    table = pa.table({"text": TEXTS, "shelf": ["a", "b"] * 120, "year": range(240)})
    old = lda_spark.train(table, topics=4, iterations=10, keep_columns="shelf,year", top_topics=2)

    def columns(name, model, documents, **settings):
        edit(model, documents, drop=0, output=tmp_path / name, **settings)
        return pq.read_table(tmp_path / name / "doc_topics").column_names[4:]

    assert columns("same", edit(old, drop=0), table) == ["top_topics", "shelf", "year"]
    assert columns("fewer", old, table.drop_columns("shelf")) == ["top_topics", "year"]
    assert columns("told", old, table, keep_columns="shelf") == ["top_topics", "shelf"]
