"""Training, updating, naming and publishing as a schedule would, on one line of models."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lda_spark import UserError, infer, load_model, name_topics, publish, train, update
from lda_spark.cli.main import main
from lda_spark.evaluation import learned
from lda_spark.updating import late_rows
from tests.store.test_finished import FORMAT_1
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


def table_of(found):
    return pa.table({"id": range(len(found)), "text": pa.array(found, pa.string())})


@pytest.fixture(scope="module")
def first(home):
    (home / "seeds.txt").write_text("Sport: Derby, pitch, curling\nSpace: nebula\n")
    documents = table_of(texts(THEMES, 60, seed=1))
    settings = {"topics": 3, "seed_words": home / "seeds.txt", "batch_id": "monday", **QUICK}
    train(documents, output=home / "first", **settings)
    name_topics(home / "first", {2: "Food"})
    publish(home / "first", home / "current.json")
    return load_model(home / "first")


@pytest.fixture(scope="module")
def tuesday():
    return table_of(texts([*THEMES, "music"], 30, seed=2))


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


def test_an_ordinary_update_has_nothing_to_warn_of(first):
    assert update(first, table_of(texts(THEMES, 30, seed=7))).facts["warnings"] == []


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
    scored = infer(second, tuesday[:1]).to_pylist()[0]
    assert scored["top_topic_name"] == "Space"
    assert pq.read_table(home / "second/topics")["name"][2].as_py() == "Food"
    assert json.loads((home / "second/names.json").read_text())["names"]["2"] == "Food"
    assert main(["topics", "--model", str(home / "current.json")]) == 0
    assert "[Food] bread" in capsys.readouterr().out


def test_other_partitions_and_row_order_give_the_same_update(spark, first, second, tuesday):
    shuffled = spark.createDataFrame(tuesday).repartition(2).sortWithinPartitions("text")
    assert update(first, shuffled, new_topics=1, partitions=2, **QUICK).model_id == second.model_id


def test_the_same_batch_changes_nothing_and_its_id_is_refused_for_another(second, tuesday):
    again = update(second, tuesday, batch_id="wednesday", new_topics=1)
    assert again.model_id == second.model_id
    assert again.tables["ledger"] == second.tables["ledger"]
    with pytest.raises(UserError, match="already learned a batch 'monday', of other documents"):
        update(second, tuesday[:5], batch_id="monday")


def test_a_retry_after_publishing_succeeds_but_the_old_model_is_never_the_output(
    second, tuesday, home
):
    before, settings = contents(home / "second"), {"output": home / "second", **QUICK}
    again = update(home / "second", tuesday, batch_id="tuesday", new_topics=1, **settings)
    assert again.facts["created"] == second.facts["created"]
    with pytest.raises(UserError, match="an update never changes"):
        update(home / "second", tuesday[:5], overwrite=True, **settings)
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


def test_a_word_enters_once_it_is_frequent_over_several_updates(first):
    waiting = update(first, table_of(["volcano"]))
    assert waiting.model_id == first.model_id
    grown = update(waiting, table_of(["volcano orbit"]), **QUICK)
    assert "volcano" in grown.vocabulary.words


def test_a_retrain_takes_the_ids_and_names_of_the_old_model(second, home):
    documents = table_of(texts(["music", "food", "sport", "space"], 50, seed=3))
    model = train(documents, topics=4, align_to=home / "second", seed=5, **QUICK)
    assert themes(model) == themes(second)
    assert model.names == second.names
    assert (model.facts["parent"], model.facts["generation"]) == (second.model_id, 2)
    assert model.tables["topic_changes"]["status"].to_pylist() == ["kept"] * 4


def word_counts(model):
    return dict(
        zip(model.vocabulary.words, model.table("vocabulary")["count"].to_pylist(), strict=True)
    )


def test_a_grown_partition_gives_what_its_late_rows_alone_give(second, tuesday, tmp_path):
    late = texts(THEMES, 5, seed=8)
    whole = table_of([*late, *tuesday["text"].to_pylist()])
    model = update(second, whole, batch_id="late", output=tmp_path, **QUICK)
    assert model.model_id == update(second, late, **QUICK).model_id != second.model_id
    assert (model.facts["documents"]["used"], model.facts["documents"]["already_learned"]) == (
        15,
        120,
    )
    assert model.tables["ledger"]["documents"].to_pylist() == [180, 120, 15]
    assert len(pq.read_table(tmp_path / "doc_topics")) == 135
    assert update(model, whole[10:40]).model_id == model.model_id


def test_learned_rows_are_known_even_once_their_footer_is_boilerplate(first):
    footer = " unsubscribe newsletter copyright publisher reserved rights worldwide"
    signed = [text + footer for text in texts(THEMES, 8, seed=9)]
    early = update(first, signed[:6], **QUICK)
    grown = update(early, signed, **QUICK)
    assert grown.vocabulary.recipe != early.vocabulary.recipe
    assert sum(word_counts(grown).values()) - sum(word_counts(early).values()) == 18 * 20


def test_late_rows_are_told_past_the_sample_and_refused_past_the_record(monkeypatch):
    monkeypatch.setattr(learned, "MAX_KEYS", 60)
    monkeypatch.setattr(late_rows, "MAX_RECENT_KEYS", 100)
    history, day, late = (texts(THEMES, each, seed) for seed, each in enumerate((100, 30, 2)))
    model = update(train(history, topics=3, **QUICK), day, **QUICK)
    assert update(model, day + late, **QUICK).facts["documents"]["used"] == 6
    with pytest.raises(UserError, match=r"About \d\d% of these documents were learned before"):
        update(model, history + late)


def test_metrics_are_those_of_the_run_that_wrote_them(first, tmp_path):
    file = tmp_path / "metrics.json"
    update(first, texts(THEMES, 5, seed=4), metrics_output=file, **QUICK)
    assert json.loads(file.read_text())["coherence"] is not None

    update(first, table_of([None] * 7), metrics_output=file)
    metrics = json.loads(file.read_text())
    assert (metrics["coherence"], metrics["training_perplexity"]) == (None, None)
    assert metrics["documents"]["read"] == metrics["documents"]["empty"] == 7
    assert metrics["warnings"] == ["The model was given no words, so it is unchanged."]

    for output in ({}, {"output": tmp_path / "scores"}, {"output": tmp_path / "scores"}):
        infer(first, ["orbit", "zebra", None], metrics_output=file, **output)
        expected = {"model_id": first.model_id, "documents": {"read": 3, "empty": 2}}
        assert json.loads(file.read_text()) == expected

    with pytest.raises(UserError, match="there is nothing at"):
        update(first, tmp_path / "missing", metrics_output=file)
    assert not file.exists()


@pytest.mark.parametrize("engine", ["embedded", "spark"])
def test_an_empty_day_has_the_types_that_the_model_was_trained_with(engine, request, tmp_path):
    if engine == "spark":
        request.getfixturevalue("spark")
    documents = table_of(texts(THEMES, 5, seed=1)).append_column("year", pa.array([2026] * 15))
    train(documents, topics=3, keep_columns="year", output=tmp_path / "model", **QUICK)
    (tmp_path / "day").mkdir()
    for run, name, table in ((infer, "scores", ""), (update, "next", "doc_topics")):
        settings = {"keep_columns": "year", "output": tmp_path / name, "engine": engine}
        run(tmp_path / "model", tmp_path / "day", **settings)
        schema = pq.read_table(tmp_path / name / table).schema
        modes = {path.stat().st_mode for path in (tmp_path / name / table).glob("*.parquet")}
        assert modes == {next((tmp_path / "model/topics").iterdir()).stat().st_mode}
        assert schema.types == pq.read_table(tmp_path / "model/doc_topics").schema.types


def test_a_format_1_model_gives_an_empty_day_its_id_type_too(tmp_path):
    (tmp_path / "day").mkdir()
    infer(FORMAT_1, tmp_path / "day", output=tmp_path / "scores")
    ids = [
        pq.read_table(folder)["id"].type
        for folder in (tmp_path / "scores", FORMAT_1 / "doc_topics")
    ]
    assert ids == [pa.int64()] * 2
