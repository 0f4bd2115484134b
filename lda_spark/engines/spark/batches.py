"""Batches as a DataFrame under `mapInArrow`, the same on a classic session and on Connect."""

import functools
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import pyarrow as pa
from pyspark import StorageLevel
from pyspark.sql import DataFrame

from lda_spark.engines.spark.shipping import Shipper
from lda_spark.protocols.batches import Batches
lazy from lda_spark.engines.spark.sources import explain_read_errors

type Step[Given, Made] = Callable[[Iterable[Given]], Iterable[Made]]

TAGGED = "tag int, item binary"

_TASKS_PER_SLOT = 4
_FAN_IN = 32
"""The most partial sums that the driver receives."""


@dataclass(frozen=True)
class FrameBatches[Item](Batches[Item]):
    """What `produce` makes of each of the frame's partitions. Steps chain in one Python call."""

    shipper: Shipper
    slots: int
    frame: DataFrame
    produce: Step[pa.RecordBatch, Item]

    def map_partitions[Result](self, function: Step[Item, Result]) -> FrameBatches[Result]:
        return self._with(self.frame, partial(_chained, self.produce, function))

    def reduce(self, add: Callable[[Item, Item], Item], zero: Item) -> Item:
        fold, tasks = partial(_folded, add), _TASKS_PER_SLOT * self.slots
        with self.shipper.briefly():
            sums = self._with(self.frame.coalesce(tasks), self.produce).map_partitions(fold)
            if tasks > _FAN_IN:
                sums = sums.items_of(sums.pickled().repartition(_FAN_IN)).map_partitions(fold)
            return next(_folded(add, sums.collect()), zero)

    def exchange[Part](
        self, scatter: Callable[[int, Iterable[Item]], Iterable[tuple[int, Part]]]
    ) -> FrameBatches[Part]:
        return self.exchange_among(self.slots, scatter)

    def exchange_among[Part](
        self, count: int, scatter: Callable[[int, Iterable[Item]], Iterable[tuple[int, Part]]]
    ) -> FrameBatches[Part]:
        """Partition i has the parts with the number i."""
        parts = self.map_partitions(partial(scatter, count)).tagged()
        return self.items_of(parts.repartitionById(count, "tag"))

    def followed_by(self, others: Batches[Item]) -> FrameBatches[Item]:
        assert isinstance(others, FrameBatches)
        first, second = (
            each.frame if each.produce is unpickled else each.pickled().select("item")
            for each in (self, others)
        )
        return self.items_of(first.union(second))

    @contextmanager
    def cached(self) -> Iterator[FrameBatches[Item]]:
        kept = self.pickled().persist(StorageLevel.MEMORY_AND_DISK)
        try:
            yield self.items_of(kept)
        finally:
            kept.unpersist()

    def collect(self) -> list[Item]:
        with self.shipper.briefly():
            return collected(self.pickled())

    def to_frame(self, schema: Any) -> DataFrame:
        """Of items that are record batches."""
        return self.frame.mapInArrow(self.shipper.ship(self.produce), schema)

    def pickled(self) -> DataFrame:
        return self.map_partitions(_untagged).tagged()

    def tagged(self) -> DataFrame:
        """Of items that are pairs of a tag and anything, as the columns `TAGGED`."""
        return self.map_partitions(_pickled).to_frame(TAGGED)

    def items_of(self, tagged: DataFrame) -> FrameBatches[Any]:
        return self._with(tagged.select("item"), unpickled)

    def _with[Other](
        self, frame: DataFrame, produce: Step[pa.RecordBatch, Other]
    ) -> FrameBatches[Other]:
        return FrameBatches(self.shipper, self.slots, frame, produce)


def collected(tagged: DataFrame) -> list[Any]:
    with explain_read_errors():
        return list(unpickled(tagged.select("item").toArrow().to_batches()))


def unpickled(batches: Iterable[pa.RecordBatch]) -> Iterator[Any]:
    return (pickle.loads(item.as_buffer()) for batch in batches for item in batch["item"])


def _pickled(pairs: Iterable[Any]) -> Iterator[pa.RecordBatch]:
    for tag, item in pairs:
        data = pickle.dumps(item, pickle.HIGHEST_PROTOCOL)
        # Built on the bytes as they lie, since an item may have many megabytes.
        buffers = [None, pa.array([0, len(data)], pa.int32()).buffers()[1], pa.py_buffer(data)]
        items = pa.Array.from_buffers(pa.binary(), 1, buffers)
        yield pa.record_batch({"tag": pa.array([tag], pa.int32()), "item": items})


def _untagged[Item](items: Iterable[Item]) -> Iterator[tuple[int, Item]]:
    return ((0, item) for item in items)


def _chained[Given, Between, Made](
    first: Step[Given, Between], second: Step[Between, Made], items: Iterable[Given]
) -> Iterator[Made]:
    return iter(second(first(items)))


def _folded[Item](add: Callable[[Item, Item], Item], items: Iterable[Item]) -> Iterator[Item]:
    """Their sum, if there are any."""
    rest = iter(items)
    return (functools.reduce(add, rest, first) for first in rest)
