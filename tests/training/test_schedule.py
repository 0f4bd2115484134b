import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lda_spark.settings.training import ModelSettings, SamplerSettings
from lda_spark.training.loop import Chain
from lda_spark.training.plan import CorpusSize, make_plan
from lda_spark.training.schedule import Schedule, default_schedule
from lda_spark.training.threads import ThreadShards
from tests.corpora import bags_of, drawn_documents, size_of


def schedule_of(iterations=100, topics=20, alpha=0.1, beta=0.01):
    return default_schedule(iterations, np.full(topics, alpha), beta, 2_000, 1_000_000, 10_000)


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 2000), st.integers(1, 2000))
def test_any_run_ends_merged_cool_learned_and_averaged(iterations, topics):
    schedule = schedule_of(iterations, topics)
    assert 0 <= schedule.merge_after <= schedule.cool_after < iterations
    assert schedule.factors(iterations) == (1, 1)
    assert not schedule.looks_ahead(iterations)
    assert schedule.learns(iterations)
    assert schedule.averages(iterations)
    assert schedule.scores(iterations)
    assert sum(map(schedule.averages, range(1, iterations + 1))) <= 16


def test_the_priors_start_from_the_mean_counts_and_only_fall():
    schedule = schedule_of()
    factors = np.array([schedule.factors(iteration) for iteration in range(1, 101)])
    # A word has 5 tokens per topic, and a document 25.
    assert factors[0] * (0.1, 0.01) == pytest.approx((1, 5))
    assert (factors[: schedule.merge_after] == factors[0]).all()
    assert (np.diff(factors[schedule.merge_after - 1 : schedule.cool_after], axis=0) < 0).all()


def test_priors_that_are_high_already_are_left_alone():
    assert schedule_of(alpha=2.5, beta=10).factors(1) == (1, 1)


@pytest.mark.parametrize("iterations", [70, 300, 1000])
def test_a_long_run_averages_only_sweeps_of_the_plain_rule(iterations):
    schedule = schedule_of(iterations)
    for iteration in filter(schedule.averages, range(1, iterations + 1)):
        assert schedule.factors(iteration) == (1, 1)
        assert not schedule.looks_ahead(iteration)


def test_momentum_skips_the_merge():
    schedule = Schedule(10, spare_topics=2, merge_after=3, cool_after=6)
    assert list(filter(schedule.looks_ahead, range(1, 11))) == [1, 2, 3, 5, 6]


def test_a_bare_schedule_is_the_plain_sampler():
    schedule = Schedule(10)
    assert {schedule.factors(iteration) for iteration in range(1, 11)} == {(1, 1)}
    assert not any(map(schedule.looks_ahead, range(1, 11)))


@pytest.mark.parametrize(("topics", "spare"), [(1, 0), (2, 3), (10, 6), (100, 44), (1000, 0)])
def test_spare_topics(topics, spare):
    assert schedule_of(topics=topics).spare_topics == spare


def plan_of(documents, length, **settings):
    size = CorpusSize(documents, documents * length, 1000)
    return make_plan(ModelSettings(topics=10, **settings), SamplerSettings(), size)


@pytest.mark.parametrize(
    ("documents", "length", "alpha", "is_learned", "has_background"),
    [
        (501, 31, None, True, True),
        (500, 100, None, False, False),
        (5000, 30, None, False, False),
        (5000, 8, "auto", True, False),
        (5000, 100, 0.1, False, False),
    ],
)
def test_when_alpha_is_learned(documents, length, alpha, is_learned, has_background):
    plan = plan_of(documents, length, alpha=alpha)
    assert (plan.learn_alpha, plan.schedule.background > 0) == (is_learned, has_background)
    assert plan.alpha.tolist() == [0.1] * 10


@pytest.mark.parametrize(("rule", "value"), [("1/K", 0.1), ("50/k", 5)])
def test_the_rules_for_alpha(rule, value):
    assert plan_of(5000, 100, alpha=rule).alpha.tolist() == [value] * 10


def test_the_background_outlasts_the_merge_and_is_unlearned_where_the_corpus_has_none():
    bags = bags_of(drawn_documents(600, 5, 300, 70, beta=0.05))
    plan = make_plan(ModelSettings(topics=5), SamplerSettings(), size_of(bags, 300))
    alphas = {}
    with ThreadShards(bags, 300, 1) as shards:
        chain = Chain(shards, plan)
        for iteration in range(1, plan.schedule.iterations + 1):
            chain.advance()
            alphas[iteration] = sorted(chain.state.alpha)
    background = plan.schedule.background
    assert background > 1
    assert alphas[plan.schedule.merge_after] == pytest.approx([0.1] * 9 + [background])
    assert alphas[plan.schedule.cool_after] == pytest.approx([0.1] * 4 + [background])
    assert alphas[plan.schedule.iterations] == pytest.approx([0.1] * 5, abs=0.03)
