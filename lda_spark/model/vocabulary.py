"""A model's words, and how documents become bags of their ids."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import Array
from lda_spark.model.rare_words import (
    WAITING_SCHEMA,
    most_promising,
    rare_tokens,
    waiting_rows,
    with_rare_tokens,
)
from lda_spark.text.recipe import TextRecipe
from lda_spark.text.tokenizer import tokenize

WORDS_SCHEMA = pa.schema(
    {"word_id": pa.int32(), "word": pa.string(), "count": pa.int64(), "documents": pa.int64()}
)
FILTERED_SCHEMA = pa.schema(
    {"word": pa.string(), "reason": pa.string(), "count": pa.int64(), "documents": pa.int64()}
)


@dataclass(frozen=True, eq=False)
class Vocabulary:
    table: pa.Table
    """`WORDS_SCHEMA`, in the order of the ids."""

    filtered: pa.Table
    """`FILTERED_SCHEMA`: the most frequent of the words that were left out.

    Only that of a format 1 model spells rare words, so show it through `without_rare_words`.
    """

    recipe: TextRecipe

    waiting: pa.Table = field(default_factory=WAITING_SCHEMA.empty_table)
    """`WAITING_SCHEMA`: hashes of rare words that later batches may bring in."""

    def __len__(self) -> int:
        return len(self.table)

    def __reduce__(self) -> tuple[Any, ...]:
        """Travel without what is cached."""
        return Vocabulary, (self.table, self.filtered, self.recipe, self.waiting)

    @cached_property
    def words(self) -> list[str]:
        return self.table["word"].to_pylist()  # type: ignore[no-any-return]

    @cached_property
    def ids(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self)), strict=True))

    def without_filtered(self) -> Vocabulary:
        """For tasks that only look words up."""
        return Vocabulary(self.table, FILTERED_SCHEMA.empty_table(), self.recipe)

    def without_rare_words(self, least_documents: int = 2) -> Vocabulary:
        """Those in `least_documents` or more wait as hashes. Nothing is left of the others."""
        waiting = most_promising(self.waiting, waiting_rows(self.filtered, least_documents))
        filtered = with_rare_tokens(self.filtered, rare_tokens(self.filtered))
        return replace(self, filtered=filtered.combine_chunks(), waiting=waiting)

    def remembering(self, batches: int) -> Vocabulary:
        """With only the waiting words that were seen in the last so many batches."""
        return replace(self, waiting=self.waiting.filter(self.waiting["age"].to_numpy() < batches))

    def ids_of(self, words: pa.Array) -> Array:
        """int32, with -1 for a word that isn't here."""
        if len(words) > len(self) // 20:  # Arrow indexes the vocabulary anew, but without the GIL.
            found = pc.index_in(words, self.table["word"].cast(words.type))
            return np.array(found.fill_null(-1), np.int32)
        find = self.ids.get
        return np.array([find(word, -1) for word in words.to_pylist()], np.int32)

    def bags(self, content: pa.Array) -> Bags:
        """The known words of texts or token lists. The keys are zero: inference needs none."""
        batch = tokenize(content, self.recipe)
        bags = Bags(np.zeros(batch.documents, np.uint64), batch.offsets, batch.word_ids)
        return bags.translated(self.ids_of(batch.words))
