import numpy as np
import pytest

import lda_spark
from lda_spark import UserError
from tests.report.samples import THEMES, model_of


@pytest.fixture(scope="module")
def model():
    money, river = "bank loan interest credit vault", "bank water stream shore reeds"
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(words.split(), 30)) for words in (money, river) * 30]
    return lda_spark.train([*texts, "zebra"], topics=2, iterations=30, max_df=1.0, min_df=2)


def test_a_words_topic_follows_its_text(model):
    for text in ("Bank loan, interest and credit", "The bank's water, stream and shore"):
        [bank] = (word for word in model.explain(text) if word["word"] == "bank")
        assert bank["topics"][0]["topic"] == model.score([text]).argmax()
        assert bank["topics"][0]["probability"] > 0.8


def test_the_words_add_up_to_the_texts_weights(model):
    text, counts = "bank loan water bank credit", model.topics.alpha.copy()
    for word in model.explain(text):
        for entry in word["topics"]:
            counts[entry["topic"]] += entry["probability"]
    assert counts / counts.sum() == pytest.approx(model.score([text])[0], abs=0.01)


def test_every_word_is_there_in_order_with_why_it_was_left_out(model):
    explained = model.explain("The loan of 1850 zebra quagga <b>loan</b>")
    assert [(word["word"], word["reason"]) for word in explained] == [
        ("the", "stop word"),
        ("loan", None),
        ("of", "stop word"),
        ("1850", "number"),
        ("zebra", "too rare or never seen"),
        ("quagga", "too rare or never seen"),
        ("loan", None),
        ("<html>", "HTML tag"),
    ]
    assert [bool(word["topics"]) for word in explained] == [not w["reason"] for w in explained]
    assert model.explain("") == []


def test_a_phrase_is_one_word_and_a_stop_phrase_goes_whole(tmp_path):
    texts = [f"new york {word} trip{n % 7} {word}" for n, word in enumerate(["inn", "bus"] * 60)]
    (tmp_path / "stop.txt").write_text("night bus\n")
    settings = {"max_df": 1.0, "phrases": True, "stop_words": tmp_path / "stop.txt"}
    model = lda_spark.train(texts, topics=2, iterations=5, **settings)
    assert [(w["word"], w["reason"]) for w in model.explain("Night bus to New York")] == [
        ("night", "stop phrase"),
        ("bus", "stop phrase"),
        ("to", "stop word"),
        ("new_york", None),
    ]


def test_ready_made_tokens_are_taken_as_they_are():
    model = model_of(THEMES)
    reasons = [word["reason"] for word in model.explain(["ship", "", "Ship"])]
    assert reasons == [None, "empty token", "too rare or never seen"]
    assert lda_spark.explain(model, "ship 经济")[1]["topics"][0]["topic"] == 2
    with pytest.raises(UserError, match="ready-made tokens"):
        model.explain("ship")
    with pytest.raises(UserError, match="not NoneType"):
        model.explain(None)
