"""Documents as bags of word ids."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lda_spark.arrays.hashing import keyed
from lda_spark.arrays.layout import Array, offsets_of, order_by, owners_of, run_sums, take_runs

MAX_DOCUMENT_TOKENS = 2**24
"""The kernels keep a document's counts as float32."""


@dataclass(frozen=True)
class Bags:
    """Document m has the word ids `words[offsets[m]:offsets[m + 1]]`, in any order.

    Its key (uint64) hashes its words, so equal documents have equal keys.
    """

    keys: Array
    offsets: Array
    words: Array

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def lengths(self) -> Array:
        return np.diff(self.offsets)

    @staticmethod
    def keyed_by_ids(offsets: Array, words: Array) -> Bags:
        """For words that have no spelling."""
        sums = run_sums(keyed(words.astype(np.uint64), "word"), offsets)
        return Bags(keyed(sums, "document"), offsets, words)

    @staticmethod
    def join(parts: Sequence[Bags]) -> Bags:
        parts = parts or [
            Bags(np.empty(0, np.uint64), np.zeros(1, np.int64), np.empty(0, np.int32))
        ]
        return Bags(
            np.concatenate([part.keys for part in parts]),
            offsets_of(np.concatenate([part.lengths for part in parts])),
            np.concatenate([part.words for part in parts]),
        )

    def take(self, documents: Array) -> Bags:
        """The documents with these numbers, or those that a mask picks."""
        if documents.dtype == bool and documents.all():
            return self
        chosen = np.flatnonzero(documents) if documents.dtype == bool else documents
        offsets, tokens = take_runs(self.offsets, chosen)
        return Bags(self.keys[chosen], offsets, self.words.take(tokens))

    def keep_tokens(self, mask: Array) -> Bags:
        if mask.all():
            return self
        return Bags(self.keys, offsets_of(run_sums(mask, self.offsets)), self.words[mask])

    def translated(self, word_ids: Array) -> Bags:
        """With word w as `word_ids[w]`, less the words that become negative."""
        words = word_ids.take(self.words)
        return Bags(self.keys, self.offsets, words).keep_tokens(words >= 0)

    def sorted(self) -> Bags:
        """With each document's words in rising order, as int32."""
        return Bags(self.keys, self.offsets, order_by(owners_of(self.offsets), self.words))
