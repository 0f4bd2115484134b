from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import lda_spark
from lda_spark.arrays.layout import owners_of
from lda_spark.cli.main import main
from lda_spark.settings.training import ModelSettings, SamplerSettings
from lda_spark.store.locations import LocalLocation
from lda_spark.store.snapshots import Snapshots
from lda_spark.training import plan as plans
from lda_spark.training.lengths import growth_schedule
from lda_spark.training.loop import Chain, fit
from lda_spark.training.plan import make_plan
from lda_spark.training.review import Limit
from lda_spark.training.stages import fit_in_stages, thinned
from lda_spark.training.threads import ThreadShards
from tests.corpora import bags_of, dense, drawn_documents, size_of
from tests.themes import THEMES, WORDS, texts, themes_of

VOCABULARY = 1000


def drawn(topics, seed=1, documents=700):
    return drawn_documents(documents, topics, VOCABULARY, 50, beta=0.05, zipf=0.8, seed=seed)


def plan_for(bags, alpha=None, iterations=190, **sampler):
    settings = ModelSettings(alpha=alpha), SamplerSettings(iterations=iterations, **sampler)
    return make_plan(*settings, size_of(bags, VOCABULARY))


def fitted(documents, threads=1, **settings):
    bags = bags_of(documents)
    plan = plan_for(bags, **settings)
    with ThreadShards(bags, VOCABULARY, threads, serial=plan.kernel == "exact") as shards:
        return fit(shards, plan)


def bits(found):
    topics = found.topics
    return dense(topics.word_topic, len(topics)).tolist(), topics.alpha.tolist(), found.limit


@pytest.mark.parametrize(("topics", "seed"), [(1, 1), (2, 2), (5, 3), (12, 4)])
def test_the_planted_number_is_found(topics, seed):
    found = fitted(drawn(topics, seed), seed=seed)
    assert (len(found.topics), found.limit) == (topics, Limit.DUPLICATES)


def test_it_grows_past_the_topics_that_it_started_with(monkeypatch):
    monkeypatch.setattr(plans, "first_topics", lambda *_: 4)
    assert len(fitted(drawn(8)).topics) == 8
    short = fitted(drawn(30, documents=1500))
    assert len(short.topics) > 12
    assert short.limit == Limit.SWEEPS


@pytest.mark.parametrize("sampler", ["dense", "sparse", "exact"])
def test_counts_equal_a_recount_after_every_move(sampler):
    bags = bags_of(drawn(4, documents=300))
    with ThreadShards(bags, VOCABULARY, 3, serial=sampler == "exact") as shards:
        chain, sizes = Chain(shards, plan_for(bags, sampler=sampler, iterations=95)), []
        while not chain.is_finished:
            chain.advance()
            sizes.append(len(chain.state.alpha))
            recount = np.zeros((VOCABULARY, sizes[-1]))
            for block, assignments in zip(shards.blocks, shards.assignments, strict=True):
                np.add.at(recount, (owners_of(block.offsets), assignments), 1)
            assert np.array_equal(dense(chain.word_topic, sizes[-1]), recount)
    assert (np.diff(sizes) > 0).sum() == 2
    assert sizes[-1] == 4


def test_threads_and_the_order_of_documents_and_words_change_nothing():
    documents = drawn(5) + drawn(5)[:3] * 3
    backwards = [words[::-1] for words in documents[::-1]]
    assert bits(fitted(documents, iterations=95)) == bits(fitted(backwards, 7, iterations=95))


def test_a_run_that_is_resumed_after_every_iteration_gives_the_same(tmp_path):
    bags = bags_of(drawn(5))
    plan, snapshots = plan_for(bags, iterations=95), Snapshots(LocalLocation(str(tmp_path)), 0)
    with ThreadShards(bags, VOCABULARY, 2) as shards:
        for _ in range(plan.schedule.merge_after + 2):
            Chain(shards, plan, snapshots).advance()
        assert bits(fit(shards, plan, snapshots)) == bits(fit(shards, plan))


def test_later_stages_carry_on_with_the_topics_found():
    bags = bags_of(drawn(5, documents=1400))
    plan = plan_for(bags)
    later = growth_schedule(1, plan.topics, len(bags.words), VOCABULARY, plan.beta)
    plan = replace(plan, schedule=replace(plan.schedule, thinning=2), later=(later,))
    sample = partial(thinned, seed=1, bags=bags)
    found = fit_in_stages(lambda thinning: ThreadShards(sample(thinning), VOCABULARY, 1), plan)
    assert (len(found.topics), found.limit) == (5, Limit.DUPLICATES)
    assert found.topics.totals.sum() == pytest.approx(len(bags.words))


@pytest.mark.parametrize(("alpha", "each"), [("1/K", 0.2), (0.3, 0.3)])
def test_a_given_alpha_holds_for_the_topics_found(alpha, each):
    assert fitted(drawn(5), alpha=alpha, iterations=95).topics.alpha.tolist() == [each] * 5


@pytest.mark.parametrize("iterations", [1, 2, 3, 7, 20])
def test_a_short_run_keeps_every_token_and_no_empty_topic(iterations):
    documents = drawn(5)
    totals = fitted(documents, iterations=iterations).topics.totals
    assert totals.sum() == pytest.approx(sum(map(len, documents)))
    assert totals.min() > 0


@pytest.mark.parametrize(
    "documents", [[[0]], [[0, 1], [2]], [[0, 0]] * 9, [list(range(900)) * 90] * 4]
)
def test_degenerate_corpora_get_one_topic(documents):
    assert len(fitted(documents, iterations=95).topics) == 1


def test_seeded_topics_keep_their_ids():
    seeds = {"tunes": WORDS["music"][:2], "more tunes": WORDS["music"][2:4], "eat": ["bread"]}
    model = lda_spark.train(texts(THEMES, 40, seed=0), seed_words=seeds)
    themes = themes_of(model.table("topics")["top_words"].to_pylist())
    assert model.names == dict(enumerate(seeds))
    assert (themes[:3], sorted(themes[3:])) == (["music", "music", "food"], ["space", "sport"])


def test_the_command_needs_no_number_and_says_what_it_found(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("\n".join(["text", *texts(THEMES, 15, seed=0)]))
    command = f"train --input {tmp_path}/a.csv --output {tmp_path}/model".split()
    assert main(command) == main([*command, "--topics", "auto"]) == 0
    assert "Topics found: 4 (further topics only repeated these)." in capsys.readouterr().err
    for flags, message in (("--topics=many", "or auto"), ("--alpha=1,2", "give --topics too")):
        assert main([*command, flags]) == 2
        assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("tokens", "words", "mass"),
    [(1_000_000, 5000, 16), (200_000, 10_000, 8), (100_000, 10_000, 5)],
    ids=["by the counts", "the least", "at most half the counts"],
)
def test_a_corpus_of_rare_words_is_searched_with_more_heat(tokens, words, mass):
    size = plans.CorpusSize(tokens // 200, tokens, words)
    plan = make_plan(ModelSettings(), SamplerSettings(), size)
    assert plan.beta * plan.schedule.beta_heat * plan.topics == pytest.approx(mass)


def test_versions_of_a_pasted_passage_end_as_one_topic():
    random, documents = np.random.default_rng(0), drawn(5)
    passage = np.arange(900, 960)
    for number in range(0, len(documents), 3):
        own = 960 + number % 2 * 10 + np.arange(10)
        documents[number] = [*random.permutation([*passage, *own]), *documents[number][:10]]
    topics = fitted(documents).topics
    assert sum(np.isin(top, passage).mean() > 0.5 for top in topics.top_word_ids(10)) == 1
