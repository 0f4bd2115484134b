import numpy as np
import pyarrow as pa
import pytest
from scipy.stats import beta

from lda_spark.model.intervals import beta_interval, with_word_intervals
from lda_spark.model.weighing import Weigher
from lda_spark.scoring.columns import doc_topics_columns, leading_topics
from lda_spark.settings.output import DocTopicsSettings
from tests.corpora import bags_of
from tests.model.matrices import topics_of

# Each topic has a word of its own, so a document's counts are known.
TOPICS = topics_of(np.eye(3) * 1e6, alpha=0.5)
BAGS = bags_of([[0] * 2 + [2] * 8, [], [1]])


def table(topics=TOPICS, **settings):
    return pa.table(doc_topics_columns(BAGS, Weigher(topics), DocTopicsSettings(**settings)))


def test_bounds_of_weights_are_the_quantiles_of_dirichlet_draws():
    first, empty, _ = table(intervals=0.9).to_pylist()
    draws = np.random.default_rng(0).dirichlet([2.5, 0.5, 8.5], 100_000)
    assert first["weights_lower"] == pytest.approx(np.quantile(draws, 0.05, axis=0), abs=0.004)
    assert first["weights_upper"] == pytest.approx(np.quantile(draws, 0.95, axis=0), abs=0.004)
    assert empty["weights_lower"] is empty["weights_upper"] is None


def test_words_that_topics_share_tell_less():
    """Against the exact posterior of the first weight, on a grid."""
    topics = topics_of(np.array([[4e6, 1e6], [1e6, 4e6], [15e6, 15e6]]), alpha=0.5)
    counts = np.array([30, 20, 150])
    bags = bags_of([np.repeat(np.arange(3), counts).tolist()])
    row = pa.table(
        doc_topics_columns(bags, Weigher(topics), DocTopicsSettings(intervals=0.9))
    ).to_pylist()[0]
    grid = np.linspace(0, 1, 10_001)[1:-1]
    mixes = np.array([grid, 1 - grid])
    logs = counts @ np.log(topics.phi_rows(np.arange(3)) @ mixes) - 0.5 * np.log(mixes).sum(axis=0)
    mass = np.cumsum(np.exp(logs - logs.max()))
    exact = grid[np.searchsorted(mass / mass[-1], [0.05, 0.95])]
    assert exact[1] - exact[0] > 0.35, "With known assignments it would be 0.11."
    width = row["weights_upper"][0] - row["weights_lower"][0]
    assert width == pytest.approx(exact[1] - exact[0], rel=0.1)


def test_a_documents_bounds_do_not_depend_on_its_batch():
    random = np.random.default_rng(0)
    topics = topics_of(random.poisson(0.7, (50, 6)) * 9.0)
    documents = random.integers(50, size=(8, 40)).tolist()
    together, alone = (
        doc_topics_columns(bags_of(some), Weigher(topics), DocTopicsSettings(intervals=0.9))
        for some in (documents, [documents[-1][::-1]])
    )
    assert together["weights_lower"][-1] == alone["weights_lower"][0]


def test_top_topics_carry_the_same_bounds():
    whole, top = table(intervals=0.9).to_pylist()[0], table(intervals=0.9, top_topics=2)
    columns = {"weight": "weights", "lower": "weights_lower", "upper": "weights_upper"}
    expected = [{"topic": k} | {a: whole[b][k] for a, b in columns.items()} for k in (2, 0)]
    assert top["top_topics"].to_pylist()[:2] == [expected, None]


def test_a_word_of_one_topic_has_its_beta_interval_and_a_shared_one_a_wider():
    listed = {"top_words": [["own", "shared"]], "top_word_probabilities": [[0.1, 0.1]]}
    vocabulary = pa.table({"word": ["shared", "own"], "count": [1000, 100]})
    found = with_word_intervals(pa.table(listed | {"tokens": [999]}), vocabulary, [1, 1], 0.5, 0.9)
    own, shared = zip(
        *found["top_word_lower"].to_pylist(), *found["top_word_upper"].to_pylist(), strict=True
    )
    assert own == pytest.approx(beta(100, 900).interval(0.9))
    assert shared == pytest.approx(beta(40, 360).interval(0.9))


def test_a_single_topic_is_certain():
    row = table(topics_of(np.ones((3, 1))), intervals=0.95).to_pylist()[0]
    assert row["weights_lower"] == row["weights_upper"] == [1]


def test_a_tiny_prior_gives_finite_bounds():
    lower, upper = beta_interval(np.array([1e-13, 0.5]), np.array([1e7, 2e-6]), 0.95)
    assert (lower.tolist(), upper.tolist()) == (pytest.approx([0, 0]), pytest.approx([0, 1]))


@pytest.mark.parametrize("top_topics", [None, 2])
def test_leading_topics_skip_empty_documents(top_topics):
    columns = doc_topics_columns(BAGS, Weigher(TOPICS), DocTopicsSettings(top_topics=top_topics))
    leaders = leading_topics(pa.array(["a", "b", "c"]), columns).to_pydict()
    weights = pytest.approx([8.5 / 11.5, 1.5 / 2.5], abs=1e-4)
    assert leaders == {"topic": [2, 1], "tokens": [10, 1], "id": ["a", "c"], "weight": weights}
