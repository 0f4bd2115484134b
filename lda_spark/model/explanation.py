"""Why a text gets its weights: each word's topics, or the reason why it doesn't count."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import TypedDict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
lazy from scipy.sparse import csr_array

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import Array, owners_of
from lda_spark.model.rare_words import RARE
from lda_spark.model.vocabulary import Vocabulary
from lda_spark.model.weighing import Weigher
from lda_spark.text.batch import Dropped
from lda_spark.text.filtering import drop_stop_phrases
from lda_spark.text.recipe import TextRecipe
from lda_spark.text.tokenizer import split_texts, tokenize
from lda_spark.text.words import BOILERPLATE, EMPTY, STOP_PHRASE, TOO_LONG
lazy from lda_spark.sampling.inference import token_probabilities

UNKNOWN = "too rare or never seen"
PLAIN_REASONS = {
    RARE: UNKNOWN,
    "max-df": "in too many documents",
    "max-vocabulary": "not among the most frequent words",
}

_LEAST_LISTED = 0.01
_WORDS_AT_ONCE = 1_000


type _Judged = list[tuple[str, str | None]]
"""Words in order, each with the reason why the tokeniser dropped it, if it did."""


class WordTopic(TypedDict):
    topic: int
    probability: float


class ExplainedWord(TypedDict):
    word: str
    topics: list[WordTopic]
    reason: str | None


def explain(content: pa.Array, weigher: Weigher, vocabulary: Vocabulary) -> list[ExplainedWord]:
    """Of one text or list of tokens."""
    bags = vocabulary.bags(content)
    weights, ids = weigher.weights(bags)[0], np.unique(bags.words)
    parts = np.split(ids, range(_WORDS_AT_ONCE, len(ids), _WORDS_AT_ONCE))
    rows = (row for part in parts for row in weigher.topics.phi_rows(part) * weights)
    known = {vocabulary.words[word]: _likeliest(row) for word, row in zip(ids, rows, strict=True)}
    words = _judged(content, vocabulary.recipe)
    filtered = _filter_reasons(vocabulary, [word for word, _ in words])
    return [
        {"word": word, "topics": known[word], "reason": None}
        if reason is None and word in known
        else {"word": word, "topics": [], "reason": reason or filtered.get(word, UNKNOWN)}
        for word, reason in words
    ]


def words_of_topic(bags: Bags, chosen: Array, weigher: Weigher) -> Bags:
    """Of each document, the tokens that are more likely than not to be of its chosen topic."""
    if not len(bags.words):
        return bags
    topics, weights, owners = weigher.topics, weigher.weights(bags), owners_of(bags.offsets)
    offsets, cell_topics, values = topics.word_topic
    counts = csr_array((values, cell_topics, offsets), (len(offsets) - 1, len(topics)))
    wanted = chosen[owners]
    own = weights[owners, wanted] * topics.probabilities(counts[bags.words, wanted], wanted)
    return bags.keep_tokens(2 * own > token_probabilities(bags, weights, topics.phi))


def _likeliest(masses: Array) -> list[WordTopic]:
    chances = masses / masses.sum()
    listed = np.flatnonzero(chances >= min(_LEAST_LISTED, chances.max())).tolist()
    listed.sort(key=lambda topic: -chances[topic])
    return [{"topic": topic, "probability": round(float(chances[topic]), 4)} for topic in listed]


def _judged(content: pa.Array, recipe: TextRecipe) -> _Judged:
    [kept] = tokenize(content, recipe).to_lists()
    if pa.types.is_nested(content.type):
        given: _Judged = [(word or "", None) for word in content.flatten().to_pylist()]
        return list(_lined_up(given, kept, lambda word: TOO_LONG if word else EMPTY))
    split = split_texts(content, recipe.rules)
    [every], [unphrased] = split.to_lists(), drop_stop_phrases(split, recipe).to_lists()
    words = list(_lined_up([(word, None) for word in every], unphrased, lambda _: STOP_PHRASE))
    # The acronym US may stay where "us" goes, and lining up can't tell the two apart.
    for place in set(range(len(words))).difference(split.capitals.tolist()):
        word, reason = words[place]
        if word in recipe.acronyms and (verdict := recipe.judge_anywhere(word)):
            words[place] = word, reason or verdict.reason
    # Tags and notices go before the text is split, so only their placeholders are known.
    return [*_lined_up(words, kept, lambda word: recipe.judge(word) or BOILERPLATE), *split.drops]


def _lined_up(
    words: _Judged, kept: list[str], verdict: Callable[[str], Dropped]
) -> Iterator[tuple[str, str | None]]:
    """`kept` is what a step left of the words that had no reason yet. It may have joined two."""
    standing = [place for place, (_, reason) in enumerate(words) if reason is None]
    following = dict(pairwise(standing))
    rest, absorbed = iter(kept), None
    due = next(rest, None)
    for place, (word, reason) in enumerate(words):
        if (
            place in following
            and due == f"{word}_{words[following[place]][0]}"
            and place != absorbed
        ):
            word, absorbed = due, following[place]
        if place == absorbed:
            continue
        if reason is None and word == due:
            due = next(rest, None)
        elif reason is None:
            reason = verdict(word).reason
        yield word, reason


def _filter_reasons(vocabulary: Vocabulary, words: list[str]) -> dict[str, str]:
    rows = vocabulary.filtered
    rows = rows.filter(pc.is_in(rows["word"], pa.array(words, pa.string()))).to_pylist()
    return {
        row["word"]: PLAIN_REASONS[row["reason"]] for row in rows if row["reason"] in PLAIN_REASONS
    }
