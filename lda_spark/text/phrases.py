"""Pairs of neighbouring words that become one word, such as new_york."""

from collections.abc import Container, Mapping

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lda_spark.arrays.layout import owners_of
from lda_spark.text.batch import TokenBatch

COUNTS_SCHEMA = pa.schema(
    {"first": pa.string(), "second": pa.string(), "count": pa.int64(), "documents": pa.int64()}
)
"""Only a pair has `documents`."""


def count_words_and_pairs(batch: TokenBatch, usable: NDArray[np.bool_]) -> pa.RecordBatch:
    """A row for each word, with no `second`, and for each pair of `usable` neighbours."""
    words = batch.words
    positions, pairs = _neighbours(batch, usable)
    codes, pair_ids, counts = np.unique(pairs, return_inverse=True, return_counts=True)
    places = np.sort(pair_ids << 32 | owners_of(batch.offsets)[positions])
    documents = np.bincount(places[np.diff(places, prepend=-1) != 0] >> 32, minlength=len(codes))
    first, second = np.divmod(codes, max(1, len(words)))
    columns = [
        pa.concat_arrays([words, words.take(first)]),
        pa.concat_arrays([pa.nulls(len(words), pa.string()), words.take(second)]),
        np.concatenate([np.bincount(batch.word_ids, minlength=len(words)), counts]),
        pa.concat_arrays([pa.nulls(len(words), pa.int64()), pa.array(documents)]),
    ]
    return pa.record_batch(columns, schema=COUNTS_SCHEMA)


def _neighbours(
    batch: TokenBatch, usable: NDArray[np.bool_]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Where two usable words stand side by side in a document, and `first * V + second`."""
    ids = batch.word_ids
    starts_document = np.zeros(len(ids) + 1, np.bool_)
    starts_document[batch.offsets] = True
    is_usable = usable.take(ids)
    positions = np.flatnonzero(is_usable[:-1] & is_usable[1:] & ~starts_document[1:-1])
    return positions, ids[positions].astype(np.int64) * len(batch.words) + ids[positions + 1]


def join_phrases(batch: TokenBatch, phrases: Mapping[str, Container[str]]) -> TokenBatch:
    """The batch with each phrase as one token. Of two that overlap, the earlier wins.

    `phrases` has the second words for each first word, and every second word as a key too.
    """
    words = batch.words.to_pylist()
    positions, codes = _neighbours(batch, np.array([word in phrases for word in words], np.bool_))
    distinct, pair_ids = np.unique(codes, return_inverse=True)
    joined_ids = np.full(len(distinct), -1, np.int32)
    word_ids = {word: index for index, word in enumerate(words)}
    for index, code in enumerate(distinct.tolist()):
        first, second = words[code // len(words)], words[code % len(words)]
        if second in phrases[first]:
            joined_ids[index] = word_ids.setdefault(f"{first}_{second}", len(word_ids))
    joined = joined_ids[pair_ids]
    positions, joined = positions[joined >= 0], joined[joined >= 0]
    chosen = _every_other_in_runs(positions)
    ids = batch.word_ids.copy()
    ids[positions[chosen]] = joined[chosen]
    absorbed = positions[chosen] + 1
    ids = np.delete(ids, absorbed)
    used = np.zeros(len(word_ids), np.bool_)
    used[ids] = True
    return TokenBatch(
        words=pa.array(list(word_ids), pa.string()).filter(used),
        word_ids=(np.cumsum(used, dtype=np.int32) - np.int32(1)).take(ids),
        offsets=batch.offsets - np.searchsorted(absorbed, batch.offsets),
        drops=batch.drops,
        capitals=batch.capitals - np.searchsorted(absorbed, batch.capitals, side="right"),
    )


def _every_other_in_runs(positions: NDArray[np.int64]) -> NDArray[np.bool_]:
    starts_run = np.diff(positions, prepend=-2) > 1
    run_start = np.maximum.accumulate(np.where(starts_run, positions, 0))
    return np.asarray((positions - run_start) % 2 == 0)
