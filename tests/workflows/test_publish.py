"""Pointer files and names, on models that are saved without Spark."""

import shutil

import pyarrow as pa
import pytest

from lda_spark import (
    GateError,
    UserError,
    edit,
    evaluate,
    load_model,
    name_topics,
    publish,
    train,
    update,
)
from lda_spark.cli.main import main
from lda_spark.store.locations import LocalLocation
from lda_spark.store.model_folder import write_model
from lda_spark.store.output import Output
from lda_spark.updating.lineage import with_descent
from tests.themes import WORDS, model_with, texts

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


QUICK = {"iterations": 20, "holdout": 0.2}


def day(seed):
    return texts(WORDS, 15, seed)


@pytest.fixture
def live(tmp_path):
    train(day(0) + day(1), topics=4, output=tmp_path / "first", **QUICK)
    publish(tmp_path / "first", tmp_path / "live.json", require_gate=True)
    return tmp_path / "live.json"


def test_the_second_update_of_one_parent_is_refused(live, tmp_path):
    for name, seed in (("monday", 2), ("tuesday", 3), ("monday again", 2)):
        update(live, day(seed), batch_id=name, output=tmp_path / name, seed=len(name), **QUICK)
    publish(tmp_path / "monday", live)
    with pytest.raises(UserError, match=r"lacks batches .*: monday\. .* --rollback"):
        publish(tmp_path / "tuesday", live)
    assert publish(tmp_path / "monday again", live) == load_model(live).model_id
    update(tmp_path / "first", day(3), output=tmp_path / "other", **QUICK)
    assert publish(tmp_path / "other", live, rollback=True) == load_model(live).model_id


def test_a_retrain_publishes_but_not_an_update_that_missed_it(live, tmp_path):
    update(live, day(2), output=tmp_path / "update", **QUICK)
    publish(tmp_path / "update", live)
    train(day(3) + day(4), topics=4, align_to=live, output=tmp_path / "retrain", **QUICK)
    update(live, day(5), output=tmp_path / "stale", **QUICK)
    publish(tmp_path / "retrain", live)
    with pytest.raises(UserError, match="lacks batches"):
        publish(tmp_path / "stale", live)
    update(live, day(5), output=tmp_path / "fresh", **QUICK)
    assert publish(tmp_path / "fresh", live) == load_model(tmp_path / "fresh").model_id


def test_a_published_model_that_is_gone_can_be_replaced(live, tmp_path, caplog):
    update(live, day(2), output=tmp_path / "update", **QUICK)
    shutil.rmtree(tmp_path / "first")
    assert publish(tmp_path / "update", live) == load_model(live).model_id
    assert "can't be checked" in caplog.text


@pytest.mark.parametrize("in_memory", [False, True])
def test_a_failed_gate_stops_publish_whatever_became_of_its_exit_status(
    in_memory, live, tmp_path, capsys
):
    documents, before = day(2) + [None] * 100, live.read_bytes()
    model = update(live, documents, output=tmp_path / "new", **QUICK)
    with pytest.raises(GateError):
        evaluate(model if in_memory else tmp_path / "new", documents, baseline=live)
    command = ["publish", "--model", str(tmp_path / "new"), "--to", str(live)]
    assert main(command) == main([*command, "--rollback"]) == 2
    assert "failed its gate. Check 'lost text'" in capsys.readouterr().err
    assert live.read_bytes() == before
    assert main([*command, "--force"]) == 0
    assert load_model(live).model_id == model.model_id


def test_a_verdict_gives_way_to_a_later_gate_and_to_another_model(live, tmp_path):
    documents, new = day(2) + [None] * 100, tmp_path / "new"
    update(live, documents, output=new, **QUICK)
    with pytest.raises(GateError):
        evaluate(new, documents, baseline=live)
    update(live, day(3), output=new, overwrite=True, **QUICK)
    publish(new, tmp_path / "other.json")
    with pytest.raises(GateError):
        evaluate(new, documents, baseline=live)
    evaluate(new, documents, baseline=live, max_lost_text=1)
    assert publish(new, live) == load_model(new).model_id


def test_a_gate_can_be_required_and_must_be_against_the_published_model(live, tmp_path):
    new = tmp_path / "new"
    update(live, day(2), output=new, **QUICK)
    for _ in ("with no gate", "with a gate against itself"):
        with pytest.raises(UserError, match="hasn't passed a gate against first"):
            publish(new, live, require_gate=True)
        evaluate(new, day(2), baseline=new)
    evaluate(new, day(2), baseline=live)
    for _ in ("once", "again"):
        assert publish(new, live, require_gate=True) == load_model(new).model_id


def test_an_edit_publishes_unless_the_published_model_has_learned_more_since(live, tmp_path):
    update(live, day(2), batch_id="monday", output=tmp_path / "update", **QUICK)
    publish(tmp_path / "update", live)
    edit(tmp_path / "first", merge=[[0, 1]], output=tmp_path / "stale")
    with pytest.raises(UserError, match=r"lacks batches .*: monday"):
        publish(tmp_path / "stale", live)
    edit(live, merge=[[0, 1]], output=tmp_path / "edited")
    publish(tmp_path / "edited", live)
    assert len(load_model(live).topics) == 3
    update(live, day(3), output=tmp_path / "next", **QUICK)
    assert len(evaluate(tmp_path / "next", day(3), baseline=live)["checks"]) == 5


def test_an_update_that_missed_an_edit_does_not_undo_it(live, tmp_path):
    edit(live, day(0) + day(1), split=0, output=tmp_path / "edited")
    publish(tmp_path / "edited", live)
    update(tmp_path / "first", day(2), output=tmp_path / "stale", **QUICK)
    update(tmp_path / "stale", day(3), output=tmp_path / "staler", **QUICK)
    for stale in (tmp_path / "stale", tmp_path / "staler"):
        checks = evaluate(stale, day(3), baseline=live)["checks"]
        assert "topic change" not in [check["name"] for check in checks]
        with pytest.raises(UserError, match=r"lacks an edit .* --rollback"):
            publish(stale, live, require_gate=True)
    train(day(0) + day(4), topics=4, output=tmp_path / "retrain", **QUICK)
    update(tmp_path / "retrain", day(2), output=tmp_path / "next", **QUICK)
    publish(tmp_path / "next", live)
