"""Two models cut down to the words that both know, so that their perplexities can be compared."""

from dataclasses import dataclass

import numpy as np

from lda_spark.arrays.layout import Array
from lda_spark.model.model import Model
from lda_spark.model.topics import Topics


@dataclass(frozen=True)
class SharedWords:
    """Each topic's probabilities sum to one over the shared words."""

    ids: Array
    """For each word of the first model, its id among the shared words, or -1."""

    first: Topics
    second: Topics

    @staticmethod
    def of(first: Model, second: Model) -> SharedWords:
        in_second = second.vocabulary.ids_of(first.vocabulary.table["word"])
        is_shared = in_second >= 0
        if not is_shared.any():
            return SharedWords(in_second, first.topics, second.topics)
        return SharedWords(
            np.where(is_shared, np.cumsum(is_shared) - 1, -1).astype(np.int32),
            _only(first.topics, np.flatnonzero(is_shared)),
            _only(second.topics, in_second[is_shared]),
        )


def _only(topics: Topics, words: Array) -> Topics:
    return Topics(topics.word_topic.take(words), topics.alpha, topics.beta)
