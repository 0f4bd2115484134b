import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from lda_spark import UserError
from lda_spark.text.recipe import TextRecipe
from tests.themes import THEMES, WORDS, model_with, texts

MODEL = model_with(*WORDS.values())
TEXTS = ["The rocket and the Moon.", None, "garlic", "nothing known"]


def same(first, second):
    return np.array_equal(first, second, equal_nan=True)


def test_a_text_leans_to_its_theme_and_one_without_a_known_word_is_nan():
    weights = MODEL.score(TEXTS)
    assert (weights.dtype, weights.shape) == (np.float32, (4, 4))
    assert weights[[0, 2]].argmax(axis=1).tolist() == [0, 1]
    assert np.isnan(weights[[1, 3]]).all()
    assert MODEL.score([]).shape == (0, 4)
    assert np.isnan(MODEL.score([None])).all()


@pytest.mark.parametrize("form", [tuple, iter, pd.Series, pa.array, np.array])
def test_any_collection_of_texts_will_do(form):
    assert same(MODEL.score(form(TEXTS)), MODEL.score(TEXTS))


def test_tokens_are_taken_as_they_are():
    tokens = [["rocket", "moon"], None, ("garlic",), ["Garlic"]]
    assert same(MODEL.score(tokens), MODEL.score(TEXTS))


def test_batches_threads_and_pickling_change_no_bit():
    some = texts(THEMES, 10, seed=1)
    with ThreadPoolExecutor(4) as pool:
        alone = np.concatenate(list(pool.map(lambda text: MODEL.score([text]), some)))
    assert same(pickle.loads(pickle.dumps(MODEL)).score(some * 60), np.tile(alone, (60, 1)))


@pytest.mark.parametrize(
    "given",
    [
        "rocket",
        pd.DataFrame({"text": ["rocket"]}),
        [1, 2],
        [[1, 2]],
        ["rocket", ["moon"]],
        [["moon"], "rocket"],
        [b"caf\xe9"],
        ["half a pair \ud83d"],
    ],
)
def test_what_is_no_list_of_documents_is_refused(given):
    with pytest.raises(UserError, match=r"^score takes"):
        MODEL.score(given)


def test_a_model_of_ready_made_tokens_refuses_text():
    model = replace(MODEL, vocabulary=replace(MODEL.vocabulary, recipe=TextRecipe.for_tokens()))
    with pytest.raises(UserError, match=r"^This model was trained on ready-made tokens"):
        model.score(["rocket"])


def test_top_words_agree_with_topic_words():
    rows = [row for row in MODEL.table("topic_words").to_pylist() if row["topic"] == 1]
    assert MODEL.top_words(1, 99) == [(row["word"], row["probability"]) for row in rows]
    assert [word for word, _ in MODEL.top_words(1, 3)] == WORDS["food"][:3]


def test_an_unknown_topic_or_table_is_refused():
    with pytest.raises(UserError, match="from 0 to 3"):
        MODEL.top_words(-1)
    with pytest.raises(UserError, match="among topic_words"):
        MODEL.table("words")
