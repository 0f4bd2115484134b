"""Summing an RDD, with a load on the driver that doesn't grow with the partitions."""

import operator
from collections.abc import Callable

from pyspark import RDD

_FAN_IN = 32


def total[Item](
    rdd: RDD[Item], add: Callable[[Item, Item], Item] = operator.add, zero: Item | None = None
) -> Item:
    """`add` must not depend on order: keep to integers. An RDD that may be empty needs `zero`."""
    partitions = rdd.getNumPartitions()
    if partitions <= _FAN_IN:
        return rdd.reduce(add) if zero is None else rdd.fold(zero, add)
    depth = 2 if partitions <= _FAN_IN**2 else 3
    return rdd.treeReduce(add, depth) if zero is None else rdd.treeAggregate(zero, add, add, depth)
