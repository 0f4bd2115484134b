"""The documents as an RDD of tokenised batches, before there is a vocabulary."""

import hashlib
import pickle
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
from pyspark import RDD, StorageLevel

from lda_spark.corpus.documents import CONTENT, Documents
from lda_spark.corpus.fingerprints import row_hash
from lda_spark.sampling.bags import Bags
from lda_spark.sampling.layout import Array, narrowed, run_sums
from lda_spark.sampling.streams import keyed
from lda_spark.text.batch import TokenBatch
from lda_spark.text.recipe import TextRecipe
from lda_spark.text.tokenizer import tokenize

_ROW_HASH = "_row_hash"


@dataclass(frozen=True)
class Tokenised:
    """A batch of input rows, empty ones included."""

    words: pa.StringArray
    bags: Bags
    """With ids into `words`."""

    dropped: pa.Table
    rows_hash: int
    """The sum of a hash of each row's id, kept columns and content."""


def tokenised(documents: Documents, recipe: TextRecipe) -> RDD[Tokenised]:
    """Persisted: the caller unpersists it."""
    frame = documents.frame.select(CONTENT, row_hash(documents).alias(_ROW_HASH))
    pickled = frame.mapInArrow(partial(_tokenise, recipe), "batch binary")
    return pickled.rdd.map(lambda row: pickle.loads(row[0])).persist(StorageLevel.MEMORY_AND_DISK)


def document_keys(batch: TokenBatch) -> Array:
    """A hash of each document's words that ignores their order."""
    digests = (
        hashlib.blake2b(w, digest_size=8).digest() for w in batch.words.cast("binary").to_pylist()
    )
    hashes = np.frombuffer(b"".join(digests), "<u8")
    return keyed(run_sums(hashes[batch.word_ids], batch.offsets), "document")


def _tokenise(recipe: TextRecipe, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for rows in batches:
        batch = tokenize(rows[CONTENT], recipe)
        bags = Bags(document_keys(batch), batch.offsets, narrowed(batch.word_ids))
        result = Tokenised(batch.words, bags, batch.dropped, int(rows[_ROW_HASH].to_numpy().sum()))
        yield pa.record_batch({"batch": [pickle.dumps(result, pickle.HIGHEST_PROTOCOL)]})
