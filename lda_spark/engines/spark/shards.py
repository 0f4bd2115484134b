"""What shards on any Spark session share: their placement, and the summing of their deltas."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Self

import numpy as np
import pyarrow as pa

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import Array
from lda_spark.engines.spark.batches import FrameBatches
from lda_spark.engines.spark.engine import SparkEngine
from lda_spark.engines.spark.failures import SPARK_ERRORS
from lda_spark.engines.spark.placement import Placement
from lda_spark.engines.spark.tasks import Slice
from lda_spark.protocols.batches import Batches
from lda_spark.protocols.shards import ShardsLostError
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


class SparkShards(ABC):
    """A delta is cut into slices by word, at `cuts`, which have about as many cells each."""

    def __init__(
        self, engine: SparkEngine, bags: Batches[Bags], word_cells: Array, count: int
    ) -> None:
        assert isinstance(bags, FrameBatches)
        self._engine, self._bags, self._count = engine, bags, count
        self._placement = Placement.balanced(bags, count)

        running = np.cumsum(word_cells)
        cells = int(running[-1])
        self._driver_sums = (
            count <= _MAX_SHARDS_FOR_DRIVER and count * cells <= _MAX_CELLS_FOR_DRIVER
        )
        slices = max(min(count, engine.resources.slots, 64), -(-cells // _CELLS_PER_SLICE))
        slices = 1 if self._driver_sums else slices
        inner = np.searchsorted(running, np.arange(1, slices) * cells // slices)
        self._cuts: list[int] = [0, *inner.tolist(), len(word_cells)]

    def __enter__(self) -> Self:
        return self

    def _saved(self, folder: Location) -> FrameBatches[Bags]:
        files = [folder / name for name in folder.children() if name.startswith("part-")]
        return self._engine.read_table(files).batches().map_partitions(_decoded)

    def sweep(self, sweep: Sweep, before: Counts) -> tuple[Counts, int]:
        deltas, moved = self._change_by(sweep)
        return add_counts([before, *deltas], sweep.conditional.topics), moved

    @abstractmethod
    def _change_by(self, sweep: Sweep) -> tuple[list[Counts], int]:
        """Parts that sum to the change in the counts, and the number of tokens that moved."""

    def _deltas(self, slices: Sequence[Slice]) -> tuple[list[Counts], int]:
        """From every shard's one slice, or else from each slice's sum."""
        if self._driver_sums:
            parts = [packed.unpacked() for _, packed, _ in slices]
        else:
            parts = [stack_rows([packed for _, packed, _ in sorted(slices, key=lambda s: s[0])])]
        return parts, sum(moved for _, _, moved in slices)


def _decoded(batches: Iterable[pa.RecordBatch]) -> Iterator[Bags]:
    for batch in batches:
        yield from map(assignments.decode, batch[assignments.COLUMN].to_pylist())


@contextmanager
def noticing_losses() -> Iterator[None]:
    try:
        yield
    except SPARK_ERRORS as error:
        if found := _LOST.search(str(error)):
            raise ShardsLostError(found[0]) from error
        raise
