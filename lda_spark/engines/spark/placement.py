"""Which shard a document belongs to: ranges of keys, cut so that shards have equal tokens."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import Array, narrowed
from lda_spark.protocols.batches import Batches

_BUCKETS_PER_SHARD = 128
# The lower bits of a key change when copies are numbered.
_MAX_BUCKET_BITS = 22


@dataclass(frozen=True)
class Placement:
    cuts: Array
    """The first key of each shard but the first."""

    @staticmethod
    def balanced(bags: Batches[Bags], shards: int) -> Placement:
        bits = min((shards * _BUCKETS_PER_SHARD).bit_length(), _MAX_BUCKET_BITS)
        running = np.cumsum(
            bags.map(partial(_tokens_by_bucket, bits)).reduce(np.add, np.zeros(2**bits, np.int64))
        )
        buckets = np.searchsorted(running, np.arange(1, shards) * (running[-1] / shards))
        return Placement(buckets.astype(np.uint64) << np.uint64(64 - bits))

    def scatter(self, _: int, batches: Iterable[Bags]) -> Iterator[tuple[int, Bags]]:
        for batch in batches:
            order = np.argsort(batch.keys)
            bounds = [0, *np.searchsorted(batch.keys[order], self.cuts), len(batch)]
            for shard, (start, end) in enumerate(pairwise(bounds)):
                if start < end:
                    part = batch.take(order[start:end])
                    yield shard, Bags(part.keys, part.offsets, narrowed(part.words))


def _tokens_by_bucket(bits: int, bags: Bags) -> Array:
    buckets = (bags.keys >> np.uint64(64 - bits)).astype(np.int64)
    return np.bincount(buckets, bags.lengths, 2**bits).astype(np.int64)
