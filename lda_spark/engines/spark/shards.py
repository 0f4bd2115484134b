"""Shards as RDDs: an iteration is a broadcast, a job, and a sum of deltas.

The blocks of tokens never change. The assignments are an RDD beside them, made anew by each sweep.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
from py4j.protocol import Py4JJavaError
from pyspark import RDD, Broadcast
from pyspark.sql import SparkSession

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import Array
from lda_spark.engines.spark import tasks
from lda_spark.engines.spark.failures import explain_write_errors
from lda_spark.engines.spark.placement import Placement
from lda_spark.engines.spark.sums import total
from lda_spark.engines.spark.tagged import Tagged
from lda_spark.protocols.shards import ShardsLostError, Summable
from lda_spark.sampling.blocks import Block
from lda_spark.sampling.counts import Counts, add_counts, stack_rows
from lda_spark.sampling.sweeps import Sweep
from lda_spark.store import assignments
from lda_spark.store.locations import Location

_MAX_SHARDS_FOR_DRIVER = 8
_MAX_CELLS_FOR_DRIVER = 40_000_000
_CELLS_PER_SLICE = 4_000_000
_LOST = re.compile(
    "Checkpoint block|CHECKPOINT_RDD_BLOCK|ExecutorLostFailure|FetchFailed"
    "|worker exited unexpectedly"
)


class SparkShards:
    """`word_cells` bounds each word's non-zero counts, so that slices can be cut evenly."""

    def __init__(
        self, spark: SparkSession, bags: RDD[Bags], word_cells: Array, shards: int
    ) -> None:
        self._spark, self._context = spark, spark.sparkContext
        self._placement = Placement.balanced(bags, shards)
        build = partial(tasks.build_blocks, len(word_cells))
        self._kept_blocks = Tagged.of(self._placement.gather(bags), build).kept()
        self._blocks: RDD[Block] = self._kept_blocks.items()
        self._state: Tagged | None = None
        self._broadcasts: list[Broadcast[Any]] = []

        running = np.cumsum(word_cells)
        cells = int(running[-1])
        self._driver_sums = (
            shards <= _MAX_SHARDS_FOR_DRIVER and shards * cells <= _MAX_CELLS_FOR_DRIVER
        )
        slices = max(
            min(shards, self._context.defaultParallelism, 64), -(-cells // _CELLS_PER_SLICE)
        )
        slices = 1 if self._driver_sums else slices
        inner = np.searchsorted(running, np.arange(1, slices) * cells // slices)
        self._cuts = [0, *inner.tolist(), len(word_cells)]

    def __enter__(self) -> SparkShards:
        return self

    def __exit__(self, *_: object) -> None:
        for kept in filter(None, (self._kept_blocks, self._state)):
            kept.release()
        for broadcast in self._broadcasts:
            broadcast.destroy()

    def start(self, topics: int, draw: Callable[[Block], Array]) -> Counts:
        task = partial(tasks.start, self._cuts, topics, draw)
        parts, _ = self._step(self._blocks, task, topics)
        return add_counts(parts, topics)

    def sweep(self, sweep: Sweep) -> tuple[list[Counts], int]:
        self._broadcasts.append(self._context.broadcast(tasks.pack(sweep)))
        task = partial(tasks.sweep, self._cuts, self._broadcasts[-1])
        change = self._step(self._pairs(), task, sweep.conditional.topics)
        # Only now does no kept RDD's lineage lead to the earlier ones.
        while len(self._broadcasts) > 1:
            self._broadcasts.pop(0).destroy()
        return change

    def total[Sum: Summable](self, measure: Callable[[Block, Array], Sum]) -> Sum:
        shared = self._context.broadcast(measure)
        try:
            with _noticing_losses():
                return total(
                    self._pairs().map(lambda pair: shared.value(pair[0], pair[1].astype(np.uint16)))
                )
        finally:
            shared.destroy()

    def save(self, folder: Location) -> None:
        rows = self._pairs().map(lambda pair: (assignments.encode(Block.by_document(*pair)),))
        frame = self._spark.createDataFrame(
            rows, f"{assignments.COLUMN} binary", verifySchema=False
        )
        with explain_write_errors(folder), _noticing_losses():
            frame.write.parquet(folder.uri)

    def restore(self, folder: Location, topics: int) -> Counts:
        rows = self._spark.read.parquet(folder.pattern).rdd
        saved = self._placement.gather(rows.map(lambda row: assignments.decode(row[0])))
        task = partial(tasks.restore, self._cuts, topics)
        parts, _ = self._step(_whole(self._blocks).zip(_whole(saved)), task, topics)
        return add_counts(parts, topics)

    def _pairs(self) -> RDD[tuple[Block, Array]]:
        assert self._state is not None
        return self._blocks.zip(self._state.only(range(1), len(self._cuts)).items())

    def _step(
        self, inputs: RDD[Any], task: Callable[[Iterator[Any]], tasks.Output], topics: int
    ) -> tuple[list[Counts], int]:
        """Make the task's output the state, and return its deltas."""
        tags = len(self._cuts)
        state = Tagged.of(inputs, task).checkpointed(tags)
        deltas, outdated = state.only(range(1, tags), tags), state
        try:
            with _noticing_losses():
                if self._driver_sums:
                    slices = deltas.items().collect()
                    parts = [packed.unpacked() for _, packed, _ in slices]
                else:
                    add = partial(tasks.add_slices, topics)
                    slices = deltas.shuffled(tags - 1).items().mapPartitions(add).collect()
                    slices.sort(key=lambda piece: piece[0])
                    parts = [stack_rows([packed for _, packed, _ in slices])]
            self._state, outdated = state, self._state
        finally:
            if outdated:
                outdated.release()
        return parts, sum(moved for _, _, moved in slices)


def _whole(rdd: RDD[Any]) -> RDD[list[Any]]:
    """Each partition as one item, so that unlike partitions can be zipped."""

    def as_one(items: Iterable[Any]) -> Iterator[tuple[int, list[Any]]]:
        yield 0, list(items)

    return Tagged.of(rdd, as_one).items()


@contextmanager
def _noticing_losses() -> Iterator[None]:
    try:
        yield
    except Py4JJavaError as error:
        if found := _LOST.search(str(error)):
            raise ShardsLostError(found[0]) from error
        raise
