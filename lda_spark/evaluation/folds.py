"""Cutting a corpus into folds for cross-validation. It goes by key, so duplicates stay together."""

from dataclasses import dataclass, replace

import numpy as np

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.hashing import keyed
from lda_spark.arrays.layout import Array
from lda_spark.corpus.prepare import Corpus
from lda_spark.errors import UserError


@dataclass(frozen=True)
class Fold:
    number: int
    count: int
    seed: int

    def held_out(self, bags: Bags) -> Bags:
        return bags.take(self._numbers(bags) == self.number)

    def training(self, bags: Bags) -> Bags:
        return bags.take(self._numbers(bags) != self.number)

    def sizes(self, bags: Bags) -> Array:
        """The documents, tokens and documents long enough to score, in each of all the folds."""
        numbers, weights = self._numbers(bags), (None, bags.lengths, bags.lengths > 1)
        return np.array([np.bincount(numbers, each, self.count) for each in weights], np.int64)

    def _numbers(self, bags: Bags) -> Array:
        return (keyed(bags.keys, "fold", self.seed) % np.uint64(self.count)).astype(np.int64)


def split_corpus(corpus: Corpus, count: int, seed: int) -> list[tuple[Fold, Corpus]]:
    """Each fold, with the corpus that lacks it. All share the vocabulary, so scores compare."""
    folds = [Fold(number, count, seed) for number in range(count)]
    documents, tokens, scorable = corpus.training.map(folds[0].sizes).reduce(
        np.add, np.zeros((3, count), np.int64)
    )
    if not scorable.all():
        raise UserError(
            f"The {scorable.sum():,} documents with two or more words don't reach all {count} "
            "folds, as equal ones stay together. Give more documents, or lower --folds."
        )

    def without(fold: Fold) -> Corpus:
        left = (int(sizes.sum() - sizes[fold.number]) for sizes in (documents, tokens))
        return replace(
            corpus,
            training=corpus.training.map(fold.training),
            size=replace(corpus.size, documents=next(left), tokens=next(left)),
            fingerprint=f"{corpus.fingerprint} {fold}",
        )

    return [(fold, without(fold)) for fold in folds]
