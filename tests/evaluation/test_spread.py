import random

import numpy as np
import pyarrow as pa
import pytest

import lda_spark
from lda_spark.evaluation.choice import LongDocuments, fair_perplexities
from lda_spark.evaluation.spread import SpreadMeter
from lda_spark.model.perplexity import completion
from tests.corpora import bags_of
from tests.model.matrices import topics_of
from tests.themes import WORDS, texts, themes_of

CHATTER = [f"chat{number}" for number in range(40)]
CODES = [f"x{number}q" for number in range(15)]
# Words 0 and 1 are the first topic's, 2 and 3 the second's, and so on.
BLOCKS = np.repeat(np.eye(4), 2, axis=0)


def flags_of(documents, cut=0):
    bags = [bags_of(part) for part in (documents[:cut], documents[cut:])]
    topics = topics_of(BLOCKS * np.bincount(np.concatenate(documents), minlength=8)[:, None])
    first, second = map(SpreadMeter.of(topics, len(documents)).measure, bags)
    return {flag: own.tolist() for flag, own in (first + second).flags(topics).items()}


def themed(topic, count, length=10):
    return [[2 * topic] * length + [2 * topic + 1] * (n % 5) for n in range(count)]


def test_a_topic_beside_every_other_is_background_and_a_dominant_theme_is_not():
    others = [*themed(0, 40), *themed(1, 40), *themed(2, 40)]
    assert flags_of([[*words, *[6] * 9] for words in others]) == {"background": [3], "narrow": []}
    assert flags_of([*others, *themed(3, 900)]) == {"background": [], "narrow": []}


def test_topics_that_are_all_everywhere_are_no_background():
    assert flags_of([[*range(8)] * (2 + n % 3) for n in range(99)])["background"] == []


@pytest.mark.parametrize("cut", [0, 301])
def test_a_topic_of_a_few_long_documents_is_narrow_and_a_small_one_is_not(cut):
    documents = [*themed(0, 150), *themed(1, 150), *themed(3, 4, 300), *themed(2, 40)]
    assert flags_of(documents, cut) == {"background": [], "narrow": [3]}


def test_with_few_documents_a_topic_may_have_few():
    assert flags_of([words for topic in range(4) for words in themed(topic, 3)])["narrow"] == []


def test_select_compares_settings_without_the_documents_of_any_narrow_topic():
    usual, odd = themed(0, 9), themed(3, 2, 300)
    spares_a_topic, does_not = topics_of(100 * BLOCKS), topics_of(100 * BLOCKS[:, :3])
    scores = []
    for topics, narrow in ((spares_a_topic, [3]), (does_not, [])):
        (a, first), (b, second) = (
            LongDocuments.of(bags_of(part), topics, np.array(narrow)) for part in (odd, usual)
        )
        scores.append((a + b, first + second))
    assert scores[1][0].perplexity > 100 * scores[0][0].perplexity
    assert fair_perplexities(scores) == [
        completion(bags_of(usual), topics).perplexity for topics in (spares_a_topic, does_not)
    ]


@pytest.fixture(scope="module")
def rows():
    chance = random.Random(0)
    chatty = [
        " ".join(chance.choices(words, k=length) + chance.choices(CHATTER, k=80 - length))
        for words in WORDS.values()
        for length in chance.choices(range(3, 70), k=140)
    ]
    return chatty + [" ".join(chance.choices(CODES, k=500)) for _ in range(4)]


@pytest.fixture(scope="module")
def model(rows):
    return lda_spark.train(rows, topics=6, max_df=1)


def flagged_words(model):
    rows = model.table("topics").to_pylist()
    return {flag: row["top_words"][0] for row in rows for flag in row["flags"]}


def test_flags_are_shown_and_left_out_of_the_coherence(model, rows):
    words = flagged_words(model)
    assert words.keys() == {"background", "narrow"}
    assert (words["background"] in CHATTER, words["narrow"] in CODES) == (True, True)
    assert "(background)" in repr(model)
    assert "Narrow topics" in repr(model)
    plain = np.mean([row["npmi"] for row in model.table("topics").to_pylist() if not row["flags"]])
    assert model.manifest.scores["coherence"] == pytest.approx(plain)
    assert lda_spark.evaluate(model, rows)["coherence"] == pytest.approx(plain)


@pytest.mark.parametrize("top_topics", [None, 1])
def test_the_background_is_on_top_only_of_a_document_with_nothing_else(model, top_topics):
    chatter = " ".join(CHATTER)
    documents = [f"{chatter} {' '.join(WORDS['food'][:5])}", chatter]
    background = model.score([chatter]).argmax()
    assert model.score(documents).argmax(axis=1).tolist() == [background] * 2
    scored = lda_spark.infer(model, pa.table({"text": documents}), top_topics=top_topics)
    first, second = scored["top_topic"].to_pylist()
    assert themes_of(model.table("topics")["top_words"].to_pylist())[first] == "food"
    assert second == background


def test_flags_outlast_an_update_on_one_theme_and_an_edit(model):
    updated = lda_spark.update(model, texts(["food"], 40, seed=1), iterations=10)
    assert flagged_words(updated) == flagged_words(model)
    first = model.score(["orbit rocket"]).argmax()
    assert flagged_words(lda_spark.edit(model, drop=[int(first)])) == flagged_words(model)
