"""The tests and intervals, on weights drawn with a known truth."""

import numpy as np
import pytest
from scipy.stats import false_discovery_control

from lda_spark import UserError
from lda_spark.analysis.significance import q_values
from lda_spark.analysis.trends import sum_by
from tests.analysis.tables import doc_topics, rows_of, trend_by

TOPICS = 100


def sparse_weights(random, documents, alpha=0.05):
    return random.dirichlet(np.full(TOPICS, alpha), documents)


def passages(random, sources=60, each=10):
    """Each source has subjects of its own."""
    owners = np.repeat(np.arange(sources), each)
    weights = random.gamma(20 * sparse_weights(random, sources, 0.2)[owners] + 0.01)
    return weights / weights.sum(axis=1, keepdims=True), owners


def rejected(trends):
    """The shares of the tests of any difference, and of a slope, that have p < 0.05."""
    p_values = np.array([(trend.p_values, trend.slopes.p_values) for trend in trends])
    return (p_values < 0.05).mean(axis=(0, 2))


@pytest.mark.parametrize("groups", [2, 20])
def test_random_groups_differ_one_time_in_twenty_though_lengths_vary_widely(groups):
    random = np.random.default_rng(groups)
    weights, tokens = sparse_weights(random, 1500), np.ceil(random.lognormal(4, 1.2, 1500))
    trends = [trend_by(random.integers(groups, size=1500), weights, tokens) for _ in range(20)]
    assert rejected(trends) == pytest.approx([0.05, 0.05], abs=0.02)
    assert sum(peak is not None for trend in trends for peak in trend.peaks()) <= 4


def test_passages_of_one_source_count_once_with_a_cluster():
    random = np.random.default_rng(0)
    weights, sources = passages(random)
    groups = [random.integers(4, size=60)[sources] for _ in range(20)]
    assert rejected(trend_by(each, weights) for each in groups[:2])[0] > 0.5
    clustered = [trend_by(each, weights, sources=sources) for each in groups]
    assert rejected(clustered) == pytest.approx([0.05, 0.05], abs=0.02)
    assert clustered[0].units == 60


def test_sources_may_span_groups():
    random = np.random.default_rng(1)
    weights, sources = passages(random)
    halves = np.arange(len(sources)) // 5
    trends = [
        trend_by(random.integers(4, size=120)[halves], weights, sources=sources) for _ in range(20)
    ]
    assert rejected(trends) == pytest.approx([0.05, 0.05], abs=0.02)


def test_a_small_group_of_long_documents_is_no_difference():
    random, is_long = np.random.default_rng(2), np.arange(1000) < 100
    tokens = np.where(is_long, 800, 100)
    trends = [trend_by(1 * is_long, sparse_weights(random, 1000), tokens) for _ in range(20)]
    assert (rejected(trends) < 0.08).all()


@pytest.mark.parametrize("size", [5, 200])
def test_intervals_cover_the_shares_that_the_documents_were_drawn_with(size):
    random = np.random.default_rng(size)
    truth = random.dirichlet(np.full(20, 3), 30)
    groups = np.repeat(np.arange(30), size)
    weights = random.gamma(2 * truth[groups])
    weights /= weights.sum(axis=1, keepdims=True)
    trend = trend_by(groups, weights, random.integers(20, 400, len(groups)))
    assert 0.93 <= np.mean((trend.lower <= truth.T) & (trend.upper >= truth.T)) <= 0.985


def test_a_planted_slope_and_peak_are_found_and_no_others():
    random = np.random.default_rng(3)
    years = random.integers(2000, 2020, 4000)
    means = np.full((4000, 5), 0.2)
    means[:, :2] += np.outer(years - 2009.5, [0.005, -0.005])
    weights = random.gamma(means)
    trend = trend_by(years, weights / weights.sum(axis=1, keepdims=True))
    planted = np.array([0.005, -0.005, 0, 0, 0])
    assert ((trend.slopes.lower < planted) & (planted < trend.slopes.upper)).all()
    assert trend.directions() == [1, -1, 0, 0, 0]
    rising, falling, *others = trend.peaks()
    assert (rising > 14, falling < 5, others) == (True, True, [None] * 3)


def test_a_slope_over_dates_is_by_the_year():
    days = np.arange(1000) % 50 * 7
    rising = 0.1 + 0.5 * days / 365.25
    dates = np.datetime64("2024-01-01") + days.astype("timedelta64[D]")
    trend = trend_by(dates, np.column_stack([rising, 1 - rising]))
    assert trend.slopes.values == pytest.approx([0.5, -0.5], abs=1e-4)


def test_one_odd_document_in_a_step_of_its_own_is_no_peak():
    weights = np.tile([0.99, 0.01], (500, 1)) + np.outer(np.arange(500) % 7, [-0.001, 0.001])
    weights[0] = 0.01, 0.99
    trend = trend_by(np.r_[9, np.arange(499) % 3], weights)
    assert trend.peaks()[1] is None
    assert trend.shares[1, -1] > 0.9


@pytest.mark.parametrize("cluster", [None, "source"])
def test_neither_the_order_nor_the_batches_change_a_bit(cluster):
    random = np.random.default_rng(4)
    weights, sources = passages(random)
    named = [None if source < 3 else f"s{source}" for source in sources]
    tokens = random.integers(1, 100_000, 600)
    table = doc_topics(weights, tokens, by=random.integers(6, size=600), source=named)
    first, second = (
        sum_by(rows, "by", np.full(TOPICS, 1 / TOPICS), is_asked_for=True, cluster=cluster)
        for rows in (rows_of(table), rows_of(table.take(random.permutation(600)), 37))
    )
    assert first.units == (57 + 30 if cluster else 600)
    for name in ("shares", "lower", "upper", "p_values"):
        assert getattr(first, name).tolist() == getattr(second, name).tolist()
    assert first.slopes.upper.tolist() == second.slopes.upper.tolist()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("groups", "weights"),
    [
        ([1, 2, 3], [[0.1, 0.9], [0.5, 0.5], [0.3, 0.7]]),
        ([1, 1, 2, 2], [[1.0]] * 4),
        ([1, 2] * 50, [[0.3, 0.7]] * 100),
        ([1], [[0.3, 0.7]]),
    ],
)
def test_data_that_can_show_nothing_shows_nothing(groups, weights):
    trend = trend_by(groups, np.array(weights), np.arange(len(groups)) + 10)
    assert (trend.p_values > 0.2).all()
    assert not any(trend.directions())
    assert ((trend.lower <= trend.shares) & (trend.shares <= trend.upper)).all()


def test_the_models_shares_only_save_time():
    random = np.random.default_rng(6)
    weights = sparse_weights(random, 2000)
    rows = rows_of(doc_topics(weights, random.integers(9, 99, 2000), by=np.arange(2000) % 5))
    near, far = (
        sum_by(rows, "by", usual, is_asked_for=True)
        for usual in (1.1 * weights.mean(axis=0), np.eye(TOPICS)[0])
    )
    assert near.p_values == pytest.approx(far.p_values, abs=0.002)
    assert near.upper == pytest.approx(far.upper, rel=1e-4)


def test_one_source_is_refused():
    with pytest.raises(UserError, match="has one value"):
        trend_by([1, 2], np.eye(2), sources=["a", "a"])


def test_q_values_are_benjamini_and_hochbergs():
    p_values = np.random.default_rng(5).random(50).round(1) ** 3
    assert q_values(p_values) == pytest.approx(false_discovery_control(p_values))
