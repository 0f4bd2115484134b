"""Shards as a DataFrame, for Spark Connect: a row is a block with its assignments, or a delta."""

import operator
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import pyarrow as pa
from pyspark import StorageLevel
from pyspark.sql import DataFrame

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import Array
from lda_spark.engines.spark import tasks
from lda_spark.engines.spark.batches import FrameBatches, collected
from lda_spark.engines.spark.frames import write_frame
from lda_spark.engines.spark.shards import SparkShards, noticing_losses
from lda_spark.protocols.shards import Summable
from lda_spark.sampling.blocks import Block
from lda_spark.sampling.counts import Counts, add_counts
from lda_spark.sampling.sweeps import Sweep
from lda_spark.store import assignments
from lda_spark.store.locations import Location

type Pair = tuple[Block, Array]


class FrameShards(SparkShards):
    _state: DataFrame | None = None

    def __exit__(self, *_: object) -> None:
        self._state = None  # The server frees a checkpoint once the client has let go of it.

    def start(self, topics: int, draw: Callable[[Block], Array]) -> Counts:
        placed = self._bags.exchange_among(self._count, self._placement.scatter)
        task = partial(_start, self._cuts, topics, draw)
        return add_counts(self._step(placed.map_partitions(task), topics)[0], topics)

    def _change_by(self, sweep: Sweep) -> tuple[list[Counts], int]:
        task = partial(_sweep, self._cuts, tasks.pack(sweep))
        return self._step(self._pairs().map_partitions(task), sweep.conditional.topics)

    def total[Sum: Summable](self, measure: Callable[[Block, Array], Sum]) -> Sum:
        sums: FrameBatches[Any] = self._pairs().map_partitions(partial(tasks.measure, measure))
        with noticing_losses():
            total: Sum = sums.reduce(operator.add, None)
        return total

    def save(self, folder: Location) -> None:
        rows = self._pairs().map_partitions(_encoded).to_frame(f"{assignments.COLUMN} binary")
        with noticing_losses():
            write_frame(rows, folder)

    def restore(self, folder: Location, topics: int) -> Counts:
        scatter = partial(self._placement.scatter, self._count)
        tokens = self._bags.map_partitions(partial(_marked, False, scatter)).tagged()
        saved = self._saved(folder).map_partitions(partial(_marked, True, scatter)).tagged()
        placed = self._bags.items_of(tokens.union(saved).repartitionById(self._count, "tag"))
        task = partial(_restore, self._cuts, topics)
        return add_counts(self._step(placed.map_partitions(task), topics)[0], topics)

    def _pairs(self) -> FrameBatches[Pair]:
        assert self._state is not None
        return self._bags.items_of(self._state.where("tag = 0"))

    def _step(self, output: FrameBatches[Any], topics: int) -> tuple[list[Counts], int]:
        """Make a task's output the state, and return its deltas."""
        with noticing_losses(), _as_active(self._engine.spark):
            # Eagerly: Connect collects by a kind of job that never completes a lazy checkpoint,
            # which then keeps its lineage, with every earlier sweep's counts in it.
            state = output.tagged().localCheckpoint(True, StorageLevel.MEMORY_AND_DISK_DESER)
            deltas = state.where("tag > 0")
            if self._driver_sums:
                slices = collected(deltas)
            else:
                by_slice = self._bags.items_of(deltas.repartitionById(len(self._cuts) - 1, "tag"))
                slices = by_slice.map_partitions(partial(tasks.add_slices, topics)).collect()
        self._state = state
        return self._deltas(slices)


@contextmanager
def _as_active(spark: Any) -> Iterator[None]:
    """pyspark binds a checkpoint to the thread's active session, whichever session made it."""
    active = spark._active_session
    earlier, active.session = getattr(active, "session", None), spark
    try:
        yield
    finally:
        active.session = earlier


def _start(
    cuts: list[int], topics: int, draw: Callable[[Block], Array], parts: Iterable[Bags]
) -> tasks.Output:
    blocks = [block for _, block in tasks.build_blocks(cuts[-1], parts)]
    return _with_blocks(deque(blocks), tasks.start(cuts, topics, draw, blocks))


def _restore(cuts: list[int], topics: int, marked: Iterable[tuple[bool, Bags]]) -> tasks.Output:
    tokens: list[Bags] = []
    saved: list[Bags] = []
    for is_saved, part in marked:
        (saved if is_saved else tokens).append(part)
    blocks = [block for _, block in tasks.build_blocks(cuts[-1], tokens)]
    return _with_blocks(deque(blocks), tasks.restore(cuts, topics, [(blocks, saved)]))


def _sweep(cuts: list[int], packed: tasks.PackedSweep, pairs: Iterable[Pair]) -> tasks.Output:
    waiting: deque[Block] = deque()

    def noted() -> Iterator[Pair]:
        for pair in pairs:
            waiting.append(pair[0])
            yield pair

    return _with_blocks(waiting, tasks.sweep(cuts, packed, noted()))


def _with_blocks(blocks: deque[Block], output: tasks.Output) -> tasks.Output:
    """DataFrames can't be zipped, so each block travels with its assignments."""
    return ((tag, item if tag else (blocks.popleft(), item)) for tag, item in output)


def _marked(
    is_saved: bool,
    scatter: Callable[[Iterable[Bags]], Iterable[tuple[int, Bags]]],
    bags: Iterable[Bags],
) -> tasks.Output:
    return ((shard, (is_saved, part)) for shard, part in scatter(bags))


def _encoded(pairs: Iterable[Pair]) -> Iterator[pa.RecordBatch]:
    for block, drawn in pairs:
        yield pa.record_batch({assignments.COLUMN: [assignments.encode(block.by_document(drawn))]})
