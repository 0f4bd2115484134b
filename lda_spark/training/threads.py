"""Shards in this process, for a corpus too small to repay a Spark job per iteration."""

import operator
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import reduce

import numpy as np

from lda_spark.arrays.bags import Bags
from lda_spark.arrays.layout import Array
from lda_spark.protocols.shards import Summable
from lda_spark.sampling.blocks import Block, block_parts, make_block, ordered_parts
from lda_spark.sampling.counts import Counts, add_counts
from lda_spark.sampling.sweeps import Sweep
from lda_spark.store.assignments import joined_by_key, read_assignments, write_assignments
from lda_spark.store.locations import Location


class ThreadShards:
    """`serial` keeps the corpus in one block, as the exact sampler needs."""

    def __init__(self, bags: Bags, words: int, threads: int, serial: bool = False) -> None:
        self._pool = ThreadPoolExecutor(threads)
        parts = ordered_parts(bags, 1, len(bags)) if serial else block_parts(bags, words, threads)
        self.blocks = list(self._pool.map(lambda part: make_block(part, words), parts))
        self.assignments: list[Array] = []
        shards = min(threads, len(self.blocks))
        self._shards = [range(first, len(self.blocks), shards) for first in range(shards)]

    def __enter__(self) -> ThreadShards:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown()

    def start(self, topics: int, draw: Callable[[Block], Array]) -> Counts:
        return self._take_up(self._pool.map(draw, self.blocks), topics)

    def sweep(self, sweep: Sweep, before: Counts) -> tuple[Counts, int]:
        """Nothing travels here, so the counts are made anew, in half the time of their change."""
        sweep = sweep._replace(conditional=sweep.conditional.in_float32())
        topics = sweep.conditional.topics

        def sweep_shard(indices: range) -> tuple[Counts, int]:
            tallies, moved = [], 0
            for i in indices:
                old, new = sweep.over(self.blocks[i], self.assignments[i])
                self.assignments[i] = new
                tallies.append(self.blocks[i].tally(new))
                moved += int(np.count_nonzero(new != old))
            return add_counts(tallies, topics), moved

        parts, moved = zip(*self._pool.map(sweep_shard, self._shards), strict=True)
        return add_counts(parts, topics), sum(moved)

    def total[Sum: Summable](self, measure: Callable[[Block, Array], Sum]) -> Sum:
        return reduce(operator.add, self._pool.map(measure, self.blocks, self.assignments))

    def save(self, folder: Location) -> None:
        write_assignments(
            folder, map(Block.by_document, self.blocks, self.assignments, strict=True)
        )

    def restore(self, folder: Location, topics: int) -> Counts:
        saved = joined_by_key(read_assignments(folder))
        return self._take_up((block.from_documents(saved) for block in self.blocks), topics)

    def _take_up(self, assignments: Iterable[Array], topics: int) -> Counts:
        self.assignments = list(assignments)
        return add_counts(
            list(map(Block.tally, self.blocks, self.assignments, strict=True)), topics
        )
