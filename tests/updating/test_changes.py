from dataclasses import replace

import pyarrow as pa
import pytest

from lda_spark.model.manifest import Manifest
from lda_spark.updating.alignment import aligned
from lda_spark.updating.change_flags import with_names_and_changes
from lda_spark.updating.changes import change_tables, profiles, similarities
from tests.themes import WORDS, model_with, themes_of

SPACE, FOOD, SPORT, MUSIC = WORDS.values()


def following(parent, *topics):
    model = model_with(*topics, names=parent.names)
    return replace(model, tables=change_tables(parent, model, {k: k for k in range(len(topics))}))


def changes(model):
    return model.tables["topic_changes"].to_pylist()


def warnings(model):
    flags = pa.array([[]] * len(model.topics), pa.list_(pa.string()))
    return with_names_and_changes(
        replace(model, tables={**model.tables, "topics": pa.table({"flags": flags})})
    )[1]


def test_similarity_is_the_bhattacharyya_coefficient():
    first, second = profiles(model_with(["a", "b"], ["c"])), profiles(model_with(["b", "d"]))
    expected = (1 / 3 * 2 / 3) ** 0.5
    assert first[0].similarity(second[0]) == pytest.approx(expected, abs=1e-6)
    assert similarities(first, second).ravel() == pytest.approx([expected, 0], abs=1e-6)


def test_a_slow_drift_is_flagged_although_each_step_is_small():
    model, flags = model_with(SPACE[:10], FOOD, names={0: "Space"}), []
    for step in range(1, 7):
        model = following(model, SPACE[: 10 - step] + MUSIC[:step], FOOD)
        space, food = changes(model)
        assert space["similarity"] > 0.8
        assert (space["words_gained"], space["words_lost"]) == (
            [MUSIC[step - 1]],
            [SPACE[10 - step]],
        )
        assert (food["status"], food["origin_similarity"]) == ("kept", 1)
        flags.append(space["drifted"])
    assert flags == [False] * 5 + [True]
    assert space["origin_words_lost"] == SPACE[4:10]
    assert "drifted since they were trained or named: 0 (Space)." in warnings(model)[0]


def test_a_new_name_starts_the_comparison_afresh():
    drifted = following(model_with(SPACE, names={0: "Space"}), MUSIC)
    assert changes(following(drifted, MUSIC))[0]["drifted"]
    renamed = following(replace(drifted, names={0: "Music"}), MUSIC)
    assert not changes(renamed)[0]["drifted"]
    assert changes(following(renamed, SPACE))[0]["drifted"]


def test_aligning_gives_ids_names_and_priors_to_the_matches():
    old = model_with(SPACE, FOOD, SPORT, names={0: "Space", 1: "Food"})
    model = aligned(model_with(SPORT, MUSIC, SPACE), old)
    assert themes_of(profile.words for profile in profiles(model)) == ["space", "music", "sport"]
    assert model.topics.alpha.tolist() == [0.3, 0.2, 0.1]
    assert model.names == {0: "Space"}
    assert [(row["topic"], row["parent_topic"], row["status"]) for row in changes(model)] == [
        (0, 0, "kept"),
        (1, None, "new"),
        (2, 2, "kept"),
        (None, 1, "gone"),
    ]
    assert sum(row["share_change"] for row in changes(model)) == pytest.approx(0)
    assert "gone: 1 (Food)" in warnings(model)[0]


def test_with_fewer_topics_a_high_id_moves_and_is_reported():
    model = aligned(model_with(SPORT, SPACE), model_with(SPACE, FOOD, SPORT, names={2: "Sport"}))
    assert model.names == {1: "Sport"}
    assert [row["status"] for row in changes(model)] == ["kept", "moved", "gone"]
    assert "lower id: 1 (Sport)" in warnings(model)[1]


def test_with_more_topics_the_new_ones_come_last():
    model = aligned(model_with(MUSIC, FOOD, SPACE), model_with(SPACE, FOOD))
    assert themes_of(profile.words for profile in profiles(model)) == ["space", "food", "music"]


def test_a_seeded_topic_takes_the_id_of_its_name():
    old = model_with(SPACE, FOOD, names={1: "Ours"})
    model = replace(
        model_with(MUSIC, FOOD, names={0: "Ours"}), manifest=Manifest(seeds={0: ["drum"]})
    )
    model = aligned(model, old)
    assert (model.names, model.facts["seeds"]) == ({1: "Ours"}, {"1": ["drum"]})
