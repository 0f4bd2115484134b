"""Why a text gets its weights: each word's topics, or the reason why it doesn't count."""

from collections.abc import Iterator
from typing import TypedDict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lda_spark.arrays.layout import Array
from lda_spark.model.rare_words import RARE
from lda_spark.model.topics import Topics
from lda_spark.model.vocabulary import Vocabulary
from lda_spark.sampling.inference import infer_weights
from lda_spark.text.phrases import join_phrases
from lda_spark.text.tokenizer import split_texts, tokenize
from lda_spark.text.words import BOILERPLATE, EMPTY, TOO_LONG

UNKNOWN = "too rare or never seen"
PLAIN_REASONS = {
    RARE: UNKNOWN,
    "max-df": "in too many documents",
    "max-vocabulary": "not among the most frequent words",
}

_LEAST_LISTED = 0.01
_WORDS_AT_ONCE = 1_000


class WordTopic(TypedDict):
    topic: int
    probability: float


class ExplainedWord(TypedDict):
    word: str
    topics: list[WordTopic]
    reason: str | None


def explain(content: pa.Array, topics: Topics, vocabulary: Vocabulary) -> list[ExplainedWord]:
    """Of one text or list of tokens."""
    bags = vocabulary.bags(content)
    weights, ids = infer_weights(bags, topics.phi)[0], np.unique(bags.words)
    parts = np.split(ids, range(_WORDS_AT_ONCE, len(ids), _WORDS_AT_ONCE))
    rows = (row for part in parts for row in topics.phi_rows(part) * weights)
    known = {vocabulary.words[word]: _likeliest(row) for word, row in zip(ids, rows, strict=True)}
    words = list(_judged(content, vocabulary))
    filtered = _filter_reasons(vocabulary, [word for word, _ in words])
    return [
        {"word": word, "topics": known[word], "reason": None}
        if reason is None and word in known
        else {"word": word, "topics": [], "reason": reason or filtered.get(word, UNKNOWN)}
        for word, reason in words
    ]


def _likeliest(masses: Array) -> list[WordTopic]:
    chances = masses / masses.sum()
    listed = np.flatnonzero(chances >= min(_LEAST_LISTED, chances.max())).tolist()
    listed.sort(key=lambda topic: -chances[topic])
    return [{"topic": topic, "probability": round(float(chances[topic]), 4)} for topic in listed]


def _judged(content: pa.Array, vocabulary: Vocabulary) -> Iterator[tuple[str, str | None]]:
    """Every word in order, with the reason why the tokeniser dropped it, if it did."""
    recipe, is_text = vocabulary.recipe, not pa.types.is_nested(content.type)
    [kept] = tokenize(content, recipe).to_lists()
    if is_text:
        [words] = join_phrases(split_texts(content), recipe.followers).to_lists()
    else:
        words = [word or "" for word in content.flatten().to_pylist()]
    place = 0
    for word in words:
        if kept[place : place + 1] == [word]:
            place += 1
            yield word, None
        elif is_text:
            yield word, (recipe.judge(word) or BOILERPLATE).reason
        else:
            yield word, (TOO_LONG if word else EMPTY).reason


def _filter_reasons(vocabulary: Vocabulary, words: list[str]) -> dict[str, str]:
    rows = vocabulary.filtered
    rows = rows.filter(pc.is_in(rows["word"], pa.array(words, pa.string()))).to_pylist()
    return {
        row["word"]: PLAIN_REASONS[row["reason"]] for row in rows if row["reason"] in PLAIN_REASONS
    }
