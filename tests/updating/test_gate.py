"""Nights of made-up writing whose words follow Zipf's law, and days that go wrong."""

from itertools import product

import numpy as np
import pyarrow.compute as pc
import pytest

from lda_spark import GateError, evaluate, train, update
from lda_spark.evaluation.comparison import Comparison
from tests.corpora import bags_of
from tests.manual import DOCS
from tests.themes import model_with

SYLLABLES = ["".join(pair) for pair in product("bdgklmnprstz", "aeiou")]
LEXICON = np.array(["".join(parts) + "x" for parts in product(SYLLABLES, SYLLABLES)])
KNOWN, FOREIGN = LEXICON[:1500], LEXICON[1500:3000]
ERROR_PAGE = ["access", "denied", "error", "forbidden", "server", "request", "blocked", "browser"]
QUICK = {"iterations": 40, "holdout": 0.1}


def writing(themes, each, seed, words=KNOWN):
    """Every theme has all the words, in an order of its own."""
    random, chances = np.random.default_rng(seed), 1 / np.arange(2, len(words) + 2)
    orders = [np.random.default_rng(theme).permutation(words) for theme in themes]
    drawn = (random.choice(order, (each, 80), p=chances / chances.sum()) for order in orders)
    return [" ".join(text) for texts in drawn for text in texts]


def random_texts(words, count):
    return [" ".join(text) for text in np.random.default_rng(0).choice(words, (count, 60))]


USUAL = writing(range(8), 10, seed=1)


@pytest.fixture(scope="module")
def baseline():
    return train(writing(range(8), 50, seed=0), topics=8, iterations=100, holdout=0.1)


def night(baseline, day, **settings):
    return judged(update(baseline, day, **QUICK | settings), baseline, day)


def judged(model, baseline, day, **limits):
    """The gate's result, and the checks that did not pass."""
    try:
        gate = evaluate(model, day, baseline=baseline, **limits)
        assert gate["passed"]
    except GateError as failure:
        gate = failure.metrics
        assert not gate["passed"]
        assert all(
            f"Check '{c['name']}'" in str(failure)
            for c in gate["checks"]
            if c["status"] == "failed"
        )
    return gate, {c["name"]: c["status"] for c in gate["checks"] if c["status"] != "passed"}


def test_an_ordinary_night_passes_every_check(baseline):
    gate, notable = night(baseline, USUAL)
    assert (notable, gate["warnings"], len(gate["checks"])) == ({}, [], 5)


@pytest.mark.parametrize(
    ("day", "check"),
    [
        pytest.param(USUAL + random_texts(ERROR_PAGE, 150), "topic change", id="error pages"),
        pytest.param(USUAL + random_texts(KNOWN[:40], 200), "topic change", id="known words"),
        pytest.param(writing([20], 400, seed=2), "share gain", id="one theme swallows"),
        pytest.param([None] * 50, "lost text", id="all null"),
        pytest.param(USUAL + [""] * 80, "lost text", id="half empty"),
        pytest.param(writing(range(3), 20, 2, FOREIGN), "unknown words", id="another language"),
    ],
)
def test_a_bad_day_fails_its_check_unless_the_limits_are_lifted(baseline, day, check):
    model = update(baseline, day, **QUICK)
    assert judged(model, baseline, day)[1][check] == "failed"
    names = ("max_topic_change", "max_share_gain", "max_lost_text", "max_unknown_words", "margin")
    assert judged(model, baseline, day, **dict.fromkeys(names, 1))[0]["passed"]


def test_a_flood_of_one_page_is_stopped_or_harms_nothing(baseline):
    day = USUAL + [" ".join(ERROR_PAGE * 2)] * 300
    assert night(baseline, day)[0]["passed"]
    changes = update(baseline, day, **QUICK).table("topic_changes")
    assert set(ERROR_PAGE).isdisjoint(pc.list_flatten(changes["words_gained"]).to_pylist())

    counting_copies = train(writing(range(8), 50, seed=0), topics=8, keep_copies=True, **QUICK)
    assert night(counting_copies, day)[1]["topic change"] == "failed"


def test_a_new_theme_passes_with_a_warning(baseline):
    day = USUAL + writing([20], 70, seed=2)
    gate, notable = night(baseline, day)
    assert gate["passed"]
    assert notable["topic change"] == "warning"
    assert any("--new-topics" in warning for warning in gate["warnings"])

    gate, _ = night(baseline, day, new_topics=1)
    assert gate["passed"]
    assert "New topics: 8. See topic_changes." in gate["warnings"]


def test_one_attachment_is_a_warning(baseline):
    attachment = random_texts(FOREIGN[:12], 1)[0] + " "
    gate, notable = night(baseline, [*USUAL, attachment * 60], min_df=1)
    assert gate["passed"]
    assert notable["topic change"] == "warning"


def test_a_day_too_small_to_hold_a_document_out_passes_with_a_warning(baseline):
    gate, notable = night(baseline, USUAL[:3], holdout=0.001)
    assert (gate["passed"], gate["change"], notable) == (True, None, {"perplexity": "warning"})


def test_rows_that_usually_lack_text_are_not_lost():
    sparse = train(writing(range(8), 20, seed=0) + [None] * 300, topics=8, **QUICK)
    after_an_empty_day = update(sparse, [])
    assert "lost text" not in night(after_an_empty_day, USUAL + [None] * 150)[1]


def test_the_allowance_for_chance_shrinks_with_the_documents():
    words = [f"w{number:02}" for number in range(30)]
    good, bad = (model_with(order).topics for order in (words, words[3:] + words[:3]))
    chances = 1 / np.arange(1, 31)
    drawn = np.random.default_rng(0).choice(30, (400, 8), p=chances / chances.sum())
    bags = bags_of(drawn.tolist())
    one, few, many = (Comparison.of(bags.take(np.arange(n)), bad, good) for n in (1, 3, 400))
    assert one.least_change is None
    assert few.least_change < 0 < few.change
    assert 0.7 * many.change < many.least_change < many.change
    assert few + Comparison.of(bags.take(np.arange(3, 400)), bad, good) == many


def test_the_manual_quotes_the_message(baseline):
    with pytest.raises(GateError) as failure:
        evaluate(baseline, [None] * 300, baseline=baseline)
    assert f"lda-spark: {failure.value}\n" in (DOCS / "scheduling.md").read_text()
