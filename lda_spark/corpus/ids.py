"""Telling whether a column that is merely named `id` holds ids."""

from collections.abc import Iterator

import numpy as np

from lda_spark.arrays.hashing import fractions, keyed
from lda_spark.arrays.layout import Array
from lda_spark.corpus.documents import Documents
from lda_spark.corpus.fingerprints import value_hashes
from lda_spark.corpus.tokenised import Tokenised
from lda_spark.protocols.batches import Batches

_KEPT = 1024


def doubts_about_ids(documents: Documents, batches: Batches[Tokenised], rows: int) -> Iterator[str]:
    """The smallest hashes tell the number of distinct values, in whatever order they come."""
    if documents.guessed_id is None:
        return
    least = batches.map(_least_hashes).reduce(_merged, np.empty(0, np.uint64))
    distinct = len(least) if len(least) < _KEPT else (_KEPT - 1) / fractions(least)[-1]
    if 2 * distinct < rows:
        yield (
            f"The column {documents.guessed_id!r} was taken for the id, but most of its values are "
            "missing or repeated. Name the right one with --id-column."
        )


def _least_hashes(batch: Tokenised) -> Array:
    return np.unique(keyed(value_hashes(batch.carried["id"]).astype(np.uint64), "id"))[:_KEPT]


def _merged(first: Array, second: Array) -> Array:
    return np.union1d(first, second)[:_KEPT]
