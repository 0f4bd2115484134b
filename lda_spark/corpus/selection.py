"""Which documents are trained on. It goes by key, so duplicates stay together."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.hashing import fractions, keyed
from lda_spark.arrays.layout import Array
from lda_spark.protocols.batches import Batches

_RANK_BITS, _BITS_PER_PASS = 48, 16


@dataclass(frozen=True)
class Selection:
    seed: int
    holdout: float = 0.0
    rank_limit: int = 2**_RANK_BITS
    """The sample is the documents of a lower rank."""

    def held_out(self, bags: Bags) -> Array:
        drawn = fractions(keyed(bags.keys, "holdout", self.seed))
        return (drawn < self.holdout) & (bags.lengths > 0)

    def training(self, bags: Bags) -> Array:
        is_sampled = self._ranks(bags) < self.rank_limit
        return is_sampled & ~self.held_out(bags) & (bags.lengths > 0)

    def limited(self, bags: Batches[Bags], most: int) -> Selection:
        """With the highest rank limit that leaves at most so many training documents."""
        limit = 0
        for shift in range(_RANK_BITS - _BITS_PER_PASS, -1, -_BITS_PER_PASS):
            counted = bags.map(partial(self._ranks_from, limit, shift))
            running = np.cumsum(counted.reduce(np.add, np.zeros(1, np.int64)))
            whole_buckets = int(np.searchsorted(running, most, side="right"))
            limit += whole_buckets << shift
            most -= running[whole_buckets - 1] if whole_buckets else 0
            if most == 0 or whole_buckets == len(running):
                break
        return replace(self, rank_limit=limit)

    def _ranks(self, bags: Bags) -> Array:
        return (keyed(bags.keys, "sample", self.seed) >> np.uint64(64 - _RANK_BITS)).astype(
            np.int64
        )

    def _ranks_from(self, lowest: int, shift: int, bags: Bags) -> Array:
        buckets = (self._ranks(bags)[self.training(bags)] - lowest) >> shift
        size = 2**_BITS_PER_PASS
        return np.bincount(buckets[(buckets >= 0) & (buckets < size)], minlength=size)
