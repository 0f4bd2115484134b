"""Pointer files and names, on models that are saved without Spark."""

import shutil

import pyarrow as pa
import pytest

from lda_spark import UserError, load_model, name_topics, publish
from lda_spark.cli.main import main
from lda_spark.store.locations import LocalLocation
from lda_spark.store.model_folder import write_model
from lda_spark.store.output import Output
from lda_spark.updating.lineage import with_descent
from tests.themes import WORDS, model_with

SPACE, FOOD, SPORT, MUSIC = WORDS.values()


def saved(path, *topics, parent=None):
    listing = [{"topic": k, "share": 0.5, "top_words": words} for k, words in enumerate(topics)]
    model = model_with(*topics, tables={"topics": pa.Table.from_pylist(listing)})
    model = with_descent(model, parent)
    write_model(model, Output(LocalLocation(path), "model", {}, overwrite=True))
    return model


@pytest.fixture
def pointer(tmp_path):
    """To `new`, which follows on from `old`."""
    old = saved(tmp_path / "models/old", SPACE, FOOD)
    saved(tmp_path / "models/new", SPACE, SPORT, parent=old)
    publish(tmp_path / "models/new", tmp_path / "models/current.json")
    return tmp_path / "models/current.json"


def test_a_pointer_stands_for_its_model_wherever_it_is(pointer, tmp_path):
    model_id = load_model(pointer.parent / "new").model_id
    assert publish(pointer, tmp_path / "elsewhere/live") == model_id
    assert load_model(tmp_path / "elsewhere/live").model_id == model_id
    shutil.move(pointer.parent, tmp_path / "moved")
    assert load_model(tmp_path / "moved/current.json").model_id == model_id
    with pytest.raises(UserError, match=r"by way of .*live.*doesn't exist"):
        load_model(tmp_path / "elsewhere/live")


def test_it_moves_back_only_when_told_to(pointer, capsys):
    command, before = ["publish", "--to", str(pointer), "--model"], pointer.read_bytes()
    assert main([*command, str(pointer.parent / "new")]) == 0
    assert main([*command, str(pointer.parent / "old")]) == 2
    assert "add --rollback" in capsys.readouterr().err
    assert pointer.read_bytes() == before
    assert main([*command, str(pointer.parent / "old"), "--rollback"]) == 0
    assert load_model(pointer).model_id == load_model(pointer.parent / "old").model_id


def test_a_late_branch_from_an_old_model_is_older_too(pointer):
    models = pointer.parent
    saved(models / "newest", SPACE, MUSIC, parent=load_model(pointer))
    publish(models / "newest", pointer)
    saved(models / "branch", FOOD, MUSIC, parent=load_model(models / "old"))
    with pytest.raises(UserError, match="is older than newest"):
        publish(models / "branch", pointer)


@pytest.mark.parametrize("target", ["notes.txt", "old/manifest.json", "old"])
def test_nothing_but_a_pointer_is_replaced(pointer, target):
    (pointer.parent / "notes.txt").write_text("mine")
    with pytest.raises(UserError, match=r"no pointer|is a folder"):
        publish(pointer, pointer.parent / target, rollback=True)
    assert (pointer.parent / "notes.txt").read_text() == "mine"
    load_model(pointer.parent / "old")


def test_a_damaged_model_is_not_published(pointer):
    before = pointer.read_bytes()
    [file] = (pointer.parent / "old/topic_words").iterdir()
    file.write_bytes(bytes(file.stat().st_size))
    with pytest.raises(UserError, match="damaged"):
        publish(pointer.parent / "old", pointer, rollback=True)
    assert pointer.read_bytes() == before


def test_an_overwritten_model_has_neither_the_pointer_nor_the_names_of_the_old_one(pointer):
    name_topics(pointer, {1: "Sport"})
    saved(pointer.parent / "new", MUSIC, FOOD)
    assert load_model(pointer.parent / "new").names == {}
    assert not (pointer.parent / "new/names.json").exists()
    with pytest.raises(UserError, match="overwritten after it was published"):
        load_model(pointer)


def test_names_are_added_changed_and_removed_and_the_model_stays(pointer, tmp_path, capsys):
    model_id = load_model(pointer).model_id
    (tmp_path / "names.txt").write_text("0: Space\n1: Games\n")
    assert main(["name", "--model", str(pointer), "--names", str(tmp_path / "names.txt")]) == 0
    assert "[Games] goal" in capsys.readouterr().out
    assert name_topics(pointer, {1: " Sport "}) == {0: "Space", 1: "Sport"}
    assert name_topics(pointer, {0: ""}) == {1: "Sport"}
    with pytest.raises(UserError, match=r"no topic 2\. Its ids are 0 to 1"):
        name_topics(pointer, {0: "Space", 2: "Food"})
    model = load_model(pointer)
    assert (model.model_id, model.names) == (model_id, {1: "Sport"})
