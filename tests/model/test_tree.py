from pathlib import Path

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage

import lda_spark
from lda_spark.cli.main import main
from lda_spark.model import tree as trees
from lda_spark.model.tree import grow_tree, joins_of, pruned, tree_of, tree_table
from lda_spark.model.tree_listing import list_tree
from lda_spark.model.ward import Join, ward_joins
from tests.themes import WORDS, model_with, texts, themes_of

FORMAT_1 = Path(__file__).parents[1] / "store" / "format_1"


def pairs(joins):
    return [(kept, gone) for kept, gone, _ in joins]


@pytest.fixture(scope="module")
def model():
    """The themes share no word, but space shares documents with sport, and food with music."""
    documents = []
    for seed, (first, second) in enumerate([("space", "sport"), ("food", "music")]):
        documents += texts([first, second], 40, seed)
        mixed = zip(texts([first], 30, seed + 2), texts([second], 30, seed + 4), strict=True)
        documents += map(" ".join, mixed)
    return lda_spark.train(documents, topics=4, iterations=60)


@pytest.mark.parametrize("seed", range(5))
def test_equal_weights_give_scipys_heights(seed):
    points = np.random.default_rng(seed).normal(size=(40, 3))
    distances = ((points[:, None] - points) ** 2).sum(axis=2)
    costs = [join.cost for join in ward_joins(distances, np.ones(40))]
    assert np.sqrt(2 * np.array(costs)) == pytest.approx(linkage(points, "ward")[:, 2])


def test_topics_that_share_documents_share_a_branch(model):
    themes = themes_of(model.table("topics")["top_words"].to_pylist())
    branches = model.table("topic_tree").to_pylist()[4:6]
    assert {frozenset(themes[k] for k in row["topics"]) for row in branches} == {
        frozenset(["space", "sport"]),
        frozenset(["food", "music"]),
    }
    for row in branches:
        assert set(row["top_words"][:2]) == {WORDS[themes[k]][0] for k in row["topics"]}


def test_topics_that_share_words_share_a_branch():
    space, food = WORDS["space"], WORDS["food"]
    topics = model_with(space[:9], food[:9], space[2:], food[2:]).topics
    assert sorted(pairs(grow_tree(topics))[:2]) == [(0, 2), (1, 3)]


def test_the_smallest_of_very_many_topics_hang_on_their_nearest(monkeypatch):
    monkeypatch.setattr(trees, "_MAX_COMPARED", 2)
    space, food = WORDS["space"], WORDS["food"]
    topics = model_with(food[:3], space[:3], space, food).topics
    assert pairs(grow_tree(topics)) == [(0, 3), (1, 2), (0, 1)]


@pytest.mark.parametrize("is_old", [False, True])
def test_every_node_sums_its_children(model, is_old):
    model = lda_spark.load_model(FORMAT_1) if is_old else model
    tree, count = tree_of(model), len(model.topics)
    rows = tree.to_pylist()
    assert [row["node"] for row in rows] == list(range(2 * count - 1))
    assert (rows[-1]["parent"], rows[-1]["topics"]) == (None, list(range(count)))
    for row in rows[count:]:
        first, second = (child for child in rows if child["parent"] == row["node"])
        assert row["topics"] == sorted(first["topics"] + second["topics"])
        assert row["share"] == pytest.approx(first["share"] + second["share"])
        assert row["height"] >= max(first["height"], second["height"])
    assert tree_table(joins_of(tree), model.table("topics")) == tree


def test_one_topic_is_its_own_root():
    model = lda_spark.train(texts(["food"], 20, 0), topics=1, iterations=2, max_df=1.0)
    assert list_tree(tree_of(model), {}, 1).splitlines()[1:] == ["    0 100.0%  bread"]


def test_pruning_keeps_the_branches_of_the_rest():
    joins = [Join(0, 3, 0.1), Join(1, 2, 0.2), Join(1, 4, 0.5), Join(0, 1, 1.0)]
    assert pruned(joins, [4, 3, 2]) == [Join(0, 2, 0.5), Join(0, 1, 1.0)]


def test_an_update_keeps_the_branches(model):
    updated = lda_spark.update(model, texts(["space", "food"], 20, 9), iterations=10)
    assert tree_of(updated)["topics"] == tree_of(model)["topics"]
    assert tree_of(updated)["share"] != tree_of(model)["share"]


def test_the_command_prints_every_topic_once_with_its_name(model, tmp_path, capsys):
    lda_spark.save_model(model, tmp_path / "model")
    lda_spark.name_topics(tmp_path / "model", {2: "Two\x1b"})
    assert main(["topics", "--model", str(tmp_path / "model"), "--tree"]) == 0
    lines = capsys.readouterr().out.splitlines()[1:]
    assert sorted(line[:5].strip() for line in lines) == ["", "", "", "0", "1", "2", "3"]
    assert lines[0].startswith("      100.0%  (2) ")
    assert sum("[Two\\x1b]" in line for line in lines) == 1
    assert main(["topics", "--model", str(FORMAT_1), "--tree"]) == 0
    assert main(["topics", "--model", str(FORMAT_1), "--tree", "--intervals", "0.9"]) == 2
