"""One iteration's work on a run of blocks, on a thread or in a Spark task alike."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from lda_spark.arrays.hashing import keyed
from lda_spark.arrays.layout import Array
from lda_spark.sampling.blocks import Block
from lda_spark.sampling.conditional import Conditional
from lda_spark.sampling.counts import Counts, add_counts
from lda_spark.sampling.dense import sweep_dense
from lda_spark.sampling.exact import sweep_exact
from lda_spark.sampling.halving import Halving
from lda_spark.sampling.sparse import sweep_sparse

DENSE_FOR_ANY_K = "dense for any K"
KERNELS: dict[str, Callable[[Block, Array, Conditional, Array], Array]] = {
    "dense": sweep_dense,
    DENSE_FOR_ANY_K: partial(sweep_dense, is_passing=True),
    "sparse": sweep_sparse,
    "exact": sweep_exact,
}
# Blocks wait to be added up together, until they hold this many tokens.
_PENDING_TOKENS = 32_000_000


class Sweep(NamedTuple):
    """An iteration. With `labels`, topic k first becomes `labels[k]`, as in `conditional`."""

    conditional: Conditional
    kernel: str
    seed: int
    iteration: int
    labels: Array | None = None
    halving: Halving | None = None

    def over(self, block: Block, old: Array) -> tuple[Array, Array]:
        """The block's assignments before and after the draws, both in this sweep's topics."""
        old = old.astype(np.uint16, copy=False) if self.labels is None else self.labels[old]
        old = old if self.halving is None else self.halving.of(block, old)
        states = keyed(block.keys, "sweep", self.seed, self.iteration)
        return old, KERNELS[self.kernel](block, old, self.conditional, states)


class Delta:
    """Sums how some blocks change the word-topic counts."""

    def __init__(self, words: int, topics: int) -> None:
        self.moved = 0
        self._topics = topics
        self._parts = [Counts.empty(words)]
        self._pending = 0

    def add(self, block: Block, assignments: Array, sign: int = 1) -> None:
        self._parts.append(block.tally(assignments, sign))
        self._pending += len(assignments)
        if self._pending > _PENDING_TOKENS:
            self.counts()

    def sweep(self, block: Block, old: Array, sweep: Sweep) -> Array:
        """The block's new assignments."""
        old, new = sweep.over(block, old)
        self.moved += int(np.count_nonzero(new != old))
        self.add(block, old, -1)
        self.add(block, new)
        return new

    def counts(self) -> Counts:
        if self._pending:
            self._parts, self._pending = [add_counts(self._parts, self._topics)], 0
        return self._parts[0]
