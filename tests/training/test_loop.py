import numpy as np
import pytest

from lda_spark.arrays.layout import owners_of
from lda_spark.settings.training import ModelSettings, SamplerSettings
from lda_spark.training.loop import Chain, fit
from lda_spark.training.plan import make_plan
from lda_spark.training.threads import ThreadShards
from tests.corpora import bags_of, dense, drawn_documents, size_of

WORDS = 200
DOCUMENTS = drawn_documents(words=WORDS)
DOCUMENTS += DOCUMENTS[:3] * 4


def plan_for(bags, sampler, topics=5, iterations=20):
    model = ModelSettings(topics=topics, alpha="auto")
    sampler = SamplerSettings(sampler=sampler, iterations=iterations)
    return make_plan(model, sampler, size_of(bags, WORDS))


@pytest.mark.parametrize("sampler", ["dense", "sparse", "exact"])
def test_counts_equal_a_recount_after_every_iteration(sampler):
    bags = bags_of(DOCUMENTS)
    with ThreadShards(bags, WORDS, 3, serial=sampler == "exact") as shards:
        chain = Chain(shards, plan_for(bags, sampler))
        for _ in range(20):
            chain.advance()
            recount = np.zeros((WORDS, len(chain.state.alpha)))
            for block, assignments in zip(shards.blocks, shards.assignments, strict=True):
                np.add.at(recount, (owners_of(block.offsets), assignments), 1)
            assert np.array_equal(dense(chain.word_topic, recount.shape[1]), recount)
    assert recount.shape[1] == 5


@pytest.mark.parametrize("sampler", ["dense", "sparse", "exact"])
def test_threads_and_the_order_of_documents_and_words_change_nothing(sampler):
    def fitted(documents, threads):
        bags = bags_of(documents)
        with ThreadShards(bags, WORDS, threads, serial=sampler == "exact") as shards:
            topics = fit(shards, plan_for(bags, sampler)).topics
        return dense(topics.word_topic, 5).tolist(), topics.alpha.tolist(), topics.beta

    assert fitted(DOCUMENTS, 1) == fitted([words[::-1] for words in DOCUMENTS[::-1]], 7)


@pytest.mark.parametrize("sampler", ["dense", "sparse"])
def test_a_document_of_a_million_tokens_is_used_whole(sampler):
    bags = bags_of([*DOCUMENTS, np.arange(1_000_000) % 3])
    with ThreadShards(bags, WORDS, 2) as shards:
        topics = fit(shards, plan_for(bags, sampler, iterations=2)).topics
    assert np.array_equal(
        dense(topics.word_topic, 5).sum(axis=1), np.bincount(bags.words, None, WORDS)
    )


@pytest.mark.parametrize(("topics", "iterations"), [(1, 10), (5, 1), (5, 3), (450, 4)])
def test_odd_shapes_keep_every_token(topics, iterations):
    bags = bags_of(DOCUMENTS)
    with ThreadShards(bags, WORDS, 2) as shards:
        fitted = fit(shards, plan_for(bags, "fast", topics, iterations))
    assert len(fitted.topics) == topics
    assert fitted.topics.totals.sum() == pytest.approx(len(bags.words))
    assert fitted.history["iteration"].to_pylist() == list(range(1, iterations + 1))
