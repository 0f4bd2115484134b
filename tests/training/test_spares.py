from dataclasses import replace

import numpy as np
import pytest

from lda_spark.arrays.layout import owners_of
from lda_spark.settings.training import ModelSettings, SamplerSettings
from lda_spark.store.locations import LocalLocation
from lda_spark.store.snapshots import Snapshots
from lda_spark.training.loop import Chain, fit
from lda_spark.training.plan import make_plan
from lda_spark.training.schedule import Schedule
from lda_spark.training.spares import spare_move
from lda_spark.training.threads import ThreadShards
from tests.corpora import bags_of, dense, drawn_documents, size_of
from tests.model.matrices import counts_of

WORDS = 300
DOCUMENTS = drawn_documents(600, 12, WORDS, 50, beta=0.05)
BAGS = bags_of(DOCUMENTS)


def gradual_plan(topics=12, sampler="dense"):
    settings = ModelSettings(topics=topics), SamplerSettings(iterations=60, sampler=sampler)
    plan = make_plan(*settings, size_of(BAGS, WORDS))
    return replace(plan, schedule=replace(plan.schedule, is_gradual=True))


def bits(fitted):
    return [array.tobytes() for array in (*fitted.topics.word_topic, fitted.topics.alpha)]


@pytest.mark.parametrize("sampler", ["dense", "sparse"])
@pytest.mark.parametrize(("topics", "sizes"), [(2, [5, 3, 2]), (12, [16, 13, 12])])
def test_counts_equal_a_recount_after_the_renewal_and_each_merge(sampler, topics, sizes):
    with ThreadShards(BAGS, WORDS, 3) as shards:
        chain = Chain(shards, gradual_plan(topics, sampler))
        while not chain.is_finished:
            chain.advance()
            recount = np.zeros((WORDS, len(chain.state.alpha)))
            for block, assignments in zip(shards.blocks, shards.assignments, strict=True):
                np.add.at(recount, (owners_of(block.offsets), assignments), 1)
            assert (dense(chain.word_topic, recount.shape[1]) == recount).all()
    assert list(dict.fromkeys(row["topics"] for row in chain.state.history)) == sizes


def test_the_renewal_halves_the_largest_topics_but_not_the_background():
    plan = gradual_plan()
    with ThreadShards(BAGS, WORDS, 1) as shards:
        chain = Chain(shards, plan)
        while not plan.schedule.renews(chain.state.iteration + 1):
            chain.advance()
        chain.state.iteration += 1
        move = spare_move(shards, plan, chain.state, chain.word_topic)
    sizes = chain.word_topic.relabelled(move.labels).topic_totals(13)
    is_halved = move.halving.seconds != np.arange(13)
    is_background = move.alpha[:13] > 0.1 + 1e-9
    assert (is_halved.sum(), is_background.sum(), len(move.alpha)) == (3, 1, 16)
    assert not is_halved[is_background]
    assert sizes[is_halved].min() >= sizes[~is_halved & ~is_background].max()


def test_threads_order_and_a_kill_around_the_renewal_leave_the_same_bits(tmp_path):
    plan = gradual_plan()
    with ThreadShards(BAGS, WORDS, 1) as shards:
        expected = bits(fit(shards, plan))
    renewal = plan.schedule.merge_after // 2
    snapshots = Snapshots(LocalLocation(tmp_path), seconds=0)
    for stop in (renewal - 1, renewal, plan.schedule.merge_after):
        with ThreadShards(BAGS, WORDS, 2) as shards:
            chain = Chain(shards, plan, snapshots)
            while chain.state.iteration < stop:
                chain.advance()
    with ThreadShards(bags_of(DOCUMENTS[::-1]), WORDS, 3) as shards:
        assert bits(fit(shards, plan, snapshots)) == expected


def test_an_idle_background_is_emptied_before_the_reserve_is_merged():
    with ThreadShards(BAGS, WORDS, 1) as shards:
        themes = fit(shards, gradual_plan()).topics
        counts = dense(themes.word_topic, 12)
        with_blend = counts_of(np.column_stack([counts, counts.sum(axis=1) / 6]))
        start = replace(themes, word_topic=with_blend, alpha=np.append(themes.alpha, 3))
        schedule = Schedule(4, spare_topics=1, merge_after=2)
        chain = Chain(shards, replace(gradual_plan(), start=start, schedule=schedule))
        chain.advance()
        assert chain.word_topic.topic_totals(13).argmax() == 12
        chain.advance()
        assert np.flatnonzero(chain.word_topic.topic_totals(13) == 0).tolist() == [12]
        chain.advance()
    assert chain.state.alpha.max() < 1
    assert len(chain.state.alpha) == 12
