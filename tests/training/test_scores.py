import math
from dataclasses import replace

import numpy as np
import pytest

from lda_spark.arrays.layout import owners_of
from lda_spark.settings.training import ModelSettings, SamplerSettings
from lda_spark.store.snapshots import RunState
from lda_spark.training import sample
from lda_spark.training.loop import fit
from lda_spark.training.plan import make_plan
from lda_spark.training.scores import is_still_improving, score
from lda_spark.training.threads import ThreadShards
from tests.corpora import bags_of, drawn_documents, size_of
from tests.model.matrices import counts_of, phi_of, random_matrix

WORDS, ALPHA, BETA = 200, np.array([0.1, 0.7, 0.3]), 0.05


def plan_for(bags, topics, iterations):
    sampler = SamplerSettings(iterations=iterations, sampler="fast")
    return make_plan(ModelSettings(topics=topics), sampler, size_of(bags, WORDS))


def scored(bags, threads=1, prior=None):
    """The scores of random assignments, and each token as (document, word, topic)."""
    plan = replace(plan_for(bags, 3, 1), prior=None if prior is None else counts_of(prior))
    with ThreadShards(bags, WORDS, threads) as shards:
        scores = score(
            shards,
            plan,
            RunState(ALPHA, BETA),
            shards.start(3, lambda block: block.first_assignments(3, seed=1)),
        )
    tokens = [
        token
        for block, topics in zip(shards.blocks, shards.assignments, strict=True)
        for token in zip(block.keys[block.documents], owners_of(block.offsets), topics, strict=True)
    ]
    return scores, tokens


def by_the_urns(tokens, prior):
    """The likelihood by the chain rule, a token at a time, and then the perplexity."""
    word_topic, doc_topic, likelihood = prior.copy(), {}, 0.0
    for document, word, topic in tokens:
        own = doc_topic.setdefault(document, ALPHA.copy())
        of_word = (word_topic[word, topic] + BETA) / (word_topic[:, topic].sum() + WORDS * BETA)
        likelihood += math.log(own[topic] / own.sum() * of_word)
        own[topic] += 1
        word_topic[word, topic] += 1
    phi = phi_of(word_topic, BETA)
    logs = [math.log(phi[w] @ doc_topic[m] / doc_topic[m].sum()) for m, w, _ in tokens]
    return {"log_likelihood": likelihood, "perplexity": math.exp(-np.mean(logs))}


@pytest.mark.parametrize("prior", [None, random_matrix(WORDS, 3)], ids=["plain", "with a prior"])
def test_scores_equal_the_chain_rule_and_the_formula(prior, monkeypatch):
    monkeypatch.setattr(sample, "_CELLS_AT_ONCE", 100)
    scores, tokens = scored(bags_of(drawn_documents(40) * 2), threads=2, prior=prior)
    expected = by_the_urns(tokens, np.zeros((WORDS, 3)) if prior is None else prior)
    assert scores["log_likelihood"] == pytest.approx(expected["log_likelihood"], rel=1e-10)
    assert scores["perplexity"] == pytest.approx(expected["perplexity"], rel=1e-5)


def test_a_sample_is_close_to_the_whole_and_the_same_on_any_shards():
    documents = drawn_documents(1500, length=8, beta=0.5) + drawn_documents(100, length=250)
    bags = bags_of([words for words in documents if words])
    assert sample.sample_fraction(len(bags.words), 3) < 0.3
    scores, tokens = scored(bags)
    assert scored(bags, threads=3)[0] == scores
    whole = by_the_urns(tokens, np.zeros((WORDS, 3)))["perplexity"]
    assert scores["perplexity"] == pytest.approx(whole, rel=0.1)


@pytest.mark.parametrize(("iterations", "is_improving"), [(1, True), (4, True), (150, False)])
def test_only_a_run_that_is_cut_short_is_still_improving(iterations, is_improving):
    bags = bags_of(drawn_documents(600, beta=0.1))
    with ThreadShards(bags, WORDS, 1) as shards:
        history = fit(shards, plan_for(bags, 5, iterations)).history
    assert is_still_improving(history, len(bags.words)) == is_improving
    assert history["perplexity"][-1].as_py() > 1
