from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lda_spark.settings.training import ModelSettings, SamplerSettings
from lda_spark.store.locations import LocalLocation
from lda_spark.store.snapshots import Snapshots
from lda_spark.training.lengths import growth_schedule
from lda_spark.training.plan import CorpusSize, make_plan
from lda_spark.training.stages import fit_in_stages, sample_sizes, thinned, without_thin_stages
from lda_spark.training.threads import ThreadShards
from tests.corpora import bags_of, dense, drawn_documents, size_of
from tests.store.stores import Killed

WORDS, TOPICS = 300, 5
DOCUMENTS = drawn_documents(1500, TOPICS, WORDS, 40, beta=0.05)
BAGS = bags_of(DOCUMENTS)
LENGTHS = [12, 4, 4]


def staged_plan(sampler="dense", lengths=LENGTHS):
    settings = SamplerSettings(iterations=lengths[0], sampler=sampler)
    plan = make_plan(ModelSettings(topics=TOPICS), settings, size_of(BAGS, WORDS))
    later = (growth_schedule(each, TOPICS, len(BAGS.words), WORDS, plan.beta) for each in (2, 1))
    return replace(
        plan,
        schedule=replace(plan.schedule, thinning=4),
        later=tuple(
            replace(each, iterations=length, cool_after=length // 2, average_after=length // 2)
            for each, length in zip(later, lengths[1:], strict=True)
        ),
    )


def run(plan, bags=BAGS, threads=1, folder=None, stop_at=None):
    """The fit, and the iterations that were run for it."""
    done = []

    def count(*place):
        done.append(place)
        if place == stop_at:
            raise Killed

    def open_shards(thinning):
        return ThreadShards(thinned(thinning, plan.seed, bags), WORDS, threads)

    return fit_in_stages(open_shards, plan, folder and Snapshots(folder, seconds=0), count), done


def bits(fitted):
    topics, history = fitted.topics, fitted.history.drop_columns("seconds").to_pylist()
    return [array.tobytes() for array in (*topics.word_topic, topics.alpha)], topics.beta, history


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 30_000), st.integers(1, 10**9), st.integers(1, 5000))
def test_a_default_run_grows_to_every_document_from_a_sample_that_is_large_enough(
    topics, documents, length
):
    size = CorpusSize(documents, documents * length, 10_000)
    plan = make_plan(ModelSettings(topics=topics), SamplerSettings(), size)
    thinnings = [stage.thinning for stage in plan.stages]
    assert thinnings == sorted(set(thinnings), reverse=True)
    assert thinnings[-1] == 1
    assert thinnings[0] == 1 or size.tokens / thinnings[0] >= 20_000 * topics
    for stage in plan.stages:
        assert stage.factors(stage.iterations) == (1, 1)
        assert stage.averages(stage.iterations)


def test_given_iterations_are_sweeps_of_everything():
    size = CorpusSize(4_000_000, 10**9, 30_000)
    [stage] = make_plan(ModelSettings(topics=100), SamplerSettings(iterations=7), size).stages
    assert (stage.iterations, stage.thinning) == (7, 1)


def test_a_billion_tokens_take_the_work_of_a_dozen_sweeps():
    size = CorpusSize(4_000_000, 10**9, 30_000)
    plan = make_plan(ModelSettings(topics=100), SamplerSettings(), size)
    assert sum(stage.iterations / stage.thinning for stage in plan.stages) < 12


@pytest.mark.parametrize("sampler", ["dense", "sparse"])
def test_the_model_has_every_token_whatever_the_threads_and_the_order(sampler):
    fitted, _ = run(staged_plan(sampler))
    counts = dense(fitted.topics.word_topic, TOPICS).sum(axis=1)
    assert counts == pytest.approx(np.bincount(BAGS.words, None, WORDS))
    backwards = bags_of([words[::-1] for words in DOCUMENTS[::-1]])
    assert bits(run(staged_plan(sampler), backwards, threads=3)[0]) == bits(fitted)


def test_history_counts_on_through_the_stages_and_scales_their_likelihoods():
    history = run(staged_plan(lengths=[60, 4, 4]))[0].history.to_pydict()
    assert history["iteration"] == list(range(1, 69))
    assert history["topics"][59:] == [TOPICS + 2] * 2 + [TOPICS] * 7
    assert history["sampled"] == pytest.approx([1 / 4] * 60 + [1 / 2] * 4 + [1] * 4, rel=0.15)
    assert history["log_likelihood"][59] == pytest.approx(history["log_likelihood"][-1], rel=0.1)
    # Were the topics not carried on, four sweeps would leave it far higher.
    assert history["perplexity"][-1] == pytest.approx(history["perplexity"][59], rel=0.05)


@pytest.mark.parametrize(
    ("stop_at", "goes_on_at"),
    [((0, 5), (0, 6)), ((0, 12), (0, 12)), ((1, 1), (1, 2)), ((1, 3), (1, 4)), ((2, 2), (2, 3))],
)
def test_a_kill_in_any_stage_is_resumed_there_to_the_same_bits(tmp_path, stop_at, goes_on_at):
    plan, folder = staged_plan(), LocalLocation(tmp_path)
    with pytest.raises(Killed):
        run(plan, folder=folder, stop_at=stop_at)
    fitted, done = run(plan, threads=2, folder=folder)
    assert done[0] == goes_on_at
    assert bits(fitted) == bits(run(plan)[0])


def test_a_damaged_end_of_a_stage_costs_only_time(tmp_path):
    plan, folder = staged_plan(), LocalLocation(tmp_path)
    with pytest.raises(Killed):
        run(plan, folder=folder, stop_at=(2, 1))
    (folder / "stage-0" / "result.npz").write(b"damaged")
    assert bits(run(plan, folder=folder)[0]) == bits(run(plan)[0])


def test_copies_that_all_miss_the_samples_are_fitted_whole():
    plan = staged_plan()
    missed = next(words for words in DOCUMENTS if not len(thinned(2, plan.seed, bags_of([words]))))
    tokens = sample_sizes(plan.stages, plan.seed, bags_of([missed] * 100))[:, 1]
    assert without_thin_stages(plan, tokens).stages == (replace(plan.schedule, thinning=1),)
    tokens = sample_sizes(plan.stages, plan.seed, BAGS)[:, 1]
    assert without_thin_stages(plan, tokens).stages == plan.stages
