"""The part of the word-topic counts that the page needs, for its slider and its search."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lda_spark.arrays.layout import Array, offsets_of, positions_in
from lda_spark.model.model import Model
from lda_spark.text.forms import leading_forms

SHOWN_WORDS = 20
SEARCHED_WORDS = 50_000
_SLIDER = np.linspace(0, 1, 11)
_TOPICS_PER_WORD = 8
_LEAST_SHARE_OF_WORD = 0.03


def select_words(model: Model) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The page's list of words, and for each topic its `words`, `counts`, `rankings` and `forms`.

    `words` are places in the list. A ranking is places in `words`, for one step of the slider.
    `forms` has the groups of such places that are forms of one word.
    """
    topics = model.topics
    starts, words, counts = topics.ranked
    totals = np.bincount(words, counts, len(model.vocabulary))
    commonness = np.log(totals + len(topics) * topics.beta)
    is_kept = _leading_cells(words, counts, totals)
    spans = [slice(starts[topic], starts[topic + 1]) for topic in range(len(topics))]
    rankings = []
    for span in spans:
        rankings.append(_rankings(np.log(counts[span] + topics.beta), commonness[words[span]]))
        is_kept[span][rankings[-1]] = True

    listed = np.unique(words[is_kept])
    spellings = model.vocabulary.table["word"].take(listed).to_pylist()
    by_topic = [
        {
            "words": np.searchsorted(listed, words[span][is_kept[span]]).tolist(),
            "counts": _shortened(counts[span][is_kept[span]]),
            "rankings": (np.cumsum(is_kept[span]) - 1)[ranking].tolist(),
        }
        for span, ranking in zip(spans, rankings, strict=True)
    ]
    for own in by_topic:
        own["forms"] = _forms(own, spellings, model.vocabulary.recipe.languages)
    return {"spellings": spellings, "totals": _shortened(totals[listed])}, by_topic


def _forms(
    topic: dict[str, Any], spellings: list[str], languages: Sequence[str]
) -> list[list[int]]:
    ranked = sorted(set().union(*topic["rankings"]))
    words = [spellings[topic["words"][place]] for place in ranked]
    groups: dict[int, list[int]] = {}
    for place, first in zip(ranked, leading_forms(words, languages), strict=True):
        groups.setdefault(first, []).append(place)
    return [group for group in groups.values() if len(group) > 1]


def _rankings(log_counts: Array, commonness: Array) -> Array:
    """[steps, shown], by the relevance of Sievert and Shirley (2014) at 1 - step."""
    scores = log_counts - _SLIDER[:, None] * commonness
    shown = min(SHOWN_WORDS, len(log_counts))
    rankings = np.zeros((len(_SLIDER), shown), np.int64)
    for ranking, score in zip(rankings, scores if shown else (), strict=False):
        best = np.flatnonzero(score >= np.partition(score, -shown)[-shown])
        ranking[:] = best[np.argsort(-score[best], kind="stable")[:shown]]
    return rankings


def _leading_cells(words: Array, counts: Array, totals: Array) -> Array:
    """Whether each cell is among the largest of a word that the search knows."""
    is_searched = np.zeros(len(totals), bool)
    is_searched[np.argsort(-totals, kind="stable")[:SEARCHED_WORDS]] = True
    largest = np.zeros(len(totals))
    np.maximum.at(largest, words, counts)
    least = np.minimum(largest, _LEAST_SHARE_OF_WORD * totals)
    cells = np.flatnonzero(is_searched[words] & (counts >= least[words]))
    cells = cells[np.lexsort((-counts[cells], words[cells]))]
    is_leading = np.zeros(len(words), bool)
    is_leading[cells] = positions_in(offsets_of(np.bincount(words[cells]))) < _TOPICS_PER_WORD
    return is_leading


def _shortened(counts: Array) -> list[float]:
    """Averaged counts are fractions, whose digits would fill the file."""
    rounded = np.where(counts < 10, np.maximum(counts.round(1), 0.1), counts.round())
    return [int(count) if count.is_integer() else count for count in rounded.tolist()]
