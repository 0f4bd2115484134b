"""Pickled items under integer tags, which the JVM can cache, filter and shuffle unopened.

A sweep yields both the new assignments and the deltas. Tags let the JVM part them, where pyspark
would pipe the whole state through Python again. It uses pyspark's internals in the way of
its own `RDD.partitionBy`.
"""

import pickle
import struct
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from pyspark import RDD, SparkContext
from pyspark.serializers import CPickleSerializer

# py4j passes a small integer as an Integer, which equals no Long.
_LONG = 2**32


@dataclass(frozen=True)
class Tagged:
    context: SparkContext
    pairs: Any
    """A JavaPairRDD of tag and bytes."""

    @staticmethod
    def of(rdd: RDD[Any], produce: Callable[[Iterator[Any]], Iterable[tuple[int, Any]]]) -> Tagged:
        """The (tag, item) pairs that `produce` makes of each partition."""

        def encode(items: Iterable[Any]) -> Iterator[bytes]:
            for tag, item in produce(iter(items)):
                yield struct.pack("!q", _LONG + tag)
                yield pickle.dumps(item, pickle.HIGHEST_PROTOCOL)

        encoded: Any = rdd.mapPartitions(encode)
        encoded._bypass_serializer = True
        context: Any = rdd.context
        return Tagged(context, context._jvm.PairwiseRDD(encoded._jrdd.rdd()).asJavaPairRDD())

    def items(self) -> RDD[Any]:
        return RDD(self.pairs.values(), self.context, CPickleSerializer())

    def only(self, wanted: range, tags: int) -> Tagged:
        """`tags` is how many there are, counting from 0."""
        fractions = {_LONG + tag: float(tag in wanted) for tag in range(tags)}
        return Tagged(self.context, self.pairs.sampleByKey(False, fractions, 0))

    def shuffled(self, partitions: int) -> Tagged:
        """With tag t in partition t modulo `partitions`."""
        jvm: Any = self.context._jvm
        return Tagged(self.context, self.pairs.partitionBy(jvm.PythonPartitioner(partitions, 0)))

    def kept(self) -> Tagged:
        """In memory, and on the executor's disk where that is full."""
        jvm: Any = self.context._jvm
        self.pairs.persist(jvm.org.apache.spark.storage.StorageLevel.MEMORY_AND_DISK())
        return self

    def checkpointed(self, tags: int) -> Tagged:
        """Kept, and cut from its lineage once computed. It then dies with its executor."""
        # A filter's RDD lets go of its parent at a checkpoint, which a PairwiseRDD never does.
        cut = self.only(range(tags), tags).kept()
        cut.pairs.rdd().localCheckpoint()
        return cut

    def release(self) -> None:
        # `unpersist` would log a warning about each iteration's checkpoint.
        context: Any = self.context
        context._jsc.sc().unpersistRDD(self.pairs.id(), False)
