"""Pairs of neighbouring words that become one word, such as new_york."""

from collections.abc import Container

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lda_spark.text.batch import TokenBatch


def neighbours(
    batch: TokenBatch, can_lead: NDArray[np.bool_], can_follow: NDArray[np.bool_]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Where a word of `can_lead` has one of `can_follow` next to it in the same document.

    Returns the first word's positions, and each pair as the code `first * V + second`.
    """
    ids = batch.word_ids
    starts_document = np.zeros(len(ids) + 1, np.bool_)
    starts_document[batch.offsets] = True
    paired = can_lead.take(ids[:-1]) & can_follow.take(ids[1:]) & ~starts_document[1:-1]
    positions = np.flatnonzero(paired)
    return positions, ids[positions].astype(np.int64) * len(batch.words) + ids[positions + 1]


def join_phrases(batch: TokenBatch, phrases: Container[tuple[str, str]]) -> TokenBatch:
    """The batch with each phrase as one token. Of two that overlap, the earlier wins."""
    words = batch.words.to_pylist()
    everything = np.ones(len(words), np.bool_)
    positions, codes = neighbours(batch, everything, everything)
    distinct, pair_ids = np.unique(codes, return_inverse=True)
    joined_ids = np.full(len(distinct), -1, np.int32)
    word_ids = {word: index for index, word in enumerate(words)}
    for index, code in enumerate(distinct.tolist()):
        pair = words[code // len(words)], words[code % len(words)]
        if pair in phrases:
            joined_ids[index] = word_ids.setdefault("_".join(pair), len(word_ids))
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
    )


def _every_other_in_runs(positions: NDArray[np.int64]) -> NDArray[np.bool_]:
    starts_run = np.diff(positions, prepend=-2) > 1
    run_start = np.maximum.accumulate(np.where(starts_run, positions, 0))
    return np.asarray((positions - run_start) % 2 == 0)
