import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from lda_spark.model.generation import Process
from lda_spark.settings.generation import GenerateSettings
from lda_spark.training.merging import lookalike_labels, merge_labels
from tests.corpora import drawn_documents, fitted_topics
from tests.model.matrices import counts_of


def topics_from(themes):
    """A topic of 2,000 tokens for each of these themes."""
    random = np.random.default_rng(0)
    phi = random.dirichlet(np.full(100, 0.1), max(themes) + 1)
    return counts_of(random.multinomial(2000, phi[themes]).T)


def test_topics_of_one_theme_are_joined():
    themes = [0, 1, 0, 2, 3, 1, 0]
    assert merge_labels(topics_from(themes), 7, 4).tolist() == themes


def test_pinned_topics_keep_their_ids_however_alike():
    labels = merge_labels(topics_from([0, 0, 1, 2, 1]), 5, 4, pinned=2)
    assert labels.tolist() == [0, 1, 2, 3, 2]


def test_an_empty_topic_goes_first():
    counts = counts_of(np.array([[90, 0, 0, 60], [10, 0, 100, 40]]))
    assert len(set(merge_labels(counts, 4, 3)[[0, 2, 3]])) == 3


def test_merges_follow_wards_rule_computed_afresh_at_every_step():
    counts = np.random.default_rng(1).poisson(np.arange(1, 13) * 0.5, (30, 12))
    sizes = counts.sum(axis=0) + 1
    points, groups = np.sqrt(counts / sizes).T, [[k] for k in range(12)]

    def spread(group):
        centre = np.average(points[group], 0, sizes[group])
        return sizes[group] @ ((points[group] - centre) ** 2).sum(axis=1)

    while len(groups) > 4:
        pairs = [(a, b) for a in groups for b in groups if a < b]
        a, b = min(pairs, key=lambda p: spread(p[0] + p[1]) - spread(p[0]) - spread(p[1]))
        groups = [sorted(a + b), *(group for group in groups if group not in (a, b))]
    labels = merge_labels(counts_of(counts), 12, 4)
    assert [np.flatnonzero(labels == k).tolist() for k in range(4)] == sorted(groups)


@pytest.mark.parametrize("topics", [10, 20])
@pytest.mark.parametrize("seed", range(1, 11))
def test_all_planted_topics_are_recovered(topics, seed):
    shape = {"documents": 1000, "topics": topics, "words": 1000, "length": 60, "seed": seed}
    shape |= {"beta": 0.05, "zipf": 0.5}
    process, true = Process.draw(GenerateSettings(**shape)), np.zeros((topics, 1000))
    for topic, (words, running) in enumerate(zip(process.words, process.cumulative, strict=True)):
        true[topic, words] = np.diff(running, prepend=0)

    found = fitted_topics(drawn_documents(**shape), 1000, topics=topics, seed=seed)
    # Total variation: two topics merged into one are about 0.5 from either.
    distances = np.abs(true[:, None] - found.phi_rows(np.arange(1000)).T).sum(axis=2) / 2
    assert distances[linear_sum_assignment(distances)].max() < 0.2


@pytest.mark.parametrize(("pinned", "labels"), [(0, [0, 0, 1, 2, 1, 0]), (2, [0, 1, 2, 3, 2, 0])])
def test_lookalikes_become_one_unless_both_are_pinned(pinned, labels):
    counts = topics_from([0, 0, 1, 2, 1, 0])
    assert lookalike_labels(counts, np.ones(6), pinned).tolist() == labels
