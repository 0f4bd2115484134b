"""The documents as tokenised batches, before there is a vocabulary."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pyarrow as pa

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.hashing import keyed
from lda_spark.arrays.layout import Array, narrowed, run_sums
from lda_spark.corpus.documents import CONTENT, Documents
from lda_spark.corpus.fingerprints import RowsHash
from lda_spark.model.vocabulary import Vocabulary
from lda_spark.protocols.batches import Batches
from lda_spark.text.batch import Dropped, TokenBatch
from lda_spark.text.filtering import drop_by_language
from lda_spark.text.recipe import TextRecipe
from lda_spark.text.runs import word_hashes
from lda_spark.text.tokenizer import tokenize


@dataclass(frozen=True)
class Tokenised:
    """A batch of input rows, empty ones included."""

    words: pa.StringArray
    bags: Bags
    """With ids into `words`."""

    drops: Mapping[Dropped, int]
    stopped: Array | int
    capitals: Array
    word_hashes: Array
    carried: pa.RecordBatch = field(default_factory=lambda: pa.record_batch({}))
    """Each row's id and kept columns."""

    rows_hash: RowsHash = field(default_factory=RowsHash)
    """Of those and the content."""

    earlier_keys: Array | None = None
    """From before `without_tokens`."""

    @property
    def whole_keys(self) -> Array:
        """Keys that don't depend on what is taken for boilerplate."""
        return self.bags.keys if self.earlier_keys is None else self.earlier_keys

    @staticmethod
    def of(batch: TokenBatch) -> Tokenised:
        hashes = word_hashes(batch.words)
        bags = _keyed(hashes, batch.offsets, narrowed(batch.word_ids))
        return Tokenised(batch.words, bags, batch.drops, batch.stopped, batch.capitals, hashes)

    def without_tokens(self, is_lost: Array, why: Dropped) -> Tokenised:
        left = self.bags.keep_tokens(~is_lost)
        drops = {**self.drops, why: self.drops.get(why, 0) + int(is_lost.sum())}
        bags = _keyed(self.word_hashes, left.offsets, left.words)
        return replace(self, bags=bags, drops=drops, earlier_keys=self.whole_keys)

    def known_to(self, vocabulary: Vocabulary) -> Bags:
        """With the vocabulary's ids, less the words that it lacks."""
        return self.bags.translated(vocabulary.ids_of(self.words))

    @property
    def tokens(self) -> TokenBatch:
        """For the filters that come before `without_tokens`."""
        bags = self.bags
        return TokenBatch(
            self.words, bags.words, bags.offsets, self.drops, self.stopped, self.capitals
        )

    @property
    def dropped(self) -> pa.Table:
        return self.tokens.dropped


def tokenised(documents: Documents, recipe: TextRecipe) -> Batches[Tokenised]:
    return documents.batches().map(partial(_tokenise, recipe))


def filtered_again(batches: Batches[Tokenised], recipe: TextRecipe) -> Batches[Tokenised]:
    """What `tokenised` would give now that the languages are known."""
    return batches.map(partial(_filter_again, recipe))


def _keyed(hashes: Array, offsets: Array, words: Array) -> Bags:
    """A document's key is a hash of its words that ignores their order."""
    return Bags(keyed(run_sums(hashes.take(words), offsets), "document"), offsets, words)


def _tokenise(recipe: TextRecipe, rows: pa.RecordBatch) -> Tokenised:
    # A copy, since a slice would keep all of its parent, and be pickled with it.
    carried = rows.drop_columns([CONTENT]).take(np.arange(len(rows)))
    batch = Tokenised.of(tokenize(rows[CONTENT], recipe))
    return replace(batch, carried=carried, rows_hash=RowsHash.of(rows))


def _filter_again(recipe: TextRecipe, batch: Tokenised) -> Tokenised:
    filtered = Tokenised.of(drop_by_language(batch.tokens, recipe))
    return replace(filtered, carried=batch.carried, rows_hash=batch.rows_hash)
