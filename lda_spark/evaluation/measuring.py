"""Measuring a model on documents, in one pass over them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow.compute as pc

from lda_spark.arrays.layout import Array
from lda_spark.corpus.tokenised import Tokenised
from lda_spark.model.perplexity import LogScore
from lda_spark.model.vocabulary import Vocabulary
from lda_spark.protocols.batches import Batches

type Sums = dict[str, Any]
"""Measures by name. Each adds with `+`, exactly and in any order."""


@dataclass(frozen=True)
class Prediction:
    """How a model did on some documents, and how many of their tokens it knew."""

    score: LogScore
    known: int = 0
    unknown: int = 0

    @staticmethod
    def of(score: LogScore, batch: Tokenised, picks: Array, vocabulary: Vocabulary) -> Prediction:
        """A word that was filtered on purpose is neither known nor unknown."""
        ids = vocabulary.ids_of(batch.words)
        counts = np.bincount(batch.bags.take(picks).words, minlength=len(ids))
        is_filtered = np.asarray(pc.is_in(batch.words, value_set=vocabulary.filtered["word"]))
        known, unknown = counts[ids >= 0].sum(), counts[(ids < 0) & ~is_filtered].sum()
        return Prediction(score, int(known), int(unknown))

    def __add__(self, other: Prediction) -> Prediction:
        return Prediction(
            self.score + other.score, self.known + other.known, self.unknown + other.unknown
        )

    def summary(self) -> dict[str, float | None]:
        tokens = self.known + self.unknown
        return {
            "perplexity": self.score.perplexity,
            "unknown_token_share": self.unknown / tokens if tokens else None,
            "scored_documents": self.score.documents,
            "scored_tokens": self.score.tokens,
        }


def sum_over[Item](batches: Batches[Item], measure: Callable[[Item], Sums]) -> Sums:
    """It is empty if there are no batches."""
    return batches.map(measure).reduce(_add, {})


def _add(first: Sums, second: Sums) -> Sums:
    return first | second | {name: first[name] + second[name] for name in first.keys() & second}
