"""Each kernel's draws against the Gibbs formula."""

import itertools
from collections import Counter

import numpy as np
import pytest
from scipy.special import gammaln
from scipy.stats import chisquare

from lda_spark.arrays.hashing import keyed
from lda_spark.arrays.layout import owners_of
from lda_spark.sampling import conditional as streams
from lda_spark.sampling.blocks import make_block, ordered_parts
from lda_spark.sampling.conditional import Conditional
from lda_spark.sampling.counts import Counts, add_counts
from lda_spark.sampling.sweeps import KERNELS
from tests.corpora import bags_of

FAST = ["dense", "sparse"]
COPIES = 20_000


def block_of(documents, words):
    [part] = ordered_parts(bags_of(documents), 1, len(documents))
    return make_block(part, words)


def conditional_of(word_topic, alpha, beta):
    words, topics = np.nonzero(word_topic)
    counts = Counts.of_cells(words, topics, word_topic[words, topics], len(word_topic))
    return Conditional(counts, word_topic.sum(axis=0).astype(float), alpha, beta).in_float32()


def gibbs(word_topic, doc_topic, word, own, alpha, beta):
    mine = np.arange(len(alpha)) == own
    totals = word_topic.sum(axis=0) - mine + len(word_topic) * beta
    weights = (doc_topic - mine + alpha) * (word_topic[word] - mine + beta) / totals
    return weights / weights.sum()


def assert_follows(observed, expected):
    rare = expected < 5
    if rare.any():
        observed = np.append(observed[~rare], observed[rare].sum())
        expected = np.append(expected[~rare], expected[rare].sum())
    assert chisquare(observed, expected).pvalue > 1e-4


def copies_swept(kernel, old, word_topic, alpha, beta, states=None):
    """[copies, tokens]: many sweeps of one document, whose token i is the word i."""
    block = block_of([range(len(old))] * COPIES, len(word_topic))
    states = keyed(block.keys, "test") if states is None else states
    conditional = conditional_of(word_topic, alpha, beta)
    new = KERNELS[kernel](block, np.repeat(old, COPIES).astype(np.uint16), conditional, states)
    return new.reshape(len(old), COPIES).T.astype(int)


def random_state(topics, tokens, seed=0):
    random = np.random.default_rng(seed)
    old = random.integers(topics, size=tokens)
    word_topic = random.poisson(2, (tokens, topics)) * (random.random((tokens, topics)) < 0.4)
    word_topic[np.arange(tokens), old] += 1
    return old, word_topic, random.uniform(0.05, 0.6, topics)


@pytest.mark.parametrize("kernel", FAST)
@pytest.mark.parametrize("topics", [2, 15, 16, 17, 32, 33, 100])
def test_every_draw_follows_the_formula_given_the_draws_before_it(kernel, topics):
    old, word_topic, alpha = random_state(topics, tokens=40)
    new = copies_swept(kernel, old, word_topic, alpha, 0.1)
    doc_topic = np.tile(np.bincount(old, minlength=topics), (COPIES, 1))
    for word, own in enumerate(old):
        if word in (0, 1, 20, 39):
            mine = np.arange(topics) == own
            totals = word_topic.sum(axis=0) - mine + len(word_topic) * 0.1
            weights = (doc_topic - mine + alpha) * (word_topic[word] - mine + 0.1) / totals
            expected = (weights / weights.sum(axis=1, keepdims=True)).sum(axis=0)
            assert_follows(np.bincount(new[:, word], minlength=topics), expected)
        doc_topic[:, own] -= 1
        doc_topic[np.arange(COPIES), new[:, word]] += 1


@pytest.mark.parametrize("kernel", FAST)
@pytest.mark.parametrize("alpha", [1e-6, 0.1])
def test_tiny_priors_on_a_word_seen_once(kernel, alpha):
    old, alphas = np.array([3, 5]), np.full(17, alpha)
    word_topic = np.zeros((3, 17), int)
    word_topic[[0, 1], old], word_topic[2] = 1, np.arange(17) + 5
    word_topic[2, 5] = 3_000_000
    new = copies_swept(kernel, old, word_topic, alphas, 1e-6)
    expected = gibbs(word_topic, np.bincount(old, minlength=17), 0, 3, alphas, 1e-6)
    assert_follows(np.bincount(new[:, 0], minlength=17), expected * COPIES)


@pytest.mark.parametrize("kernel", FAST)
@pytest.mark.parametrize("topics", [1, 2, 17, 33, 100])
@pytest.mark.parametrize("draw", [0, 2**24 - 1])
def test_the_ends_of_the_random_range_give_real_topics(kernel, topics, draw):
    state = ((draw << 40) - 1) * pow(int(streams._MULTIPLIER), -1, 2**64) % 2**64
    for seed in range(5):
        old, word_topic, alpha = random_state(topics, tokens=3, seed=seed)
        new = copies_swept(kernel, old, word_topic, alpha, 1e-6, np.full(COPIES, state, np.uint64))
        assert new.max() < topics


def test_the_exact_sampler_visits_states_as_the_posterior_says():
    words, topics, alpha, beta = 3, 2, np.array([0.7, 0.3]), 0.4
    block = block_of([[0, 1, 1], [2, 0]], words)
    word_ids = owners_of(block.offsets)

    def log_joint(assignments):
        word_topic, doc_topic = np.zeros((words, topics)), np.zeros((2, topics))
        np.add.at(word_topic, (word_ids, assignments), 1)
        np.add.at(doc_topic, (block.documents, assignments), 1)
        totals = gammaln(word_topic.sum(axis=0) + words * beta).sum()
        return gammaln(word_topic + beta).sum() - totals + gammaln(doc_topic + alpha).sum()

    states = list(itertools.product(range(topics), repeat=5))
    posterior = np.exp([log_joint(np.array(state)) for state in states])
    visits, assignments = Counter(), np.zeros(5, np.uint16)
    for sweep in range(18_000):
        counts = add_counts([block.tally(assignments)], topics)
        conditional = Conditional(counts, counts.topic_totals(topics), alpha, beta)
        assignments = KERNELS["exact"](block, assignments, conditional, keyed(block.keys, sweep))
        # Thinned, since the test assumes independent visits.
        visits[tuple(assignments.tolist())] += sweep % 6 == 5
    observed = np.array([visits[state] for state in states])
    assert_follows(observed, posterior / posterior.sum() * observed.sum())
