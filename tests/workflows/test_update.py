"""Training, updating, naming and publishing as a schedule would, on one line of models."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lda_spark import UserError, infer, load_model, name_topics, publish, train, update
from lda_spark.cli.main import main
from tests.themes import WORDS, texts, themes_of

THEMES = ["space", "food", "sport"]
QUICK = {"iterations": 20}


def themes(model):
    return themes_of(model.tables["topics"]["top_words"].to_pylist())


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("line")


@pytest.fixture(scope="module")
def frame(spark, home):
    def saved(name, found):
        table = pa.table({"id": range(len(found)), "text": pa.array(found, pa.string())})
        pq.write_table(table, home / f"{name}.parquet")
        return spark.read.parquet(str(home / f"{name}.parquet"))

    return saved


@pytest.fixture(scope="module")
def first(frame, home):
    (home / "seeds.txt").write_text("Sport: Derby, pitch, curling\nSpace: nebula\n")
    documents = frame("first", texts(THEMES, 60, seed=1))
    settings = {"topics": 3, "seed_words": home / "seeds.txt", "batch_id": "monday", **QUICK}
    train(documents, output=home / "first", **settings)
    name_topics(home / "first", {2: "Food"})
    publish(home / "first", home / "current.json")
    return load_model(home / "first")


@pytest.fixture(scope="module")
def tuesday(frame):
    return frame("tuesday", texts([*THEMES, "music"], 30, seed=2))


@pytest.fixture(scope="module")
def second(first, tuesday, home):
    before = contents(home / "first")
    settings = {"batch_id": "tuesday", "new_topics": 1, "output": home / "second", **QUICK}
    update(home / "current.json", tuesday, **settings)
    assert contents(home / "first") == before
    return load_model(home / "second")


def test_seed_words_name_and_steer_their_topics_and_unknown_ones_are_reported(first):
    assert themes(first) == ["sport", "space", "food"]
    assert first.names == {0: "Sport", 1: "Space", 2: "Food"}
    assert (
        "Seed words of 'Sport' that aren't in the vocabulary: curling." in first.facts["warnings"]
    )


def test_an_ordinary_update_has_nothing_to_warn_of(first, frame):
    assert update(first, frame("ordinary", texts(THEMES, 30, seed=7))).facts["warnings"] == []


def test_an_update_keeps_ids_and_names_and_gives_a_new_theme_the_new_topic(first, second, home):
    assert themes(second) == ["sport", "space", "food", "music"]
    assert set(second.vocabulary.words) == {*first.vocabulary.words, *WORDS["music"]}
    assert second.names == first.names
    assert second.facts["seeds"] == {"0": ["derby", "pitch"], "1": ["nebula"]}
    assert second.facts["parent"] == first.model_id
    assert second.facts["parent_path"] == str(home / "first")
    assert second.tables["ledger"]["batch_id"].to_pylist() == ["monday", "tuesday"]
    changes = pq.read_table(home / "second/topic_changes").to_pydict()
    assert changes["status"] == ["kept", "kept", "kept", "new"]
    assert changes["name"] == ["Sport", "Space", "Food", None]
    assert second.tables["topics"]["flags"].to_pylist() == [[], [], [], ["new"]]


def test_names_appear_in_the_tables_and_the_listing(second, tuesday, home, capsys):
    expected = [name for name in ("Space", "Food", "Sport", None) for _ in range(30)]
    saved = pq.read_table(home / "second/doc_topics").sort_by("id")
    assert saved["top_topic_name"].to_pylist() == expected
    scored = infer(second, tuesday.select("id", "text").where("id = 0")).first()
    assert scored["top_topic_name"] == "Space"
    assert pq.read_table(home / "second/topics")["name"][2].as_py() == "Food"
    assert json.loads((home / "second/names.json").read_text())["names"]["2"] == "Food"
    assert main(["topics", "--model", str(home / "current.json")]) == 0
    assert "[Food] bread" in capsys.readouterr().out


def test_other_partitions_and_row_order_give_the_same_update(first, second, tuesday):
    shuffled = tuesday.repartition(2).sortWithinPartitions("text")
    assert update(first, shuffled, new_topics=1, partitions=2, **QUICK).model_id == second.model_id


def test_the_same_batch_changes_nothing_and_its_id_is_refused_for_another(second, tuesday):
    again = update(second, tuesday, batch_id="wednesday", new_topics=1)
    assert again.model_id == second.model_id
    assert again.tables["ledger"] == second.tables["ledger"]
    with pytest.raises(UserError, match="already learned a batch 'monday', of other documents"):
        update(second, tuesday.limit(5), batch_id="monday")


def test_a_retry_after_publishing_succeeds_but_the_old_model_is_never_the_output(
    second, tuesday, home
):
    before, settings = contents(home / "second"), {"output": home / "second", **QUICK}
    again = update(home / "second", tuesday, batch_id="tuesday", new_topics=1, **settings)
    assert again.facts["created"] == second.facts["created"]
    with pytest.raises(UserError, match="an update never changes"):
        update(home / "second", tuesday.limit(5), overwrite=True, **settings)
    assert contents(home / "second") == before


def test_an_empty_day_gives_an_unchanged_model_and_a_missing_one_an_error(second, home, capsys):
    command = ["update", "--model", str(home / "second"), "--output", str(home / "third")]
    command += ["--input", str(home / "day"), "--batch-id", "wednesday"]
    assert main(command) == 2
    assert "there is nothing at" in capsys.readouterr().err
    (home / "day").mkdir()
    assert main(command) == 0
    assert "so it is unchanged" in capsys.readouterr().err
    third = load_model(home / "third")
    assert (third.model_id, third.names) == (second.model_id, second.names)
    assert third.tables["ledger"] == second.tables["ledger"]
    assert third.tables["topic_changes"]["similarity"].to_pylist() == [1, 1, 1, 1]
    assert len(pq.read_table(home / "third/doc_topics")) == 0


def test_a_word_enters_once_it_is_frequent_over_several_updates(first, frame):
    waiting = update(first, frame("rare", ["volcano"]))
    assert waiting.model_id == first.model_id
    grown = update(waiting, frame("again", ["volcano orbit"]), **QUICK)
    assert "volcano" in grown.vocabulary.words


def test_a_retrain_takes_the_ids_and_names_of_the_old_model(second, frame, home):
    documents = frame("all", texts(["music", "food", "sport", "space"], 50, seed=3))
    model = train(documents, topics=4, align_to=home / "second", seed=5, **QUICK)
    assert themes(model) == themes(second)
    assert model.names == second.names
    assert (model.facts["parent"], model.facts["generation"]) == (second.model_id, 2)
    assert model.tables["topic_changes"]["status"].to_pylist() == ["kept"] * 4
