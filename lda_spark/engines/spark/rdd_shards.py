"""Shards as RDDs: an iteration is a broadcast, a job, and a sum of deltas.

The blocks of tokens never change. The assignments are an RDD beside them, made anew by each sweep.
"""

import operator
import pickle
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import cycle, islice
from typing import Any

from pyspark import RDD, Broadcast
from pyspark.serializers import CPickleSerializer

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import Array
from lda_spark.engines.spark import tasks
from lda_spark.engines.spark.batches import FrameBatches
from lda_spark.engines.spark.engine import SparkEngine
from lda_spark.engines.spark.frames import write_frame
from lda_spark.engines.spark.shards import SparkShards, noticing_losses
from lda_spark.engines.spark.tagged import Tagged
from lda_spark.protocols.batches import Batches
from lda_spark.protocols.shards import Summable
from lda_spark.sampling.blocks import Block
from lda_spark.sampling.counts import Counts, add_counts
from lda_spark.sampling.sweeps import Sweep
from lda_spark.store import assignments
from lda_spark.store.locations import Location

_FAN_IN = 32


class RddShards(SparkShards):
    def __init__(
        self, engine: SparkEngine, bags: Batches[Bags], word_cells: Array, count: int
    ) -> None:
        super().__init__(engine, bags, word_cells, count)
        self._context = engine.spark.sparkContext
        build = partial(tasks.build_blocks, len(word_cells))
        placed = self._placed(self._bags)
        placed = placed if engine.resources.is_local else _dealt_to_executors(placed)
        self._kept_blocks = Tagged.of(placed, build).kept()
        self._blocks: RDD[Block] = self._kept_blocks.items()
        self._state: Tagged | None = None
        self._broadcasts: list[Broadcast[Any]] = []

    def __exit__(self, *_: object) -> None:
        for kept in filter(None, (self._kept_blocks, self._state)):
            kept.release()
        for broadcast in self._broadcasts:
            broadcast.destroy()

    def start(self, topics: int, draw: Callable[[Block], Array]) -> Counts:
        with self._engine.shipper.briefly():
            task = self._engine.shipper.ship(partial(tasks.start, self._cuts, topics, draw))
            return add_counts(self._step(self._blocks, task, topics)[0], topics)

    def _change_by(self, sweep: Sweep) -> tuple[list[Counts], int]:
        self._broadcasts.append(self._context.broadcast(tasks.pack(sweep)))
        task = partial(tasks.sweep_shared, self._cuts, self._broadcasts[-1])
        change = self._step(self._pairs(), task, sweep.conditional.topics)
        # Only now does no kept RDD's lineage lead to the earlier ones.
        while len(self._broadcasts) > 1:
            self._broadcasts.pop(0).destroy()
        return change

    def total[Sum: Summable](self, measure: Callable[[Block, Array], Sum]) -> Sum:
        with self._engine.shipper.briefly(), noticing_losses():
            task = self._engine.shipper.ship(partial(tasks.measure, measure))
            sums: RDD[Sum] = self._pairs().mapPartitions(task)
            # The driver's load mustn't grow with the shards.
            if self._count <= _FAN_IN:
                return sums.reduce(operator.add)
            return sums.treeReduce(operator.add, 2 if self._count <= _FAN_IN**2 else 3)

    def save(self, folder: Location) -> None:
        rows = self._pairs().map(lambda pair: (assignments.encode(Block.by_document(*pair)),))
        schema = f"{assignments.COLUMN} binary"
        with noticing_losses():
            write_frame(
                self._engine.spark.createDataFrame(rows, schema, verifySchema=False), folder
            )

    def restore(self, folder: Location, topics: int) -> Counts:
        shards = _whole(self._blocks).zip(_whole(self._placed(self._saved(folder))))
        parts, _ = self._step(shards, partial(tasks.restore, self._cuts, topics), topics)
        return add_counts(parts, topics)

    def _placed(self, bags: FrameBatches[Bags]) -> RDD[Bags]:
        """A partition for each shard, with its documents in any order."""
        parts = bags.pickled().select("item").rdd.map(lambda row: pickle.loads(row[0]))
        scatter = partial(self._placement.scatter, self._count)
        return Tagged.of(parts, scatter).shuffled(self._count).items()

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
            with noticing_losses():
                if self._driver_sums:
                    slices = deltas.items().collect()
                else:
                    add = partial(tasks.add_slices, topics)
                    slices = deltas.shuffled(tags - 1).items().mapPartitions(add).collect()
            self._state, outdated = state, self._state
        finally:
            if outdated:
                outdated.release()
        return self._deltas(slices)


def _dealt_to_executors(rdd: RDD[Bags]) -> RDD[Bags]:
    """With its partitions asking for the executors in turn.

    After a shuffle they would ask for the host that read the input, and stay there for good.
    """
    context: Any = rdd.context
    jvm, spark = context._jvm, context._jsc.sc()
    alive = jvm.scala.jdk.javaapi.CollectionConverters.asJava(
        spark.statusStore().executorList(True)
    )
    hosts = {each.id(): each.hostPort().rpartition(":")[0] for each in alive}
    executors = [f"executor_{host}_{id}" for id, host in hosts.items() if id != "driver"]
    if not executors:
        return rdd
    nothing, as_seq = pickle.dumps(None), jvm.PythonUtils.toSeq
    turns = islice(cycle(executors), rdd.getNumPartitions())
    wishes = as_seq([jvm.scala.Tuple2(nothing, as_seq([executor])) for executor in turns])
    anchors = spark.makeRDD(wishes, jvm.scala.reflect.ClassTag.Any()).toJavaRDD()
    pairs: RDD[Any] = RDD(anchors, context, CPickleSerializer()).zip(_whole(rdd))
    return pairs.flatMap(operator.itemgetter(1))


def _whole(rdd: RDD[Any]) -> RDD[list[Any]]:
    """Each partition as one item, so that unlike partitions can be zipped."""

    def as_one(items: Iterable[Any]) -> Iterator[tuple[int, list[Any]]]:
        yield 0, list(items)

    return Tagged.of(rdd, as_one).items()
