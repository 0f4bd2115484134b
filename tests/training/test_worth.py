from functools import partial

import numpy as np
import pytest

from lda_spark.arrays.layout import owners_of
from lda_spark.training.review import review
from lda_spark.training.sample import TokenSample
from lda_spark.training.threads import ThreadShards
from lda_spark.training.worth import Evidence, worth_of
from tests.corpora import bags_of, dense, drawn_documents


def assigned(documents, words, topics, topic_of):
    """The evidence and counts when `topic_of(documents, words)` gives the tokens' topics."""
    with ThreadShards(bags_of(documents), words, 1) as shards:
        counts = shards.start(
            topics, lambda b: topic_of(b.documents, owners_of(b.offsets)).astype(np.uint16)
        )
        return Evidence.of(shards.total(partial(TokenSample.of, 1.0))), counts


def test_the_losses_follow_their_formulas():
    random, alpha, pairs = np.random.default_rng(0), np.array([0.1, 0.5, 0.02]), [(0, 1), (1, 2)]
    documents = drawn_documents(40, 3, 30, 400, alpha=1.0, beta=1.0)

    def mostly_by_word(_, words):
        return np.where(random.random(len(words)) < 0.9, words % 3, 0)

    evidence, counts = assigned(documents, 30, 3, mostly_by_word)
    doc_topic, offsets, words, topics = evidence.documents
    word_topic, owners = dense(counts, 3), owners_of(offsets)
    own = np.zeros((40, 30, 3))
    np.add.at(own, (owners, words, topics), 1)
    theta = dense(doc_topic, 3)[owners] - own[owners, words] + alpha
    theta /= theta.sum(axis=1, keepdims=True)
    seen = (
        word_topic[words]
        - own[owners, words]
        + 100 * word_topic.sum(axis=1)[words, None] / len(words)
    )
    masses, shares = word_topic.sum(axis=0) + 100, word_topic.sum(axis=0) / len(words)
    parts = theta * seen / masses
    whole = parts.sum(axis=1)
    without = (1 - shares) * (whole[:, None] - parts) / (1 - theta) + shares * seen / masses
    merged = [
        whole
        - parts[:, pair].sum(1)
        + theta[:, pair].sum(1) * seen[:, pair].sum(1) / masses[list(pair)].sum()
        for pair in pairs
    ]

    worth = worth_of(evidence, counts, alpha, np.array(pairs))
    assert worth.deletion == pytest.approx(np.log(whole[:, None] / without).mean(axis=0))
    assert worth.merge == pytest.approx(np.log(whole / merged).mean(axis=1))


def themed(themes=4, each=100):
    """Theme t has the words 20 t to 20 t + 19."""
    random = np.random.default_rng(1)
    return [
        20 * theme + random.integers(20, size=40) for theme in range(themes) for _ in range(each)
    ]


@pytest.mark.parametrize(("pinned", "labels"), [(0, [0, 1, 2, 3, 0]), (5, [0, 1, 2, 3, 4])])
def test_two_topics_of_one_theme_are_merged_unless_both_are_seeded(pinned, labels):
    def topic_of(documents, words):
        return np.where((words < 20) & (documents % 2 == 0), 4, words // 20)

    verdict = review(*assigned(themed(), 80, 5, topic_of), np.full(5, 0.1), pinned)
    assert (verdict.labels.tolist(), verdict.deleted.tolist()) == (labels, [])


def test_a_blend_of_the_other_topics_is_deleted():
    def topic_of(_, words):
        return np.where(np.random.default_rng(2).random(len(words)) < 0.1, 4, words // 20)

    verdict = review(*assigned(themed(), 80, 5, topic_of), np.full(5, 0.1))
    assert (verdict.labels.tolist(), verdict.deleted.tolist()) == ([0, 1, 2, 3, 4], [4])
