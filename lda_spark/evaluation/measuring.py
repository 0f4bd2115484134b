"""Measuring a model on documents, in one pass over them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark import RDD

from lda_spark.arrays.layout import Array
from lda_spark.corpus.documents import CONTENT, Documents
from lda_spark.corpus.tokenised import Tokenised, in_slices
from lda_spark.engines.spark.frames import map_batches
from lda_spark.engines.spark.sources import explain_read_errors
from lda_spark.engines.spark.sums import total
from lda_spark.model.perplexity import LogScore
from lda_spark.model.vocabulary import Vocabulary

Sums = dict[str, Any]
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


def sum_over[Item](batches: RDD[Item], measure: Callable[[Item], Sums]) -> Sums:
    """`measure` is broadcast, so each worker unpacks the model in it once."""
    shared = batches.context.broadcast(measure)
    try:
        return total(batches.map(lambda batch: shared.value(batch)), _add, zero={})
    finally:
        shared.destroy()


def sum_over_content(documents: Documents, measure: Callable[[pa.Array], Sums]) -> Sums:
    """Of batches of texts or token lists. It is empty if there are no documents."""
    sums = map_batches(documents.frame.select(CONTENT), partial(_sum_rows, measure))
    with explain_read_errors():
        return total(sums, _add, zero={})


def _sum_rows(
    measure: Callable[[pa.Array], Sums], batches: Iterable[pa.RecordBatch]
) -> Iterator[Sums]:
    yield reduce(_add, (measure(rows[CONTENT]) for rows in in_slices(batches)), {})


def _add(first: Sums, second: Sums) -> Sums:
    return first | second | {name: first[name] + second[name] for name in first.keys() & second}
