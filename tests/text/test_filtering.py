from collections import Counter

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lda_spark.text.recipe import TextRecipe
from lda_spark.text.tokenizer import split_texts, tokenize

MIXED = TextRecipe().with_languages(["en", "de", "fr", "zh"])
ENGLISH = "The war was over when the man came home with a hat and a car for his son. "
GERMAN = "Der Zug war heute nicht voll, und man hat das Gepäck immer dabei. "


def words(text):
    return tokenize(pa.array([text]), MIXED).to_lists()[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (ENGLISH, "war man came home hat car son"),
        ("My car", "car"),
        (GERMAN, "zug voll gepäck"),
        ("Heute immer Ärger", "ärger"),
        ("Le train de son père est en retard, car il neige.", "train père retard neige"),
    ],
)
def test_a_list_holds_in_the_documents_of_its_language(text, expected):
    assert words(text) == expected.split()


def test_a_long_passage_brings_its_list_and_a_short_one_loses_its_commonest_words():
    assert "immer" not in words(ENGLISH * 3 + GERMAN)
    quoting = words(ENGLISH * 10 + GERMAN)
    assert "war" in quoting
    assert not {"der", "und", "das", "nicht"} & set(quoting)


PIECES = [*f"{ENGLISH} {GERMAN}".split(), "le", "的", "书", "经济", "42"]


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join), max_size=6))
def test_a_document_is_filtered_alone_and_every_token_is_kept_or_counted(texts):
    content = pa.array(texts, pa.string())
    batch = tokenize(content, MIXED)
    assert batch.to_lists() == list(map(words, texts))
    assert set(batch.word_ids.tolist()) == set(range(len(batch.words)))
    kept = Counter(word for document in batch.to_lists() for word in document)
    assert kept.total() + sum(batch.drops.values()) == len(
        split_texts(content, MIXED.rules).word_ids
    )
