"""What executors run for each shard. Assignments have the tag 0, delta slice i has i + 1."""

import gc
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import Array, narrowed
from lda_spark.sampling.blocks import Block, block_parts, make_block
from lda_spark.sampling.counts import Counts, PackedCounts, add_counts
from lda_spark.sampling.sweeps import Delta, Sweep
from lda_spark.store.assignments import joined_by_key

type Output = Iterator[tuple[int, Any]]
type PackedSweep = tuple[Sweep, PackedCounts]
type Slice = tuple[int, PackedCounts, int]
"""Its number, its rows, and tokens moved."""

_SLICES_AT_ONCE = 16


def build_blocks(words: int, parts: Iterable[Bags]) -> Output:
    for part in block_parts(Bags.join(list(parts)), words):
        yield 0, make_block(part, words)


def start(
    cuts: list[int], topics: int, draw: Callable[[Block], Array], blocks: Iterable[Block]
) -> Output:
    return _take_up(cuts, topics, ((block, draw(block)) for block in blocks))


def restore(
    cuts: list[int], topics: int, shard: Iterable[tuple[list[Block], list[Bags]]]
) -> Output:
    [(blocks, parts)] = shard
    saved = joined_by_key(parts)
    return _take_up(cuts, topics, ((block, block.from_documents(saved)) for block in blocks))


def sweep_shared(cuts: list[int], broadcast: Any, pairs: Iterable[tuple[Block, Array]]) -> Output:
    return sweep(cuts, broadcast.value, pairs)


def sweep(cuts: list[int], packed: PackedSweep, pairs: Iterable[tuple[Block, Array]]) -> Output:
    request = unpack(packed)
    delta = Delta(cuts[-1], request.conditional.topics)
    for block, old in pairs:
        yield 0, narrowed(delta.sweep(block, old, request))
    yield from _slices(cuts, delta)
    _freeze_heap()


def measure[Sum](
    measure_block: Callable[[Block, Array], Sum], pairs: Iterable[tuple[Block, Array]]
) -> Iterator[Sum]:
    return (measure_block(block, drawn.astype(np.uint16)) for block, drawn in pairs)


def add_slices(topics: int, slices: Iterable[Slice]) -> Iterator[Slice]:
    """The sum of a partition of slices, which all have one number."""
    parts, moved = [], 0
    for number, packed, moves in slices:  # noqa: B007
        parts.append(packed.unpacked())
        moved += moves
        if len(parts) == _SLICES_AT_ONCE:
            parts = [add_counts(parts, topics)]
    if parts:
        yield number, add_counts(parts, topics).packed(), moved


def pack(request: Sweep) -> PackedSweep:
    conditional = request.conditional
    bare = request._replace(conditional=conditional._replace(word_topic=Counts.empty(0)))
    return bare, conditional.word_topic.packed()


def unpack(packed: PackedSweep) -> Sweep:
    bare, counts = packed
    conditional = bare.conditional._replace(word_topic=counts.unpacked(np.float32))
    return bare._replace(conditional=conditional)


def _take_up(cuts: list[int], topics: int, pairs: Iterable[tuple[Block, Array]]) -> Output:
    delta = Delta(cuts[-1], topics)
    for block, assignments in pairs:
        delta.add(block, assignments)
        yield 0, narrowed(assignments)
    yield from _slices(cuts, delta)


def _slices(cuts: list[int], delta: Delta) -> Output:
    counts = delta.counts()
    for number, (first, end) in enumerate(pairwise(cuts)):
        yield number + 1, (number, counts.rows(first, end).packed(), 0 if number else delta.moved)


@cache
def _freeze_heap() -> None:
    """pyspark collects garbage after every task, and would walk numba's objects each time."""
    gc.collect()
    gc.freeze()
