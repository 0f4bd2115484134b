from collections import Counter
from itertools import pairwise

import numpy as np
import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from lda_spark.text.phrases import count_words_and_pairs
from lda_spark.text.recipe import TextRecipe
from lda_spark.text.tokenizer import split_texts, tokenize

words = st.sampled_from(["new", "york", "city", "the"])
corpora = st.lists(st.lists(words, max_size=8), max_size=5)
seeded = settings(max_examples=100, derandomize=True, deadline=None, database=None)


def as_texts(corpus):
    return pa.array(map(" ".join, corpus), pa.string())


def joined_from_the_left(tokens, phrases):
    if tuple(tokens[:2]) in phrases:
        return ["_".join(tokens[:2]), *joined_from_the_left(tokens[2:], phrases)]
    return tokens and [tokens[0], *joined_from_the_left(tokens[1:], phrases)]


@seeded
@given(corpora, st.frozensets(st.tuples(words, words)))
def test_phrases_join_from_the_left_and_never_across_documents(corpus, phrases):
    batch = tokenize(as_texts(corpus), TextRecipe(phrases=phrases))
    assert batch.to_lists() == [joined_from_the_left(tokens, phrases) for tokens in corpus]
    assert set(batch.words.to_pylist()) == set().union(*batch.to_lists())


def test_a_dropped_word_keeps_its_neighbours_apart():
    recipe = TextRecipe(stop_words=frozenset({"in"}), phrases=frozenset({("new", "york")}))
    batch = tokenize(pa.array(["New York, new in York"]), recipe)
    assert batch.to_lists() == [["new_york", "new", "york"]]


@seeded
@given(corpora)
def test_words_and_pairs_are_counted_exactly(corpus):
    batch = split_texts(as_texts(corpus), TextRecipe().rules)
    usable = np.array([word != "the" for word in batch.words.to_pylist()], bool)
    rows = count_words_and_pairs(batch, usable).to_pylist()
    expected = Counter((word, None) for tokens in corpus for word in tokens)
    expected.update(pair for tokens in corpus for pair in pairwise(tokens) if "the" not in pair)
    assert {(row["first"], row["second"]): row["count"] for row in rows} == expected
