"""The unit of sampling: a few thousand documents, with their tokens ordered by word.

Given read-only word-topic counts, documents don't affect each other. Going word by word therefore
draws exactly what going document by document would, and needs one dense row of the model at a time.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.hashing import keyed
from lda_spark.arrays.layout import (
    Array,
    narrowed,
    offsets_of,
    owners_of,
    padded,
    positions_in,
    take_runs,
)
from lda_spark.sampling.counts import Counts

MAX_DOCUMENTS = 2**16
_BLOCK_DOCUMENTS = 30_000
_BLOCK_TOKENS = (1_000_000, 4_000_000)
_TOKENS_PER_WORD = 20


class Block(NamedTuple):
    """Word w's tokens are `offsets[w]:offsets[w + 1]`, and `documents` names each one's document.

    A word's first occurrences come first, then its second ones and so on, so that neighbouring
    tokens seldom share a document. `keys` are unique, and `lengths` are the documents'.
    Assignments are an array beside `documents`.
    """

    keys: Array
    lengths: Array
    offsets: Array
    documents: Array

    def first_assignments(self, topics: int, seed: int, piece: int = 0) -> Array:
        """At random, or for each random piece of about `piece` tokens of a document by MinHash.

        Pieces that share many words then tend to share a topic, which saves the first sweeps.
        """
        words = owners_of(self.offsets, np.uint64)
        drawn = keyed(keyed(self.keys, "start", seed)[self.documents], words)
        if not piece:
            return _below(drawn, np.uint64(topics)).astype(np.uint16)
        sizes = (self.lengths + piece - 1) // piece
        starts = offsets_of(sizes)
        pieces = starts[self.documents] + _below(drawn, sizes[self.documents]).view(np.int64)
        ranks = keyed(np.arange(len(self.offsets) - 1, dtype=np.uint64), "rank", seed)
        leaders = np.full(starts[-1], np.iinfo(np.uint64).max, np.uint64)
        np.minimum.at(leaders, pieces, ranks[words.view(np.int64)])
        return _below(keyed(leaders, "topic"), np.uint64(topics)).astype(np.uint16).take(pieces)

    def tally(self, assignments: Array, sign: int = 1) -> Counts:
        """The assignments as a part for `add_counts`."""
        return Counts(self.offsets, assignments, np.array([sign], np.int64))

    def by_document(self, assignments: Array) -> Bags:
        """Each document's assignments in place of its words: a form that knows no blocks."""
        order = np.argsort(self.documents, kind="stable")
        return Bags(self.keys, offsets_of(self.lengths), narrowed(assignments)[order])

    def from_documents(self, saved: Bags) -> Array:
        """The inverse of `by_document`. `saved` is ordered by key and may hold other documents."""
        found = np.searchsorted(saved.keys, self.keys).clip(max=len(saved) - 1)
        if not len(saved) or (saved.keys[found] != self.keys).any():
            raise LookupError("The snapshot lacks some of the documents.")
        assignments = np.empty(len(self.documents), np.uint16)
        _, tokens = take_runs(saved.offsets, found)
        assignments[np.argsort(self.documents, kind="stable")] = saved.words[tokens]
        return assignments


def _below(hashes: Array, limits: Array | np.uint64) -> Array:
    return (hashes >> np.uint64(32)) * limits >> np.uint64(32)


# Copies of a document differ in these low bits alone, so a key's high bits still place it.
_COPY_BITS = np.uint64(2**40 - 1)


def block_parts(bags: Bags, words: int, at_least: int = 1) -> Iterator[Bags]:
    """The documents of each block, whatever order they came in. All copies must be present.

    The number of parts is a multiple of `at_least` where the documents allow it.
    """
    # Large enough to repay a pass over the model, and no larger, for the cache's sake.
    size = min(max(_TOKENS_PER_WORD * words, _BLOCK_TOKENS[0]), _BLOCK_TOKENS[1])
    parts = max(-(-int(bags.offsets[-1]) // size), -(-len(bags) // _BLOCK_DOCUMENTS), 1)
    return ordered_parts(bags, padded(parts, at_least), MAX_DOCUMENTS)


def ordered_parts(bags: Bags, parts: int, max_documents: int) -> Iterator[Bags]:
    """Runs of similar length in key order, with keys of their own for equal documents."""
    order = np.argsort(bags.keys)
    keys, copies = np.unique(bags.keys, return_counts=True)
    keys = np.repeat(keys, copies)
    keys ^= keyed(keys, positions_in(offsets_of(copies))) & _COPY_BITS
    offsets = offsets_of(bags.lengths[order])
    cuts = np.searchsorted(offsets, np.arange(1, parts) * offsets[-1] // parts)
    for first, end in pairwise([0, *cuts, len(bags)]):
        for start in range(first, end, max_documents):
            run = slice(start, min(start + max_documents, end))
            yield replace(bags.take(order[run]), keys=keys[run])


def make_block(bags: Bags, words: int) -> Block:
    document_bits = len(bags).bit_length()
    word_shift = 63 - words.bit_length()
    tokens = bags.words.astype(np.int64) << word_shift | owners_of(bags.offsets)
    tokens.sort()
    # Tokens of one word in one document are alike, so capping their rank changes nothing.
    repeats = np.flatnonzero(tokens[1:] == tokens[:-1]) + 1
    streaks = np.flatnonzero(np.diff(repeats, prepend=-1, append=-1) != 1)
    if len(repeats):
        rank = np.minimum(positions_in(streaks) + 1, 2 ** (word_shift - document_bits) - 1)
        tokens[repeats] |= rank << document_bits
        tokens.sort()
    offsets = np.searchsorted(tokens, np.arange(words + 1) << word_shift).astype(np.uint32)
    narrow = np.uint16 if len(bags) <= MAX_DOCUMENTS else np.uint32
    documents = (tokens & (2**document_bits - 1)).astype(narrow)
    return Block(bags.keys, bags.lengths.astype(np.uint32), offsets, documents)
