"""Counting copies once. Documents with the same words have the same key, which tells them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pyarrow as pa

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import Array, offsets_of
from lda_spark.corpus.tokenised import Tokenised
from lda_spark.protocols.batches import Batches
from lda_spark.text.recipe import TextRecipe
from lda_spark.text.tokenizer import tokenize

_CELL_BITS = 22
_BYTES_AT_ONCE = 8_000_000


@dataclass(frozen=True)
class Distinct:
    """The documents that have words, with copies counted once."""

    documents: int = 0
    tokens: int = 0

    crowded: Array = field(default_factory=lambda: np.empty(0, np.uint32))
    """The first bits of the keys that several documents have. Their number is bounded."""

    def __add__(self, other: Distinct) -> Distinct:
        crowded = np.union1d(self.crowded, other.crowded)
        return Distinct(self.documents + other.documents, self.tokens + other.tokens, crowded)


def count_distinct(batches: Batches[Tokenised]) -> Distinct:
    """Only keys and lengths travel."""
    by_key = batches.exchange(_scatter_keys)
    return by_key.map_partitions(_count_keys).reduce(Distinct.__add__, Distinct())


@contextmanager
def without_copies(batches: Batches[Tokenised], distinct: Distinct) -> Iterator[Batches[Tokenised]]:
    """One document for each key, and the empty ones, with no carried columns.

    Only the documents that may have a copy leave their partition.
    """
    if not len(distinct.crowded):
        yield batches
        return
    gathered = batches.exchange(partial(_scatter_crowded, distinct.crowded))
    with gathered.map_partitions(_one_of_each).cached() as firsts:
        yield batches.followed_by(firsts).map(partial(_uncrowded, distinct.crowded))


def _cells(keys: Array) -> Array:
    return (keys >> np.uint64(64 - _CELL_BITS)).astype(np.uint32)


def _is_crowded(crowded: Array, bags: Bags) -> Array:
    cells = _cells(bags.keys)
    nearest: Array = crowded.take(np.searchsorted(crowded, cells), mode="clip")
    return (nearest == cells) & (bags.lengths > 0)  # type: ignore[no-any-return]


def _by_number(count: int, keys: Array) -> Iterator[tuple[int, Array]]:
    """The places of the keys that go to each partition."""
    numbers = (keys % np.uint64(count)).astype(np.int64)
    order = np.argsort(numbers)
    used, starts = np.unique(numbers[order], return_index=True)
    return zip(used.tolist(), np.split(order, starts[1:]), strict=False)


def _scatter_keys(count: int, batches: Iterable[Tokenised]) -> Iterator[tuple[int, Array]]:
    for batch in batches:
        lengths = batch.bags.lengths.astype(np.uint64)
        rows = np.column_stack([batch.bags.keys, lengths])[lengths > 0]
        for number, places in _by_number(count, rows[:, 0]):
            yield number, rows[places]


def _count_keys(parts: Iterable[Array]) -> Iterator[Distinct]:
    keys, lengths = np.concatenate([np.empty((0, 2), np.uint64), *parts]).T
    keys, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    yield Distinct(len(keys), int(lengths[firsts].sum()), np.unique(_cells(keys[counts > 1])))


def _scatter_crowded(
    crowded: Array, count: int, batches: Iterable[Tokenised]
) -> Iterator[tuple[int, pa.Table]]:
    for batch in batches:
        rows = np.flatnonzero(_is_crowded(crowded, batch.bags))
        bags = batch.bags.take(rows[np.unique(batch.bags.keys[rows], return_index=True)[1]])
        words = pa.LargeListArray.from_arrays(bags.offsets, batch.words.take(bags.words))
        table = pa.table({"key": bags.keys, "words": words})
        for number, places in _by_number(count, bags.keys):
            yield number, table.take(places)


class _Firsts(Tokenised):
    """Documents that stand for their copies."""


def _one_of_each(parts: Iterable[pa.Table]) -> Iterator[Tokenised]:
    seen = np.empty(0, np.uint64)
    for table in _joined(parts):
        keys, firsts = np.unique(table["key"].to_numpy(), return_index=True)
        is_new = ~np.isin(keys, seen, assume_unique=True)
        seen = np.append(seen, keys[is_new])
        words = tokenize(table["words"].take(firsts[is_new]), TextRecipe.for_tokens())
        yield _Firsts(**vars(Tokenised.of(words)))


def _joined(parts: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """A batch has its costs however small it is, and each sends a part to every partition."""
    waiting, size = [], 0
    for part in parts:
        waiting.append(part)
        size += part.nbytes
        if size > _BYTES_AT_ONCE:
            yield pa.concat_tables(waiting)
            waiting, size = [], 0
    if waiting:
        yield pa.concat_tables(waiting)


def _uncrowded(crowded: Array, batch: Tokenised) -> Tokenised:
    if isinstance(batch, _Firsts):
        return batch
    stays, lengths = ~_is_crowded(crowded, batch.bags), batch.bags.lengths
    # Several times as quick as `take`, where nearly all stay.
    words = batch.bags.words[np.repeat(stays, lengths)]
    bags = Bags(batch.bags.keys[stays], offsets_of(lengths[stays]), words)
    return replace(batch, bags=bags, carried=pa.record_batch({}))
