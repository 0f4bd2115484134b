"""The documents as an RDD of tokenised batches, before there is a vocabulary."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
from pyspark import RDD, StorageLevel

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.hashing import keyed
from lda_spark.arrays.layout import Array, narrowed, run_sums
from lda_spark.corpus.documents import CONTENT, Documents
from lda_spark.corpus.fingerprints import row_hash
from lda_spark.engines.spark.frames import map_batches
from lda_spark.text.batch import Dropped, TokenBatch
from lda_spark.text.filtering import drop_by_language
from lda_spark.text.recipe import TextRecipe
from lda_spark.text.tokenizer import tokenize

_ROW_HASH = "_row_hash"
_BYTES_AT_ONCE = 16_000_000


@dataclass(frozen=True)
class Tokenised:
    """A batch of input rows, empty ones included."""

    words: pa.StringArray
    bags: Bags
    """With ids into `words`."""

    drops: Mapping[Dropped, int]
    stopped: Array | int
    rows_hash: int
    """The sum of a hash of each row's id, kept columns and content."""

    @staticmethod
    def of(batch: TokenBatch, rows_hash: int) -> Tokenised:
        bags = Bags(document_keys(batch), batch.offsets, narrowed(batch.word_ids))
        return Tokenised(batch.words, bags, batch.drops, batch.stopped, rows_hash)

    @property
    def tokens(self) -> TokenBatch:
        return TokenBatch(self.words, self.bags.words, self.bags.offsets, self.drops, self.stopped)

    @property
    def dropped(self) -> pa.Table:
        return self.tokens.dropped


def tokenised(documents: Documents, recipe: TextRecipe) -> RDD[Tokenised]:
    """Persisted: the caller unpersists it."""
    frame = documents.frame.select(CONTENT, row_hash(documents).alias(_ROW_HASH))
    return map_batches(frame, partial(_tokenise, recipe)).persist(StorageLevel.MEMORY_AND_DISK)


def filtered_again(batches: RDD[Tokenised], recipe: TextRecipe) -> RDD[Tokenised]:
    """What `tokenised` would give now that the languages are known, and persisted likewise."""
    return batches.map(partial(_filter_again, recipe)).persist(StorageLevel.MEMORY_AND_DISK)


def document_keys(batch: TokenBatch) -> Array:
    """A hash of each document's words that ignores their order."""
    digests = (
        hashlib.blake2b(w, digest_size=8).digest() for w in batch.words.cast("binary").to_pylist()
    )
    hashes = np.frombuffer(b"".join(digests), "<u8")
    return keyed(run_sums(hashes[batch.word_ids], batch.offsets), "document")


def in_slices(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Spark cuts batches by rows, and tokenising takes ten times their bytes."""
    for rows in batches:
        slices = 1 + rows.nbytes // _BYTES_AT_ONCE
        step = max(1, -(-len(rows) // slices))
        for start in range(0, len(rows), step):
            yield rows.slice(start, step)


def _tokenise(recipe: TextRecipe, batches: Iterable[pa.RecordBatch]) -> Iterator[Tokenised]:
    for rows in in_slices(batches):
        rows_hash = int(rows[_ROW_HASH].to_numpy().sum())
        yield Tokenised.of(tokenize(rows[CONTENT], recipe), rows_hash)


def _filter_again(recipe: TextRecipe, batch: Tokenised) -> Tokenised:
    return Tokenised.of(drop_by_language(batch.tokens, recipe), batch.rows_hash)
