"""What took the place of a topic's top words in an update: a theme, a stray document, or junk."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from lda_spark.arrays.layout import Array
from lda_spark.model.model import Model
from lda_spark.updating.lineage import Ledger

type Cause = Literal["theme", "few documents", "junk"]

_HEAD, _BODY = 20, 200
_LEAST_OF_USUAL = np.array([0.75, 0.25])
"""Of the head's share and the tail's. A narrow theme has a thin tail, but never a flat head."""

_FEW_DOCUMENTS, _BURST = 10, 3


@dataclass(frozen=True)
class Gains:
    """Of a model over the one that it was updated from."""

    new: Model
    old: Model

    def cause(self, topic: int, words_gained: list[str]) -> Cause:
        if self._is_like_language(topic):
            return "theme"
        ids = np.array([self.new.vocabulary.ids[word] for word in words_gained], np.int64)
        documents, counts = (self._added(column)[ids] for column in ("documents", "count"))
        # An encoded attachment repeats its words hundreds of times, and no other document has them.
        is_stray = (documents < _FEW_DOCUMENTS) & (counts >= _BURST * documents)
        return "few documents" if 2 * is_stray.sum() > len(ids) else "junk"

    def _is_like_language(self, topic: int) -> bool:
        """Writing on any theme uses mostly known words: a few very often, and many seldom.

        Error pages lack the many, and words drawn at random lack the few.
        """
        words, counts = self.new.topics.top(topic, len(self.new.vocabulary))
        old_words, old_counts = self.old.topics.top(topic, len(self.old.vocabulary))
        kept, old_ids = np.zeros(len(self.old.vocabulary) + 1), self._old_ids[words]
        kept[old_words] = old_counts * self._decay
        gains = np.maximum(counts - kept[old_ids], 0)
        if 2 * gains[old_ids < 0].sum() >= gains.sum():
            return False
        return bool(np.all(_shape(np.sort(gains)[::-1]) >= _LEAST_OF_USUAL * self._usual_shape))

    def _added(self, column: str) -> Array:
        now, before = (m.vocabulary.table[column].to_numpy() for m in (self.new, self.old))
        return now - np.append(before, 0)[self._old_ids]  # type: ignore[no-any-return]

    @cached_property
    def _old_ids(self) -> Array:
        return self.old.vocabulary.ids_of(self.new.vocabulary.table["word"])

    @cached_property
    def _decay(self) -> float:
        since = Ledger.of(self.new).batches[len(Ledger.of(self.old).batches) :]
        return float(np.prod([1 if batch.decay is None else batch.decay for batch in since]))

    @cached_property
    def _usual_shape(self) -> Array:
        tops = self.old.topics.tops(len(self.old.vocabulary))
        return np.median([_shape(counts) for _, counts in tops if len(counts)], axis=0)


def _shape(falling: Array) -> Array:
    """The shares of the tokens that the commonest words have, and that the long tail has."""
    return np.array([falling[:_HEAD].sum(), falling[_BODY:].sum()]) / falling.sum()  # type: ignore[no-any-return]
